"""What every method of identification reports after each of its rounds."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Round:
    """The state of identification among N documents, each with C candidate writers.

    Attributes
    ----------
    candidates : (N, C) ndarray of int
        Every writer, or each document's likeliest.
    scores : (N, C) ndarray
        The score of each candidate. Higher is more similar.
    impostor_scores : (M,) ndarray
        The scores of writers who are not a document's best: all of them, or a fair sample.
    stranger : (N,) ndarray
        The probability that each document is by none of the writers.
    adopted : (N,) ndarray of bool
        Whether each document was learnt from in this round by a pseudo-label.
    votes : pair of (N,) ndarray of int
        The writer that each view would choose.
    """

    candidates: np.ndarray
    scores: np.ndarray
    impostor_scores: np.ndarray
    stranger: np.ndarray
    adopted: np.ndarray
    votes: tuple[np.ndarray, np.ndarray]

    @property
    def best(self) -> np.ndarray:
        """Each document's likeliest writer, as an (N,) array."""
        return best_candidates(self.candidates, self.scores)


def best_candidates(candidates: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """Return the (N,) writers with the highest of the (N, C) scores of (N, C) candidates."""
    return candidates[np.arange(len(scores)), scores.argmax(axis=1)]


def all_candidates(labels: np.ndarray) -> np.ndarray:
    """Return (N, W) candidates: for each of the N labels, all W writers among those labels."""
    writer_count = labels.max() + 1
    return np.broadcast_to(np.arange(writer_count), (len(labels), writer_count))


def scores_below_best(scores: np.ndarray) -> np.ndarray:
    """Return, in one flat array, those of the (N, C) scores that are below their row's highest."""
    return scores[scores < scores.max(axis=1, keepdims=True)]
