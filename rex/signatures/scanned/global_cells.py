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

DEPTH = 6  # cuts, across and down in turn


def cells(signature: Signature) -> np.ndarray:
    """(3, 64): each cell's size for its ink, the angle of its diagonal, and that of its ink."""
    parts = [cropped(signature.ink)]
    for depth in range(DEPTH):
        parts = [half for part in parts for half in _halves(part, 1 - depth % 2)]
    found, whole = [], sum(part.size for part in parts) / sum(int(part.sum()) for part in parts)
    for part in parts:
        y, x = np.nonzero(part)
        leaning = np.arctan2(part.shape[0] - y, part.shape[1] - x).mean() if len(y) else np.pi / 4
        found.append((np.log1p(part.size / (len(y) + 1) / whole), np.arctan2(*part.shape), leaning))
    return np.transpose(found)


def enrol(known: Sequence[Signature]) -> Callable[[Signature], float]:
    references = np.array([cells(own) for own in known])
    apart = np.linalg.norm(references[:, None] - references, axis=3)
    apart[np.diag_indices(len(known))] = np.inf
    thresholds = apart.min(axis=1).mean(axis=0) + apart.min(axis=1).std(axis=0) + 1e-3

    def score(questioned: Signature) -> float:
        nearest = np.linalg.norm(references - cells(questioned), axis=2).min(axis=0)
        return float(np.median(np.log(thresholds / (nearest + 1e-3))))

    return score


def _halves(part: np.ndarray, axis: int) -> list[np.ndarray]:
    places = np.nonzero(part)[axis]
    return np.split(part, [round(places.mean()) if len(places) else part.shape[axis] // 2], axis)
