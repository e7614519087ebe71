from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.iiif.leaf_ranges import choose_leaves
from corpus.iiif.manifests import Leaf
from rex.errors import InputError
from tests.values import CASES, SPACES, mistyped

FOLIOS = [f"{number}{side}" for number in range(1, 7) for side in "rv"]
FOLIO_LABELS = [f"fol. {folio}" for folio in FOLIOS]
LABELS = ["Front cover", "", "Paste-down", *FOLIO_LABELS, "7r-7v", "Back, top"]
FIRST_FOLIO = 4  # its position
LAST_FOLIO = 15
LEAVES = [Leaf(position, "", label, "", "") for position, label in enumerate(LABELS, 1)]


def chosen_positions(typed):
    return [leaf.position for leaf in choose_leaves(LEAVES, typed)]


@st.composite
def folio_ranges(draw):
    """Draw the text and the positions of a range, whose ends are positions, labels or folios."""
    ends = draw(st.lists(st.integers(FIRST_FOLIO, LAST_FOLIO), min_size=1, max_size=2))
    names = []
    for position in ends:
        spellings = [str(position), LABELS[position - 1], FOLIOS[position - FIRST_FOLIO]]
        names.append(draw(st.sampled_from(spellings)))
    dash = draw(st.sampled_from(["-", " - ", "–", "—", " to "]))
    return dash.join(names), range(min(ends), max(ends) + 1)


@given(st.lists(folio_ranges(), min_size=1, max_size=3), st.sampled_from(",;"), SPACES, CASES)
def test_any_ranges_choose_their_leaves_once_and_in_order(ranges, comma, space, case):
    typed = case((comma + space).join(text for text, _ in ranges))
    assert chosen_positions(typed) == sorted(
        {position for _, positions in ranges for position in positions}
    )


@given(st.sampled_from([leaf for leaf in LEAVES if leaf.label]), CASES)
def test_any_label_chooses_its_leaf(leaf, case):
    assert chosen_positions(case(leaf.label)) == [leaf.position]


@given(st.integers(1, len(LEAVES)))
def test_a_range_with_one_end_runs_to_the_cover(position):
    assert chosen_positions(f"-{position}") + chosen_positions(f"{position}-")[
        1:
    ] == chosen_positions("")


@given(mistyped("1 - 3, 2r to 4v"))
def test_any_text_chooses_some_leaves_or_is_refused(typed):
    with suppress(InputError):
        assert chosen_positions(typed)


@pytest.mark.parametrize("typed", ["2r..4v", "2r 4v", "2r bis 4v", "1r-2r-3r"])
def test_a_range_that_is_not_understood_is_not_taken_for_its_first_leaf(typed):
    with pytest.raises(InputError, match="No leaf is labelled"):
        chosen_positions(typed)
