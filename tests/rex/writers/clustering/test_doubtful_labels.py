import numpy as np

import rex
from rex.writers.doubtful_labels import misfits
from tests.pages import handprints


def test_a_wrong_label_is_found_and_right_ones_are_left_alone():
    embeddings = rex.Hands(handprints(12, 3)).places
    labels = np.arange(36) // 3
    assert misfits(embeddings, labels) == []
    labels[4] = 7
    doubtful = misfits(embeddings, labels)
    assert [(label.row, label.other_writer) for label in doubtful] == [(4, 1)]
