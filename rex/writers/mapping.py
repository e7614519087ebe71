"""A collection as a map, on which like hands lie near each other."""

import numpy as np

MOST_MAPPED = 1500  # documents: about five seconds' work
FEWEST_BENT = 8  # documents. Fewer are shown by their two widest directions, without t-SNE.


def lay_out(places: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The rows that are shown, and their (rows, 2) places from 0 to 1."""
    rows = np.sort(np.random.default_rng(0).permutation(len(places))[:MOST_MAPPED])
    if len(rows) < FEWEST_BENT:
        left, spreads, _ = np.linalg.svd(places - places.mean(axis=0), full_matrices=False)
        flat = np.c_[left * spreads, np.zeros((len(rows), 2))][:, :2]
    else:
        from sklearn.manifold import TSNE

        perplexity = min(20, len(rows) / 4)
        method = TSNE(
            perplexity=perplexity, max_iter=400, metric="cosine", init="random", random_state=0
        )
        flat = method.fit_transform(places[rows])
    even = flat.argsort(axis=0).argsort(axis=0) / max(len(rows) - 1, 1)  # leaves room for pictures
    return rows, (even + (flat - flat.min(axis=0)) / np.maximum(np.ptp(flat, axis=0), 1e-9)) / 2
