"""The writers whom each document is compared with: all of them, or its likeliest among many."""

import numpy as np

from rex.writers.identification.rounds import all_candidates, scores_below_best
from rex.writers.neighbours import nearest_among
from rex.writers.vectors import l2_normalize, sum_by_group

MAX_PAIRS = 5_000_000  # of a document and a writer, up to which every writer is a candidate
SHORTLIST_LENGTH = 24  # candidates for each document beyond that
BLOCK_ROWS = 32  # documents at a time, so that their candidates' means stay in the cache


class Shortlist:
    """Each document's candidate writers, and its cosine similarity to their means.

    Parameters
    ----------
    embeddings : (N, D) ndarray
        Rows of unit length, by which the candidates are chosen.
    labels : (N,) ndarray of int
        Each document's writer, from 0, or -1.

    Attributes
    ----------
    length : int
        The number of candidates for each document.
    is_complete : bool
        Whether every writer is a candidate.
    writers : (N, C) ndarray of int
        The candidates. If the list is not complete, one more column holds a writer drawn at
        random, whose score shows what an unrelated writer's usually is.
    """

    def __init__(self, embeddings: np.ndarray, labels: np.ndarray) -> None:
        self.writer_count = int(labels.max()) + 1
        pair_count = self.writer_count * len(labels)
        self.is_complete = self.writer_count <= SHORTLIST_LENGTH or pair_count <= MAX_PAIRS
        if self.is_complete:
            self.length = self.writer_count
            self.writers = all_candidates(labels)
        else:
            means = l2_normalize(sum_by_group(embeddings, labels, self.writer_count))
            likeliest, _ = nearest_among(embeddings, means, SHORTLIST_LENGTH)
            random_writers = np.random.default_rng(0).integers(self.writer_count, size=len(labels))
            self.length = SHORTLIST_LENGTH
            self.writers = np.c_[likeliest, random_writers]

    def similarities(self, vectors: np.ndarray, labels: np.ndarray) -> np.ndarray:
        """Compute each row's cosine similarity to the mean of each of its `writers`.

        Parameters
        ----------
        vectors : (N, D) ndarray
            Rows of unit length.
        labels : (N,) ndarray of int
            The writer whose mean each row counts in, or -1.

        Returns
        -------
        similarities : (N, C) ndarray
        """
        return self._similarities_to(sum_by_group(vectors, labels, self.writer_count), vectors)

    def leave_one_out_similarities(self, vectors: np.ndarray, labels: np.ndarray) -> np.ndarray:
        """Compute the same as `similarities`, with each row left out of its own writer's mean."""
        sums = sum_by_group(vectors, labels, self.writer_count)
        similarities = self._similarities_to(sums, vectors)
        rows, columns = np.nonzero(self.writers == labels[:, None])
        sums_of_rest = sums[labels[rows]] - vectors[rows]
        similarities[rows, columns] = np.vecdot(vectors[rows], l2_normalize(sums_of_rest))
        return similarities

    def impostor_scores(self, scores: np.ndarray) -> np.ndarray:
        """Return those of the (N, C) scores that are not a row's best, or a fair sample of them."""
        if self.is_complete:
            return scores_below_best(scores)
        random_writer_scores = scores[:, -1]
        return random_writer_scores[random_writer_scores < scores.max(axis=1)]

    def _similarities_to(self, writer_sums: np.ndarray, vectors: np.ndarray) -> np.ndarray:
        means = l2_normalize(writer_sums)
        if self.is_complete:
            return vectors @ means.T
        blocks = []
        for start in range(0, len(vectors), BLOCK_ROWS):
            rows = slice(start, start + BLOCK_ROWS)
            blocks.append(np.vecdot(means[self.writers[rows]], vectors[rows, None]))
        return np.vstack(blocks)
