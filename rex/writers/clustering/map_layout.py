"""A collection as a map, on which similar hands lie near each other."""

import numpy as np

MAX_MAPPED = 1500  # documents: about five seconds' work
MIN_FOR_TSNE = 8  # documents. Fewer are shown by their first two principal components.
MAX_PERPLEXITY = 20
TSNE_ITERATIONS = 400


def lay_out_map(embeddings: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Lay documents out in the plane, by t-SNE on their cosine distances.

    Parameters
    ----------
    embeddings : (N, D) ndarray

    Returns
    -------
    rows : (M,) ndarray of int
        The documents that are shown: all, or a random MAX_MAPPED of them.
    positions : (M, 2) ndarray
        From 0 to 1.
    """
    rows = np.sort(np.random.default_rng(0).permutation(len(embeddings))[:MAX_MAPPED])
    points = _by_pca(embeddings) if len(rows) < MIN_FOR_TSNE else _by_tsne(embeddings[rows])
    scaled = (points - points.min(axis=0)) / np.maximum(np.ptp(points, axis=0), 1e-9)
    # Moving each coordinate halfway to its rank spreads dense clusters, to leave room for pictures.
    ranks = points.argsort(axis=0).argsort(axis=0) / max(len(rows) - 1, 1)
    return rows, (ranks + scaled) / 2


def _by_pca(embeddings: np.ndarray) -> np.ndarray:
    centred = embeddings - embeddings.mean(axis=0)
    left_vectors, singular_values, _ = np.linalg.svd(centred, full_matrices=False)
    padding = np.zeros((len(embeddings), 2))  # for documents that span under two dimensions
    return np.c_[left_vectors * singular_values, padding][:, :2]


def _by_tsne(embeddings: np.ndarray) -> np.ndarray:
    from sklearn.manifold import TSNE

    tsne = TSNE(
        perplexity=min(MAX_PERPLEXITY, len(embeddings) / 4),
        max_iter=TSNE_ITERATIONS,
        metric="cosine",
        init="random",
        random_state=0,
    )
    return tsne.fit_transform(embeddings)
