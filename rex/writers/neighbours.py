"""Nearest neighbours by dot product, found in close to linear time however many rows there are.

Up to MAX_EXACT_ROWS, every pair is compared. Beyond that, the search uses an inverted file (IVF):
spherical k-means sorts the rows into cells, and a query looks only in the cells nearest to it.

Rex keeps its own search because the libraries are slower at this job, which is to index the rows
once and then find the neighbours of all of them. On one thread, with 20,000 and with 100,000 rows
of 288 numbers, the same method in faiss 1.16 (`IndexIVFFlat`) took 2.4 times as long, for the same
recall. Graph indexes (HNSW) found 2 to 4 more in a hundred of the 12 nearest, but took about twice
as long in faiss, and about 6 times as long in usearch 2.26.
"""

import numpy as np

from rex.kernel import kernel
from rex.parallel import in_parallel
from rex.writers.vectors import l2_normalize, rows_by_group, sum_by_group

MAX_EXACT_ROWS = 5000  # The search is exact unless both the rows and the queries outnumber this.
ROWS_PER_CELL = 128  # on average
PROBED_CELLS = 32  # for each query. It exceeds any count that is asked for, so enough are found.
KMEANS_ROUNDS = 3
BLOCK_ROWS = 1024  # rows, and queries, that are multiplied at a time
QUERIES_PER_THREAD = 16_384
NEIGHBOUR_COUNT = 4  # neighbours that a document is blended with
WEIGHT_POWER = 4  # A neighbour that is half as similar as the nearest counts a sixteenth.

# Row numbers and their dot products with the query. Each is (queries, count), the highest first.
type Matches = tuple[np.ndarray, np.ndarray]


class NeighbourGraph:
    """A weighted k-nearest-neighbour graph.

    Parameters
    ----------
    vectors : (N, D) ndarray
        Rows of unit length.
    count : int
        The number of neighbours of each row, K. It is at most N - 1.

    Attributes
    ----------
    rows : (N, K) ndarray of int
        Each row's neighbours, the nearest first.
    weights : (N, K) ndarray
        From 0 to 1. A link weighs 1 if its two ends are each other's nearest neighbours.
    """

    def __init__(self, vectors: np.ndarray, count: int = NEIGHBOUR_COUNT) -> None:
        self.rows, similarities = nearest_neighbours(vectors, count)
        highest = similarities.max(axis=1, initial=1e-6)
        relative = similarities.clip(0) / np.sqrt(highest[:, None] * highest[self.rows])
        self.weights = relative**WEIGHT_POWER

    def blend(self, vectors: np.ndarray) -> np.ndarray:
        """Add each row's weighted neighbours to it (query expansion).

        That averages out what a page's particular words put into its embedding.

        Parameters
        ----------
        vectors : (N, D) ndarray
            The graph's documents, in any coordinates.

        Returns
        -------
        blended : (N, D) ndarray
            Rows of unit length.
        """
        total = vectors
        for neighbours, weights in zip(self.rows.T, self.weights.T, strict=True):
            total = total + weights[:, None] * vectors[neighbours]
        return l2_normalize(total)


def nearest_neighbours(vectors: np.ndarray, count: int) -> Matches:
    """Find, for each row, the other rows that have the highest dot products with it.

    Parameters
    ----------
    vectors : (N, D) ndarray
    count : int
        The number of neighbours wanted, K. It is at most N - 1.

    Returns
    -------
    rows : (N, K) ndarray of int
    products : (N, K) ndarray of float32
        The highest first.
    """
    count = min(count, len(vectors) - 1)
    rows, products = nearest_among(vectors, vectors, count + 1)
    is_other = rows != np.arange(len(rows))[:, None]
    # Among many equal rows, a row may not find itself. Its last match is dropped instead.
    is_other[is_other.all(axis=1), -1] = False
    shape = (len(rows), count)
    return rows[is_other].reshape(shape), products[is_other].reshape(shape)


