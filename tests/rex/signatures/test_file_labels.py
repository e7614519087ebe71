import pytest
from hypothesis import given
from hypothesis import strategies as st

from rex.signatures.file_labels import Origin, origin_of
from tests.values import CASES


@given(st.integers(1, 160), st.integers(1, 20), st.booleans(), CASES)
def test_any_file_of_a_public_set_tells_its_writer_and_kind(writer, attempt, forged, case):
    if forged:
        kind, cedar_kind, forger = "forged", "forgeries", "0119"
        svc_number = attempt + 20
        session = ""
    else:
        kind, cedar_kind, forger = "genuine", "original", ""
        svc_number = attempt
        session = "1" if attempt <= 10 else "2"
    origins = {
        f"{cedar_kind}_{writer}_{attempt}": Origin(str(writer), kind),
        f"H-S-{writer}-{kind[0]}-{attempt:02}": Origin(f"H-S-{writer}", kind),
        f"U{writer}S{svc_number}": Origin(str(writer), kind, session),
        f"{forger}{writer:03}_{attempt:02}": Origin(f"{writer:03}", kind),
        f"{attempt}_{forger}{writer:03}": Origin(f"{writer:03}", kind),
    }
    for name, origin in origins.items():
        assert origin_of(case(f"set 1.0/{name}.png")) == origin
        assert origin_of(f"{name} copy.png") is None


@pytest.mark.parametrize(
    ("name", "origin"),
    [
        ("full_org/original_12_3.png", Origin("12", "genuine")),
        ("full_forg/forgeries_12_3.png", Origin("12", "forged")),
        ("Hindi/007/H-S-7-F-01.tif", Origin("H-S-7", "forged")),
        ("Task2/U3S11.TXT", Origin("3", "genuine", "2")),
        ("Task2/U3S21.TXT", Origin("3", "forged")),
        ("Offline Genuine/001_01.PNG", Origin("001", "genuine")),
        ("Questioned/013/02_0113013.HWR", Origin("013", "forged")),
        ("letter.png", None),
    ],
)
def test_the_public_sets_are_read_as_distributed(name, origin):
    assert origin_of(name) == origin
