"""Three features of 64 cells, made by cutting again and again at the centre of gravity.

From "Evaluation of Local and Global Features for Offline Signature Verification" (AFHA 2011). Each
feature votes by its nearest known signature, against a threshold from the known ones' mean and
deviation. Departure: the score is the middle one of the three margins, which is above zero exactly
when the majority accepts, so that error rates can be drawn for every threshold.
"""

from collections.abc import Callable, Sequence

import numpy as np

from rex.signatures.scanned.framing import cropped
from rex.signatures.signature import Signature

CUT_AXES = (1, 0, 1, 0, 1, 0)  # Six cuts, of the width and the height in turn, make 64 cells.
EPSILON = 1e-3  # keeps the logarithm of a perfect match finite


def cell_features(signature: Signature) -> np.ndarray:
    """Cut the signature into 64 cells, and describe each.

    Parameters
    ----------
    signature : Signature

    Returns
    -------
    (3, 64) ndarray
        The logarithm of each cell's area for its ink, relative to the whole signature's; the angle
        of its diagonal; and the mean angle from its ink to its lower right corner, in radians.
    """
    cells = [cropped(signature.ink)]
    for axis in CUT_AXES:
        cells = [half for cell in cells for half in _split_at_centroid(cell, axis)]
    area_per_ink = sum(cell.size for cell in cells) / sum(int(cell.sum()) for cell in cells)
    features = []
    for cell in cells:
        height, width = cell.shape
        y, x = np.nonzero(cell)
        sparseness = np.log1p(cell.size / (len(y) + 1) / area_per_ink)
        ink_angle = np.arctan2(height - y, width - x).mean() if len(y) else np.pi / 4
        features.append((sparseness, np.arctan2(height, width), ink_angle))
    return np.transpose(features)


def enrol(known: Sequence[Signature]) -> Callable[[Signature], float]:
    """Return a function that scores a questioned signature against two or more known ones.

    The score is above zero when two of the three features accept it.
    """
    references = np.array([cell_features(signature) for signature in known])
    distances = np.linalg.norm(references[:, None] - references, axis=3)
    distances[np.diag_indices(len(known))] = np.inf
    nearest_known = distances.min(axis=1)
    thresholds = nearest_known.mean(axis=0) + nearest_known.std(axis=0) + EPSILON

    def score(questioned: Signature) -> float:
        nearest = np.linalg.norm(references - cell_features(questioned), axis=2).min(axis=0)
        return float(np.median(np.log(thresholds / (nearest + EPSILON))))

    return score


def _split_at_centroid(cell: np.ndarray, axis: int) -> list[np.ndarray]:
    coordinates = np.nonzero(cell)[axis]
    cut = round(coordinates.mean()) if len(coordinates) else cell.shape[axis] // 2
    return np.split(cell, [cut], axis)
