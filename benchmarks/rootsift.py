"""The field's usual method, plainly: OpenCV's SIFT, square-rooted and pooled by VLAD."""

import cv2
import numpy as np
from sklearn.cluster import MiniBatchKMeans

CENTRES = 100  # in the codebook


def descriptors(grey: np.ndarray) -> np.ndarray:
    """Return the (keypoints, 128) RootSIFT descriptors of a grey page."""
    _, sift = cv2.SIFT.create().detectAndCompute(grey, None)
    return np.sqrt(sift / (sift.sum(axis=1, keepdims=True) + 1e-6))


def codebook(pages: list[np.ndarray]) -> np.ndarray:
    """Cluster the descriptors of some pages by k-means, into (CENTRES, 128)."""
    training = np.concatenate([descriptors(page) for page in pages])
    return MiniBatchKMeans(CENTRES, n_init=1, random_state=0).fit(training).cluster_centers_


def embed(grey: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """Return a page's VLAD vector, power-normalised and of unit length."""
    local = descriptors(grey)
    nearest = (local @ centres.T - (centres**2).sum(axis=1) / 2).argmax(axis=1)
    one_hot = np.eye(CENTRES, dtype=np.float32)[nearest]
    residual_sums = (one_hot.T @ (local - centres[nearest])).ravel()
    embedding = np.sign(residual_sums) * np.sqrt(np.abs(residual_sums))
    return embedding / np.linalg.norm(embedding)
