import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.catalogue.folios import folio_in
from tests.values import CASES, SPACES, mistyped


@given(
    st.sampled_from(["", "f", "f.", "fol.", "folio", "MS 12, fol.", "scan_", "["]),
    st.integers(1, 9999),
    st.integers(1, 5),
    st.sampled_from(["", "bis"]),
    st.sampled_from(["r", "v", "recto", "verso"]),
    st.sampled_from(["", ".jpg", "]", " (detail)"]),
    SPACES,
    CASES,
)
def test_any_folio_is_read_in_any_spelling(before, number, digits, bis, side, after, space, case):
    typed = space.join([before, f"{number:0{digits}}", bis, side]) + after
    assert folio_in(case(typed)) == f"{number}{bis}{side[0]}"


@given(mistyped("MS 3, fol. 010 bis recto"))
def test_a_folio_that_was_read_reads_as_itself(typed):
    assert folio_in(folio_in(typed)) == folio_in(typed)


@pytest.mark.parametrize(
    ("typed", "folio"),
    [
        ("fol. 010 recto", "10r"),
        ("F.9V", "9v"),
        ("[3 bis r]", "3bisr"),
        ("12rb", "12rb"),
        ("2 volumes", ""),
        ("p. 7", ""),
    ],
)
def test_folios_are_read_as_people_write_them(typed, folio):
    assert folio_in(typed) == folio