def nearest_among(queries: np.ndarray, vectors: np.ndarray, count: int) -> Matches:
    """Find, for each query, the rows of `vectors` that have the highest dot products with it.

    Parameters
    ----------
    queries : (Q, D) ndarray
    vectors : (N, D) ndarray
    count : int
        The number of matches wanted, K. It is at most N.

    Returns
    -------
    rows : (Q, K) ndarray of int
    products : (Q, K) ndarray of float32
        The highest first. If both Q and N exceed MAX_EXACT_ROWS, a few may be missed.
    """
    if min(len(queries), len(vectors)) <= MAX_EXACT_ROWS:
        return _exact_search(queries, vectors, min(count, len(vectors)))
    centres, cell_of_row = _kmeans_cells(vectors)
    rows_by_cell = rows_by_group(cell_of_row)

    def search_batch(start: int) -> Matches:
        batch = queries[start : start + QUERIES_PER_THREAD]
        matches = _empty_matches(len(batch), count)
        probed_cells, _ = _exact_search(batch, centres, PROBED_CELLS)
        probes_by_cell = rows_by_group(probed_cells.ravel())
        for cell_rows, probes in zip(rows_by_cell, probes_by_cell, strict=False):
            _update_matches(batch, probes // PROBED_CELLS, vectors, cell_rows, matches)
        return matches

    batches = in_parallel(search_batch, range(0, len(queries), QUERIES_PER_THREAD))
    rows, products = zip(*batches, strict=True)
    return np.vstack(rows), np.vstack(products)


def _kmeans_cells(vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the centres of the cells, and each row's cell. No cell is empty."""
    cell_count = len(vectors) // ROWS_PER_CELL
    # Each cell starts from one random row.
    cell_of_row = np.random.default_rng(0).permutation(len(vectors))
    cell_of_row[cell_of_row >= cell_count] = -1
    for _ in range(KMEANS_ROUNDS):
        centres = l2_normalize(sum_by_group(vectors, cell_of_row, cell_count))
        nearest_centres, _products = _exact_search(vectors, centres, 1)
        cell_of_row = nearest_centres.ravel()
    used_cells, cell_of_row = np.unique(cell_of_row, return_inverse=True)
    if len(used_cells) < PROBED_CELLS:  # Most rows are equal, and any cells will do.
        return centres, np.arange(len(vectors)) % cell_count
    return centres[used_cells], cell_of_row


def _exact_search(queries: np.ndarray, vectors: np.ndarray, count: int) -> Matches:
    matches = _empty_matches(len(queries), count)
    query_rows = np.arange(len(queries))
    vector_rows = np.arange(len(vectors))
    if queries is vectors and len(vectors) <= 2 * BLOCK_ROWS:
        # Given a matrix and its own transpose, BLAS multiplies only half of the pairs.
        products = (queries @ vectors.T).astype(np.float32, copy=False)
        _keep_highest(products, query_rows, vector_rows, *matches)
    else:
        _update_matches(queries, query_rows, vectors, vector_rows, matches)
    return matches


def _empty_matches(query_count: int, count: int) -> Matches:
    shape = (query_count, count)
    return np.zeros(shape, np.int64), np.full(shape, -np.inf, np.float32)


def _update_matches(
    queries: np.ndarray,
    query_rows: np.ndarray,
    vectors: np.ndarray,
    vector_rows: np.ndarray,
    matches: Matches,
) -> None:
    """Compare the chosen queries with the chosen vectors, and improve `matches` in place."""
    for vector_start in range(0, len(vector_rows), BLOCK_ROWS):
        block_rows = vector_rows[vector_start : vector_start + BLOCK_ROWS]
        block = vectors[block_rows]
        for query_start in range(0, len(query_rows), BLOCK_ROWS):
            block_queries = query_rows[query_start : query_start + BLOCK_ROWS]
            products = (queries[block_queries] @ block.T).astype(np.float32, copy=False)
            _keep_highest(products, block_queries, block_rows, *matches)


@kernel
def _keep_highest(
    products: np.ndarray,
    query_rows: np.ndarray,
    vector_rows: np.ndarray,
    best_rows: np.ndarray,
    best_products: np.ndarray,
) -> None:
    """Insert a block of products into each query's sorted list of its best matches."""
    last = best_products.shape[1] - 1
    for line in range(len(query_rows)):
        query = query_rows[line]
        for column in range(len(vector_rows)):
            product = products[line, column]
            if product > best_products[query, last]:
                rank = last
                while rank > 0 and product > best_products[query, rank - 1]:
                    best_products[query, rank] = best_products[query, rank - 1]
                    best_rows[query, rank] = best_rows[query, rank - 1]
                    rank -= 1
                best_products[query, rank] = product
                best_rows[query, rank] = vector_rows[column]
