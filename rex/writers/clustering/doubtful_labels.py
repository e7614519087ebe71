"""Find labels that may be wrong: documents that are more like another writer than their own."""

from typing import NamedTuple

import numpy as np

from rex.writers.neighbours import nearest_among
from rex.writers.vectors import l2_normalize, sum_by_group

# The other writer must reach this share of the median similarity between a document and its own
# writer. A document that is like nobody is odd, but its label is not in doubt.
MIN_SHARE_OF_USUAL = 0.6


class DoubtfulLabel(NamedTuple):
    """A labelled document, and the writer whom it is more like."""

    row: int
    other_writer: int
    similarity_to_other: float
    similarity_to_labelled: float  # to the other documents of the writer in its label


def find_doubtful_labels(embeddings: np.ndarray, labels: np.ndarray) -> list[DoubtfulLabel]:
    """Classify each labelled document by the nearest mean, leaving it out of its writer's mean.

    Parameters
    ----------
    embeddings : (N, D) ndarray
        Rows of unit length.
    labels : (N,) ndarray of int
        Each row's writer, from 0, or -1 if it has none.

    Returns
    -------
    doubtful : list of DoubtfulLabel
        The documents that go to another writer, the clearest first. A writer's only document is
        never among them.
    """
    rows = np.flatnonzero(labels >= 0)
    if not len(rows) or labels.max() == 0:
        return []
    writers = labels[rows]
    labelled = embeddings[rows]
    has_siblings = np.bincount(writers)[writers] > 1
    if not has_siblings.any():
        return []

    sums = sum_by_group(labelled, writers, labels.max() + 1)
    to_labelled = np.vecdot(labelled, l2_normalize(sums[writers] - labelled))
    nearest, similarities = nearest_among(labelled, l2_normalize(sums), 2)
    nearest_is_labelled = nearest[:, 0] == writers
    other_writers = np.where(nearest_is_labelled, nearest[:, 1], nearest[:, 0])
    to_other = np.where(nearest_is_labelled, similarities[:, 1], similarities[:, 0])

    min_similarity = MIN_SHARE_OF_USUAL * np.median(to_labelled[has_siblings])
    doubtful = np.flatnonzero(has_siblings & (to_other > to_labelled) & (to_other > min_similarity))
    doubtful = doubtful[np.argsort(to_labelled[doubtful] - to_other[doubtful])]
    return [
        DoubtfulLabel(
            int(rows[index]),
            int(other_writers[index]),
            float(to_other[index]),
            float(to_labelled[index]),
        )
        for index in doubtful
    ]
