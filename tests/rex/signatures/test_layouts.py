from hypothesis import given
from hypothesis import strategies as st

from rex.signatures.layouts import Origin, origin_of
from tests.values import CASES


@given(st.integers(1, 160), st.integers(1, 20), st.booleans(), CASES)
def test_any_file_of_a_public_set_tells_its_writer_and_kind(writer, attempt, forged, case):
    kind, forger = ("forged", "0119") if forged else ("genuine", "")
    session = "" if forged else "1" if attempt <= 10 else "2"
    for name, origin in {
        f"{'forgeries' if forged else 'original'}_{writer}_{attempt}": Origin(str(writer), kind),
        f"H-S-{writer}-{kind[0]}-{attempt:02}": Origin(f"H-S-{writer}", kind),
        f"U{writer}S{attempt + 20 * forged}": Origin(str(writer), kind, session),
        f"{forger}{writer:03}_{attempt:02}": Origin(f"{writer:03}", kind),
        f"{attempt}_{forger}{writer:03}": Origin(f"{writer:03}", kind),
    }.items():
        assert origin_of(case(f"set 1.0/{name}.png")) == origin
        assert origin_of(f"{name} copy.png") is None
