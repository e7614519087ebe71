"""The linear algebra that the other modules here share."""

import numpy as np

NEIGHBOURS = 4  # that a document leans on
SHARPNESS = 4  # A neighbour that is half as alike as the nearest counts a sixteenth.
BLOCK = 512  # rows compared with all others at a time


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)


def principal(rows: np.ndarray, most: int) -> tuple[np.ndarray, np.ndarray]:
    """The largest sums of squares of few long rows, and their directions as columns."""
    squares, mixes = np.linalg.eigh(rows @ rows.T)
    kept = np.flatnonzero(squares > max(1e-5 * squares[-1], 1e-9))[::-1][:most]
    return squares[kept], rows.T @ (mixes[:, kept] / np.sqrt(squares[kept]))


def levelling(differences: np.ndarray, floor: float) -> np.ndarray:
    """The matrix that damps each direction by the spread of `differences` in it, plus a floor."""
    squares, directions = np.linalg.eigh(differences.T @ differences)
    return directions / np.sqrt(squares.clip(0) + floor)


def sums_by(vectors: np.ndarray, group: np.ndarray, count: int) -> np.ndarray:
    """The sum of the rows in each of `count` groups. Rows of group -1 are left out."""
    from scipy.sparse import csr_array

    rows = np.flatnonzero(group >= 0)
    members = (np.ones(len(rows), vectors.dtype), (group[rows], rows))
    return csr_array(members, shape=(count, len(vectors))) @ vectors


def likeness_to_groups(vectors: np.ndarray, group: np.ndarray, count: int) -> np.ndarray:
    """(rows, groups): the cosine to each group's mean, with the row itself left out of it."""
    sums = sums_by(vectors, group, count)
    likeness, rows = vectors @ unit(sums).T, np.flatnonzero(group >= 0)
    rest = unit(sums[group[rows]] - vectors[rows])
    likeness[rows, group[rows]] = (vectors[rows] * rest).sum(axis=1)
    return likeness


class Neighbours:
    """Each row's nearest rows. Adding them to it averages out what its own words put there."""

    def __init__(self, vectors: np.ndarray, count: int = NEIGHBOURS) -> None:
        count = min(count, len(vectors) - 1)
        self.rows = np.empty((len(vectors), count), int)
        likeness = np.empty(self.rows.shape, np.float32)
        for first in range(0, len(vectors), BLOCK):
            block = vectors[first : first + BLOCK] @ vectors.T
            own = np.arange(len(block))
            block[own, first + own] = -np.inf
            for rank in range(count):
                self.rows[first + own, rank] = nearest = block.argmax(axis=1)
                likeness[first + own, rank], block[own, nearest] = block[own, nearest], -np.inf
        best = likeness.max(axis=1, initial=1e-6)
        self.weights = (likeness.clip(0) / np.sqrt(best[:, None] * best[self.rows])) ** SHARPNESS

    def blend(self, vectors: np.ndarray) -> np.ndarray:
        leaning = zip(self.rows.T, self.weights.T, strict=True)
        return unit(sum((weight[:, None] * vectors[rows] for rows, weight in leaning), vectors))
