"""The field's usual method, plainly: OpenCV's SIFT, square-rooted and pooled by VLAD."""

import cv2
import numpy as np
from sklearn.cluster import MiniBatchKMeans

CENTRES = 100


def descriptors(grey: np.ndarray) -> np.ndarray:
    _, found = cv2.SIFT.create().detectAndCompute(grey, None)
    return np.sqrt(found / (found.sum(axis=1, keepdims=True) + 1e-6))


def codebook(pages: list[np.ndarray]) -> np.ndarray:
    every = np.concatenate([descriptors(page) for page in pages])
    return MiniBatchKMeans(CENTRES, n_init=1, random_state=0).fit(every).cluster_centers_


def embed(grey: np.ndarray, centres: np.ndarray) -> np.ndarray:
    found = descriptors(grey)
    nearest = (found @ centres.T - (centres**2).sum(axis=1) / 2).argmax(axis=1)
    members = np.eye(CENTRES, dtype=np.float32)[nearest]
    sums = (members.T @ (found - centres[nearest])).ravel()
    rooted = np.sign(sums) * np.sqrt(np.abs(sums))
    return rooted / np.linalg.norm(rooted)
