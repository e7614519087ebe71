from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.iiif.listing import chosen_leaves
from corpus.iiif.manifests import Leaf
from rex.errors import InputError
from tests.values import CASES, SPACES, mistyped

FOLIOS = [f"{number}{side}" for number in range(1, 7) for side in "rv"]
LABELS = ["Front cover", "", "Paste-down", *(f"fol. {own}" for own in FOLIOS), "7r-7v", "Back, top"]
LEAVES = [Leaf(at, "", label, "", "") for at, label in enumerate(LABELS, 1)]


def chosen(typed):
    return [own.position for own in chosen_leaves(LEAVES, typed)]


@st.composite
def spans(draw):
    """Of folios, typed by position, by label or by folio."""
    ends = draw(st.lists(st.integers(4, 15), min_size=1, max_size=2))
    names = [draw(st.sampled_from([str(at), LABELS[at - 1], FOLIOS[at - 4]])) for at in ends]
    dash = draw(st.sampled_from(["-", " - ", "–", "—", " to "]))
    return dash.join(names), range(min(ends), max(ends) + 1)


@given(st.lists(spans(), min_size=1, max_size=3), st.sampled_from(",;"), SPACES, CASES)
def test_any_ranges_choose_their_leaves_once_and_in_order(ranges, comma, space, case):
    typed = case((comma + space).join(text for text, _ in ranges))
    assert chosen(typed) == sorted({at for _, own in ranges for at in own})


@given(st.sampled_from([own for own in LEAVES if own.label]), CASES)
def test_any_label_chooses_its_leaf(leaf, case):
    assert chosen(case(leaf.label)) == [leaf.position]


@given(st.integers(1, len(LEAVES)))
def test_a_range_with_one_end_runs_to_the_cover(at):
    assert chosen(f"-{at}") + chosen(f"{at}-")[1:] == chosen("")


@given(mistyped("1 - 3, 2r to 4v"))
def test_any_text_chooses_some_leaves_or_is_refused(typed):
    with suppress(InputError):
        assert chosen(typed)


@pytest.mark.parametrize("typed", ["2r..4v", "2r 4v", "2r bis 4v", "1r-2r-3r"])
def test_a_range_that_is_not_understood_is_not_taken_for_its_first_leaf(typed):
    with pytest.raises(InputError, match="No leaf is labelled"):
        chosen(typed)
