"""The linear algebra that the other modules here share."""

import numpy as np

Arrays = dict[str, np.ndarray]  # what a method has fitted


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


def positions(numbers: np.ndarray) -> list[np.ndarray]:
    """Where each number stands, from 0 to the highest."""
    return np.split(np.argsort(numbers, kind="stable"), np.bincount(numbers).cumsum()[:-1])
