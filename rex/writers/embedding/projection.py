"""A collection's own coordinates, in which the similarity of two hands is a dot product.

They are fitted on the collection itself, with no labels, so they suit any script. The mean of its
documents is subtracted, and PCA reduces each view. Nearest neighbours are mostly by one writer, so
whatever differs between them (the words, the pen, chance) is then damped by whitening.
"""

import numpy as np

from rex.parallel import in_parallel
from rex.writers.duplicates import find_duplicates
from rex.writers.embedding.codebook import VIEWS
from rex.writers.embedding.handprint import QUANTIZATION_STEP, on_common_scale
from rex.writers.neighbours import NeighbourGraph
from rex.writers.vectors import l2_normalize, principal_axes, whitening_matrix

MAX_DIMENSIONS = (192, 96)  # of each view
# The first view holds two families of features, and the second holds one.
VIEW_WEIGHTS = np.sqrt([2 / 3, 1 / 3], dtype=np.float32)
WHITENING_POWER = 0.25  # of each variance that is divided out, to find the neighbours
PAIRED_NEIGHBOURS = 2  # of each document, that are taken to be by its writer
# No direction's variance between neighbours is believed below this share of the mean variance.
REGULARIZATION = 0.3
MAX_FITTED = 1200  # documents. More change little, and cost their number cubed.
# The mean includes this many documents of ordinary handwriting, whose embedding is zero.
# Without them, the two pages of a collection of two would be opposites.
PRIOR_DOCUMENTS = 1
BLOCK_ROWS = 512  # documents that are projected at a time
SETTLED_BITS = 5  # leading bits of a large count of documents, that `settled_count` keeps


class Projection:
    """The linear map from stored embeddings to a collection's own coordinates.

    Parameters
    ----------
    records : (N,) ndarray of RECORD
        The collection. Up to MAX_FITTED of its documents are used, evenly spaced.

    Attributes
    ----------
    fitted : (M, EMBEDDING_LENGTH) ndarray of int8
        The stored embeddings that it was fitted on.
    mean : (EMBEDDING_LENGTH,) ndarray
        Their mean, in stored units.
    bases : list of ndarray
        The matrix that projects each view.
    views : pair of slice
        Each view's columns in the result of `transform`.
    """

    def __init__(self, records: np.ndarray) -> None:
        self.fitted = _sample_to_fit(records)
        self.mean = self.fitted.sum(axis=0, dtype=np.float32) / (len(self.fitted) + PRIOR_DOCUMENTS)
        self.bases = _fit_bases(self.centre(self.fitted))
        first_width, second_width = (basis.shape[1] for basis in self.bases)
        self.views = (slice(0, first_width), slice(first_width, first_width + second_width))

    def centre(self, vectors: np.ndarray, columns: slice = slice(None)) -> np.ndarray:
        """Subtract the collection's mean from stored embeddings, and undo their quantization.

        Parameters
        ----------
        vectors : (..., C) ndarray of int8
        columns : slice
            The C columns of an embedding that `vectors` holds. By default, it holds all.

        Returns
        -------
        centred : (..., C) ndarray of float32
        """
        return (vectors - self.mean[columns]) * np.float32(QUANTIZATION_STEP)

    def transform(self, vectors: np.ndarray) -> np.ndarray:
        """Project stored embeddings into the collection's coordinates.

        Parameters
        ----------
        vectors : (N, EMBEDDING_LENGTH) ndarray of int8

        Returns
        -------
        embeddings : (N, D) ndarray of float32
            Rows of unit length. The dot product of two is the cosine similarity of their hands.
        """
        if len(vectors) <= BLOCK_ROWS:
            return self._transform_block(vectors)
        starts = range(0, len(vectors), BLOCK_ROWS)
        blocks = (vectors[start : start + BLOCK_ROWS] for start in starts)
        return np.vstack(list(in_parallel(self._transform_block, blocks)))

    def similarity_weights(self, vector: np.ndarray, other: np.ndarray) -> np.ndarray:
        """Write the similarity of two documents as a weighted sum of the first one's numbers.

        Parameters
        ----------
        vector, other : (EMBEDDING_LENGTH,) ndarray of int8
            Two stored embeddings.

        Returns
        -------
        weights : (EMBEDDING_LENGTH,) ndarray
            Their dot product with ``centre(vector)`` is the cosine similarity of the two.
        """
        centred = self.centre(vector)
        other_embedding = self.transform(other[None])[0]
        weights = []
        for stored_columns, basis, projected_columns, view_weight in zip(
            VIEWS, self.bases, self.views, VIEW_WEIGHTS, strict=True
        ):
            norm = max(float(np.linalg.norm(centred[stored_columns] @ basis)), 1e-9)
            weights.append(basis @ other_embedding[projected_columns] * view_weight / norm)
        return np.concatenate(weights)

    def _transform_block(self, vectors: np.ndarray) -> np.ndarray:
        centred = self.centre(vectors)
        return join_views(
            [centred[:, view] @ basis for view, basis in zip(VIEWS, self.bases, strict=True)]
        )


