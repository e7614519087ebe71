import numpy as np

from rex.signatures.scanned.decision_tree import grow, margins


def test_an_alternating_tree_learns_what_no_single_threshold_can():
    rows = np.random.default_rng(0).random((2000, 3))
    truth = (rows[:, 0] > 1 / 3) ^ (rows[:, 1] > 2 / 3)
    tree = grow(rows[:1000], truth[:1000], np.full(1000, 1e-3), 6)
    assert ((margins(tree, rows[1000:]) > 0) == truth[1000:]).mean() > 0.93
