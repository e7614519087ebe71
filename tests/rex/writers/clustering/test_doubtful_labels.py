import numpy as np

import rex
from rex.writers.clustering.doubtful_labels import find_doubtful_labels
from tests.pages import handprints


def test_a_wrong_label_is_found_and_right_ones_are_left_alone():
    embeddings = rex.Hands(handprints(12, 3)).embeddings
    labels = np.arange(36) // 3
    assert find_doubtful_labels(embeddings, labels) == []
    labels[4] = 7
    doubtful = find_doubtful_labels(embeddings, labels)
    assert [(label.row, label.other_writer) for label in doubtful] == [(4, 1)]
