"""The writers whom each document is compared with: all, or among very many, its likeliest."""

import numpy as np

from rex.writers.nearest import nearest_among
from rex.writers.rounds import every_writer, not_best
from rex.writers.vectors import sums_by, unit

MOST_PAIRS = 5_000_000  # of a document and a writer, for which every writer is a candidate
LENGTH = 24  # candidates otherwise
BLOCK = 32  # documents at a time, so that their candidates' means stay in the cache


class Shortlist:
    """After `length` candidates may come a writer drawn by lot, to show the usual scores."""

    def __init__(self, vectors: np.ndarray, known: np.ndarray) -> None:
        self.count = self.length = int(known.max()) + 1
        self.whole = self.count <= LENGTH or self.count * len(known) <= MOST_PAIRS
        self.writers = every_writer(known)
        if not self.whole:
            likeliest, _ = nearest_among(vectors, unit(sums_by(vectors, known, self.count)), LENGTH)
            drawn = np.random.default_rng(0).integers(self.count, size=len(known))
            self.writers, self.length = np.c_[likeliest, drawn], LENGTH

    def likeness(self, vectors: np.ndarray, taught: np.ndarray) -> np.ndarray:
        """Each row's cosine to the mean of each of its writers."""
        means = unit(sums_by(vectors, taught, self.count))
        if self.whole:
            return vectors @ means.T
        blocks = (slice(first, first + BLOCK) for first in range(0, len(vectors), BLOCK))
        return np.vstack(
            [np.vecdot(means[self.writers[own]], vectors[own, None]) for own in blocks]
        )

    def likeness_to_rest(self, vectors: np.ndarray, taught: np.ndarray) -> np.ndarray:
        """The same, with each row left out of its own writer's mean."""
        likeness, (rows, at) = (
            self.likeness(vectors, taught),
            np.nonzero(self.writers == taught[:, None]),
        )
        rest = sums_by(vectors, taught, self.count)[taught[rows]] - vectors[rows]
        likeness[rows, at] = np.vecdot(vectors[rows], unit(rest))
        return likeness

    def others(self, scores: np.ndarray) -> np.ndarray:
        """The scores of writers who are not a document's best, or a fair sample of them."""
        if self.whole:
            return not_best(scores)
        return scores[scores[:, -1] < scores.max(axis=1), -1]