def settled_count(document_count: int) -> int:
    """Return how many of a collection's first documents its projection is fitted among.

    Of very many documents, the last few (up to a sixteenth) are left out, so that an import does
    not change the projection with each page.
    """
    if document_count <= 4 * MAX_FITTED:
        return document_count
    step = 1 << (document_count.bit_length() - SETTLED_BITS)
    return document_count // step * step


def join_views(views: list[np.ndarray]) -> np.ndarray:
    """Normalise and weigh the two views, and put them side by side.

    Parameters
    ----------
    views : list of ndarray
        An (N, D1) and an (N, D2) array.

    Returns
    -------
    embeddings : (N, D1 + D2) ndarray
        Rows of unit length.
    """
    return np.hstack(
        [l2_normalize(view) * weight for view, weight in zip(views, VIEW_WEIGHTS, strict=True)]
    )


def _sample_to_fit(records: np.ndarray) -> np.ndarray:
    """Return the stored embeddings of evenly spaced documents, without near-duplicates."""
    count = min(len(records), MAX_FITTED)
    sample = records[np.arange(count) * settled_count(len(records)) // count]
    # A second scan would be its page's nearest neighbour, and show nothing of how a writer varies.
    originals = np.unique(find_duplicates(on_common_scale(sample), sample))
    return sample["vector"][originals]


def _fit_bases(centred: np.ndarray) -> list[np.ndarray]:
    """Fit each view's matrix: PCA, and then whitening of the differences between neighbours."""

    def fit_pca(index: int) -> tuple[np.ndarray, np.ndarray]:
        return principal_axes(centred[:, VIEWS[index]], MAX_DIMENSIONS[index])

    pcas = list(in_parallel(fit_pca, range(len(VIEWS))))
    reduced_views = []
    partly_whitened_views = []
    for view, (eigenvalues, axes) in zip(VIEWS, pcas, strict=True):
        reduced = centred[:, view] @ axes
        reduced_views.append(reduced)
        partly_whitened_views.append(reduced / eigenvalues**WHITENING_POWER)
    graph = NeighbourGraph(join_views(partly_whitened_views), PAIRED_NEIGHBOURS)
    return [
        axes @ _neighbour_whitening(reduced, graph)
        for reduced, (_, axes) in zip(reduced_views, pcas, strict=True)
    ]


def _neighbour_whitening(vectors: np.ndarray, graph: NeighbourGraph) -> np.ndarray:
    """Return the matrix that whitens the weighted differences between neighbours."""
    dimensions = vectors.shape[1]
    differences = (vectors[:, None] - vectors[graph.rows]) * np.sqrt(graph.weights)[..., None]
    differences = differences.reshape(graph.rows.size, dimensions)
    sum_of_squares = float((differences**2).sum())
    regularization = REGULARIZATION * sum_of_squares / max(dimensions, 1) + 1e-6
    return whitening_matrix(differences, regularization)
