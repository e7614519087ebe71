import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import cut_tree, linkage
from sklearn.metrics import adjusted_rand_score

import rex
from rex.writers.clustering.tree import Tree
from tests.pages import handprints


@pytest.mark.parametrize(("writers", "sheets"), [(12, 3), (2, 3), (1, 6), (1, 2), (2, 1)])
def test_the_number_of_hands_is_found(writers, sheets):
    labels = rex.Hands(handprints(writers, sheets)).group()
    assert adjusted_rand_score(np.arange(writers * sheets) // sheets, labels) == 1


@given(st.integers(2, 30), st.integers(1, 30), st.integers(0, 99))
def test_a_cut_agrees_with_scipy(count, hands, seed):
    hands = min(hands, count)
    matrix = linkage(np.random.default_rng(seed).random((count, 2)), "average")
    tree = Tree(merges=matrix[:, :2].astype(int), heights=matrix[:, 2], hands=1)
    assert adjusted_rand_score(cut_tree(matrix, hands).ravel(), tree.labels(hands)) == 1
