"""Undo the commonest disguise: writing one's own signature at another slant, or wider or narrower.

A forger copies the slant and misses the detail. So a signature whose slant is far off, but whose
detail fits once that is put right, is more likely its own writer's.
"""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from rex.errors import InputError
from rex.signatures.signature import Signature

LEAST_SHEAR = 0.25  # about 14 degrees
LEAST_STRETCH = 0.3  # in logarithms: a third wider
USUAL = 3  # deviations of the known signatures' own that the change must also exceed
MOST_CHANGE = 1.3  # of either. With more, it is simply another signature.


def undone(questioned: Signature, known: Sequence[Signature], kind: str) -> Signature | None:
    """At the known signatures' slant and proportions, if its own are clearly others."""
    own, theirs = _lean(questioned, kind), np.array([_lean(one, kind) for one in known])
    change = np.abs(own - (usual := theirs.mean(axis=0)))
    least = np.maximum((LEAST_SHEAR, LEAST_STRETCH), USUAL * theirs.std(axis=0))
    if (change < least).all() or change.max() > MOST_CHANGE:
        return None
    stretch = np.exp(usual[1] - own[1])
    matrix = np.array([[stretch, usual[0] - stretch * own[0]], [0, 1]]) / np.sqrt(stretch)
    if kind == "pen":
        points = questioned.recording.points @ matrix.T
        return Signature(questioned.name, replace(questioned.recording, points=points))
    image = questioned.image
    corners = np.array([(0, 0), (1, 0), (0, 1), (1, 1)]) * image.shape[::-1] @ matrix.T
    size, paper = np.ptp(corners, axis=0).astype(int).tolist(), (float(np.median(image)),)
    moved = np.c_[matrix, -corners.min(axis=0)]
    changed = Signature(questioned.name, cv2.warpAffine(image, moved, size, borderValue=paper))
    try:
        changed.scan.weight[:2] = np.nan  # Bending the image has changed the widths of its strokes.
    except InputError:
        return None
    return changed


def _lean(signature: Signature, kind: str) -> np.ndarray:
    """The shear and the logarithm of the width that would make its strokes run evenly all ways."""
    if kind == "pen":
        steps = np.diff(signature.recording.points, axis=0)[signature.recording.down[1:]]
    else:
        points, spans = signature.ink.contours.points, signature.ink.contours.spans
        steps = np.concatenate([np.diff(points[first:end:8], axis=0) for first, end, _ in spans])
    shape = np.eye(2)
    for _ in range(4):  # Each step counts by its length once evened, which no shear changes.
        lengths = np.sqrt(((steps @ np.linalg.inv(shape)) * steps).sum(axis=1)) + 1e-9
        shape = (steps.T / lengths) @ steps + 1e-9 * np.eye(2)
        shape /= np.sqrt(np.linalg.det(shape))
    return np.array([shape[0, 1] / shape[1, 1], -np.log(shape[1, 1])])
