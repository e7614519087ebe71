"""Synthetic embeddings, for the methods that serve very many documents."""

import numpy as np

from rex.writers.vectors import l2_normalize


def clustered_vectors(cluster_count, cluster_size, seed=0):
    """Unit rows of 24 numbers, cluster by cluster."""
    random = np.random.default_rng(seed)
    centres = np.repeat(random.normal(size=(cluster_count, 24)), cluster_size, axis=0)
    return l2_normalize(centres + 0.4 * random.normal(size=centres.shape)).astype(np.float32)
