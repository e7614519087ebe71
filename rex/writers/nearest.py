"""The rows with the highest products, found in close to linear time however many there are.

Up to MOST_EXACT rows are all looked at. More are sorted into cells by k-means, and a query looks
only in the cells that are nearest to it.
"""

import numpy as np

from rex.kernel import kernel
from rex.parallel import in_parallel
from rex.writers.vectors import positions, sums_by, unit

MOST_EXACT = 5000  # rows, or queries
CELL = 128  # rows, on average
PROBED = 32  # cells to a query. More than any count that is asked for, so that it finds enough.
SETTLING = 3  # rounds of k-means
BLOCK = 1024  # rows, and queries, multiplied at a time
SHARE = 16_384  # queries to a thread
NEIGHBOURS = 4  # that a document leans on
SHARPNESS = 4  # A neighbour that is half as alike as the nearest counts a sixteenth.

Found = tuple[np.ndarray, np.ndarray]  # each (queries, count): rows and products, highest first


class Neighbours:
    """Each row's nearest rows. Adding them to it averages out what its own words put there."""

    def __init__(self, vectors: np.ndarray, count: int = NEIGHBOURS) -> None:
        self.rows, likeness = nearest_others(vectors, count)
        best = likeness.max(axis=1, initial=1e-6)
        self.weights = (likeness.clip(0) / np.sqrt(best[:, None] * best[self.rows])) ** SHARPNESS

    def blend(self, vectors: np.ndarray) -> np.ndarray:
        leaning = zip(self.rows.T, self.weights.T, strict=True)
        return unit(sum((weight[:, None] * vectors[rows] for rows, weight in leaning), vectors))


def nearest_others(vectors: np.ndarray, count: int) -> Found:
    count = min(count, len(vectors) - 1)
    rows, products = nearest_among(vectors, vectors, count + 1)
    others = rows != np.arange(len(rows))[:, None]
    others[others.all(axis=1), -1] = False
    return rows[others].reshape(len(rows), count), products[others].reshape(len(rows), count)


def nearest_among(queries: np.ndarray, vectors: np.ndarray, count: int) -> Found:
    if min(len(queries), len(vectors)) <= MOST_EXACT:
        return _exactly(queries, vectors, min(count, len(vectors)))
    centres, cell = _cells(vectors)
    members = positions(cell)

    def search(first: int) -> Found:
        own = queries[first : first + SHARE]
        found, probed = _nothing(len(own), count), _exactly(own, centres, PROBED)[0]
        for rows, asking in zip(members, positions(probed.ravel()), strict=False):
            _look(own, asking // PROBED, vectors, rows, found)
        return found

    rows, products = zip(*in_parallel(search, range(0, len(queries), SHARE)), strict=True)
    return np.vstack(rows), np.vstack(products)


def _cells(vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Their centres, and each row's cell. None is empty."""
    cell = np.random.default_rng(0).permutation(len(vectors))
    cell[cell >= (count := len(vectors) // CELL)] = -1
    for _ in range(SETTLING):
        centres = unit(sums_by(vectors, cell, count))
        cell = _exactly(vectors, centres, 1)[0].ravel()
    used, cell = np.unique(cell, return_inverse=True)
    if len(used) < PROBED:  # Most rows are equal, and any cells will do.
        return centres, np.arange(len(vectors)) % count
    return centres[used], cell


def _exactly(queries: np.ndarray, vectors: np.ndarray, count: int) -> Found:
    found = _nothing(len(queries), count)
    asking, rows = np.arange(len(queries)), np.arange(len(vectors))
    if queries is vectors and len(rows) <= 2 * BLOCK:  # BLAS then multiplies only half the pairs.
        _keep_highest((queries @ vectors.T).astype(np.float32, copy=False), asking, rows, *found)
    else:
        _look(queries, asking, vectors, rows, found)
    return found


def _nothing(queries: int, count: int) -> Found:
    return np.zeros((queries, count), np.int64), np.full((queries, count), -np.inf, np.float32)


def _look(
    queries: np.ndarray, asking: np.ndarray, vectors: np.ndarray, rows: np.ndarray, found: Found
) -> None:
    for first in range(0, len(rows), BLOCK):
        some = vectors[rows[first : first + BLOCK]]
        for start in range(0, len(asking), BLOCK):
            own = asking[start : start + BLOCK]
            products = (queries[own] @ some.T).astype(np.float32, copy=False)
            _keep_highest(products, own, rows[first : first + BLOCK], *found)


@kernel
def _keep_highest(
    products: np.ndarray, asking: np.ndarray, rows: np.ndarray, best: np.ndarray, kept: np.ndarray
) -> None:
    last = kept.shape[1] - 1
    for line in range(len(asking)):
        query = asking[line]
        for column in range(len(rows)):
            product, at = products[line, column], last
            if product > kept[query, last]:
                while at and product > kept[query, at - 1]:
                    kept[query, at], best[query, at] = kept[query, at - 1], best[query, at - 1]
                    at -= 1
                kept[query, at], best[query, at] = product, rows[column]
