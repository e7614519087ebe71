"""Two scans of one page, known by the same pieces of ink lying in the same places.

Likeness of hand cannot tell that: one writer who copies a text twice is as alike as a second scan.
"""

import cv2
import numpy as np

from rex.ink.contours import Contours
from rex.ink.find import UNITS_PER_SIZE
from rex.kernel import kernel
from rex.writers.nearest import Neighbours

LANDMARKS = 128  # the longest outlines of a page
LANDMARK = 7  # numbers: x and y in sizes, then five for its shape. Unused rows are zeros.
TOLERANCE = 0.2  # sizes by which a landmark may be out of place
LEAST_SHARE = 0.2  # of the landmarks that must coincide,
FEWEST = 8  # and this many at least
AMOUNT_TOLERANCE = 0.3  # in logarithms, between the lengths of contour on two scans


def landmarks_of(contours: Contours) -> np.ndarray:
    spans = contours.spans
    longest = spans[np.argsort(spans[:, 0] - spans[:, 1], kind="stable")[:LANDMARKS]]
    found = np.zeros((LANDMARKS, LANDMARK), np.float32)
    _measure(contours.points, longest, found)
    found[: len(longest), :2] -= found[: len(longest), :2].mean(axis=0)  # small, for 16 bits
    return found


def same_page(one: np.ndarray, other: np.ndarray) -> bool:
    one, other = (own[own.any(axis=1)].astype(np.float32) for own in (one, other))
    if min(len(one), len(other)) < FEWEST:
        return len(one) > 2 and np.array_equal(one, other)
    _, likest = cv2.batchDistance(one[:, 2:], other[:, 2:], cv2.CV_32F, normType=cv2.NORM_L1, K=1)
    mine, theirs = one[:, :2].copy(), other[likest.ravel().astype(int), :2].copy()
    matrix, fitting = cv2.estimateAffinePartial2D(
        mine, theirs, ransacReprojThreshold=TOLERANCE, maxIters=300
    )
    if matrix is None or not 0.6 < np.hypot(*matrix[0, :2]) < 1.6:
        return False
    return bool(fitting.sum() >= max(FEWEST, LEAST_SHARE * min(len(one), len(other))))


def first_scans(vectors: np.ndarray, records: np.ndarray) -> np.ndarray:
    """For each row, the first row that shows the same page. Scans of one are nearest neighbours."""
    from scipy.cluster.hierarchy import DisjointSet

    pages, marks, amounts = (
        DisjointSet(range(len(vectors))),
        records["landmarks"],
        records["amount"],
    )
    for row, nearest in enumerate(Neighbours(vectors).rows.tolist()):
        for other in nearest:
            alike = abs(np.log(amounts[row] / amounts[other])) < AMOUNT_TOLERANCE
            if not (pages.connected(row, other) or (alike and same_page(marks[row], marks[other]))):
                break
            pages.merge(row, other)
    firsts = np.empty(len(vectors), int)
    for rows in pages.subsets():
        firsts[list(rows)] = min(rows)
    return firsts


@kernel
def _measure(points: np.ndarray, spans: np.ndarray, found: np.ndarray) -> None:
    """The centre; the length and two spreads, as logarithms; the lean; and the lopsidedness."""
    for curve in range(len(spans)):
        own = points[spans[curve, 0] : spans[curve, 1]]
        count, x, y = len(own), 0.0, 0.0
        for at in range(count):
            x, y = x + own[at, 0] / count, y + own[at, 1] / count
        xx = yy = 1.0
        xy = xxy = 0.0
        for at in range(count):
            dx, dy = own[at, 0] - x, own[at, 1] - y
            xx, yy, xy, xxy = xx + dx * dx, yy + dy * dy, xy + dx * dy, xxy + dx * dx * dy
        row = found[curve]
        row[0], row[1], row[2] = x / UNITS_PER_SIZE, y / UNITS_PER_SIZE, np.log(count) / 2
        row[3], row[4] = np.log(xx / count) / 4, np.log(xx / yy) / 2
        row[5], row[6] = xy / np.sqrt(xx * yy), xxy / xx / np.sqrt(yy / count)
