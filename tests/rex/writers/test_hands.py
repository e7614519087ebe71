import pytest

import rex
from rex.writers.embedding import projection
from tests.pages import handprints


@pytest.mark.parametrize(("first_count", "is_reused"), [(34, True), (20, False)])
def test_hands_that_are_extended_equal_those_made_at_once(first_count, is_reused, monkeypatch):
    monkeypatch.setattr(projection, "MAX_FITTED", 8)
    pages = handprints(12, 3)[:35]
    before = rex.Hands(pages[:first_count])
    assert len(before.embeddings) == first_count
    after = before.extended(pages[first_count:])
    assert after.embeddings == pytest.approx(rex.Hands(pages).embeddings, abs=1e-5)
    assert (after.projection is before.projection) == is_reused


def test_a_second_extension_does_not_overwrite_the_first():
    pages = handprints(12, 3)
    with_spare_room = rex.Hands(pages[:20]).extended(pages[20:21])
    first = with_spare_room.extended(pages[21:22])
    second = with_spare_room.extended(pages[30:31])
    assert first.records[-1].tobytes() == pages[21].data
    assert second.records[-1].tobytes() == pages[30].data


def test_hands_say_whether_their_tree_is_ready():
    hands = rex.Hands(handprints(2, 3))
    assert not hands.has_tree
    tree = hands.tree
    assert hands.has_tree
    del hands.tree
    assert not hands.has_tree
    hands.tree = tree
    assert hands.has_tree
    assert hands.tree is tree
    assert not hands.extended(handprints(2, 3)[:1]).has_tree
