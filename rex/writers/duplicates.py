"""Near-duplicates: two scans of one page have the same pieces of ink in the same places.

The similarity of their hands cannot tell that, because one writer who copies a text twice is as
similar as a second scan. So each page keeps its longest outlines as landmarks, and two pages are
checked by geometric verification of those.
"""

import cv2
import numpy as np

from rex.ink.contours import Contours
from rex.ink.find import UNITS_PER_SIZE
from rex.kernel import kernel
from rex.writers.disjoint_sets import DisjointSets
from rex.writers.neighbours import NeighbourGraph

LANDMARK_COUNT = 128  # the longest outlines of a page
LANDMARK_LENGTH = 7  # numbers: x and y, in sizes of the writing, and then five for the shape
MAX_DISPLACEMENT = 0.2  # sizes of the writing by which a landmark may be out of place
MIN_INLIER_SHARE = 0.2  # of the landmarks, that must coincide
MIN_INLIERS = 8  # landmarks that must coincide, however few the page has
RANSAC_ITERATIONS = 300
# Landmarks are in sizes of the writing, so the scale between two scans of one page is near 1.
MIN_SCALE = 0.6
MAX_SCALE = 1.6
MAX_LOG_AMOUNT_RATIO = 0.3  # natural logarithm of the ratio of two scans' lengths of contour


def landmarks_of(contours: Contours) -> np.ndarray:
    """Describe the position and the shape of each of a page's longest outlines.

    Returns
    -------
    landmarks : (LANDMARK_COUNT, LANDMARK_LENGTH) ndarray of float32
        The longest first. Unused rows are zeros.
    """
    spans = contours.spans
    lengths = spans[:, 1] - spans[:, 0]
    longest = spans[np.argsort(-lengths, kind="stable")[:LANDMARK_COUNT]]
    landmarks = np.zeros((LANDMARK_COUNT, LANDMARK_LENGTH), np.float32)
    _measure_outlines(contours.points, longest, landmarks)
    # Centred positions are small numbers, which lose little when they are stored in 16 bits.
    positions = landmarks[: len(longest), :2]
    positions -= positions.mean(axis=0)
    return landmarks


def same_page(first: np.ndarray, second: np.ndarray) -> bool:
    """Tell whether two sets of landmarks come from one page.

    Each landmark is paired with the one of the nearest shape. RANSAC then seeks a rotation, scale
    and shift that lays enough of the pairs on each other.

    Parameters
    ----------
    first, second : (LANDMARK_COUNT, LANDMARK_LENGTH) ndarray
        As `landmarks_of` gives them.
    """
    first = _used_landmarks(first)
    second = _used_landmarks(second)
    landmark_count = min(len(first), len(second))
    if landmark_count < MIN_INLIERS:  # With so few, only an exact copy can be recognised.
        return len(first) > 2 and np.array_equal(first, second)
    _, partners = cv2.batchDistance(
        first[:, 2:], second[:, 2:], cv2.CV_32F, normType=cv2.NORM_L1, K=1
    )
    positions = first[:, :2].copy()
    partner_positions = second[partners.ravel().astype(int), :2].copy()
    transform, inliers = cv2.estimateAffinePartial2D(
        positions,
        partner_positions,
        ransacReprojThreshold=MAX_DISPLACEMENT,
        maxIters=RANSAC_ITERATIONS,
    )
    if transform is None or not MIN_SCALE < np.hypot(*transform[0, :2]) < MAX_SCALE:
        return False
    return bool(inliers.sum() >= max(MIN_INLIERS, MIN_INLIER_SHARE * landmark_count))


def find_duplicates(embeddings: np.ndarray, records: np.ndarray) -> np.ndarray:
    """Find the rows that are scans of one page.

    Such scans are each other's nearest neighbours, so a row's neighbours are checked in order
    until one of them is another page.

    Parameters
    ----------
    embeddings : (N, D) ndarray
    records : (N,) ndarray of RECORD
        The same documents' handprints.

    Returns
    -------
    duplicate_of : (N,) ndarray of int
        The first row that shows the same page as each row. For most, it is the row itself.
    """
    landmarks = records["landmarks"]
    amounts = records["amount"]
    pages = DisjointSets(len(embeddings))

    def is_duplicate(row: int, neighbour: int) -> bool:
        if pages.find(row) == pages.find(neighbour):
            return True
        amounts_agree = abs(np.log(amounts[row] / amounts[neighbour])) < MAX_LOG_AMOUNT_RATIO
        return amounts_agree and same_page(landmarks[row], landmarks[neighbour])

    for row, neighbours in enumerate(NeighbourGraph(embeddings).rows.tolist()):
        for neighbour in neighbours:
            if not is_duplicate(row, neighbour):
                break
            pages.merge(row, neighbour)
    return np.array([pages.find(row) for row in range(len(embeddings))], int)


def _used_landmarks(landmarks: np.ndarray) -> np.ndarray:
    return landmarks[landmarks.any(axis=1)].astype(np.float32)


@kernel
def _measure_outlines(points: np.ndarray, spans: np.ndarray, landmarks: np.ndarray) -> None:
    """Fill a row of `landmarks` from the moments of each outline."""
    for index in range(len(spans)):
        outline = points[spans[index, 0] : spans[index, 1]]
        count = len(outline)
        centre_x = centre_y = 0.0
        for point in range(count):
            centre_x += outline[point, 0] / count
            centre_y += outline[point, 1] / count
        # Central moments. Two start at 1, which keeps their logarithms finite.
        xx = yy = 1.0
        xy = xxy = 0.0
        for point in range(count):
            dx = outline[point, 0] - centre_x
            dy = outline[point, 1] - centre_y
            xx += dx * dx
            yy += dy * dy
            xy += dx * dy
            xxy += dx * dx * dy
        landmark = landmarks[index]
        landmark[0] = centre_x / UNITS_PER_SIZE
        landmark[1] = centre_y / UNITS_PER_SIZE
        landmark[2] = np.log(count) / 2  # length
        landmark[3] = np.log(xx / count) / 4  # width
        landmark[4] = np.log(xx / yy) / 2  # aspect ratio
        landmark[5] = xy / np.sqrt(xx * yy)  # lean
        landmark[6] = xxy / xx / np.sqrt(yy / count)  # lopsidedness
