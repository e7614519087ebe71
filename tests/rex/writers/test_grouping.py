import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from scipy.cluster.hierarchy import cut_tree, linkage
from sklearn.metrics import adjusted_rand_score

import rex
from rex.writers.grouping import Tree, misfits
from tests.pages import by_writer, handprints


@pytest.mark.parametrize(("writers", "sheets"), [(12, 3), (2, 3), (1, 6), (1, 2), (2, 1)])
def test_the_number_of_hands_is_found(writers, sheets):
    hands = rex.Hands(handprints(writers, sheets)).group()
    assert adjusted_rand_score(np.arange(writers * sheets) // sheets, hands) == 1


@given(st.integers(2, 30), st.integers(1, 30), st.integers(0, 99))
def test_a_cut_agrees_with_scipy(count, hands, seed):
    joins, hands = (
        linkage(np.random.default_rng(seed).random((count, 2)), "average"),
        min(hands, count),
    )
    labels = Tree(joins[:, :2].astype(int), joins[:, 2], 1).labels(hands)
    assert adjusted_rand_score(cut_tree(joins, hands).ravel(), labels) == 1


def test_a_wrong_label_is_found_and_right_ones_are_left_alone():
    places, known = rex.Hands(handprints(12, 3)).places, np.arange(36) // 3
    assert misfits(places, known) == []
    known[4] = 7
    assert [found[:2] for found in misfits(places, known)] == [(4, 1)]


def test_second_scans_change_no_pile_and_are_not_tested_on():
    pages = [by_writer(writer, sheet) for writer in range(4) for sheet in range(3)]
    again = [rex.embed(np.array(own.rotate(1, Image.BICUBIC, fillcolor=255))) for own in pages]
    hands = rex.Hands(handprints(4, 3) + again)
    assert adjusted_rand_score(np.arange(24) % 12 // 3, hands.group()) == 1
    with pytest.raises(rex.InputError, match="two labelled pages"):
        next(hands.evaluate([str(row % 12) for row in range(24)]))
