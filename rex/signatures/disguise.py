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

MIN_SHEAR = 0.25  # about 14 degrees
MIN_STRETCH = 0.3  # in logarithms: a third wider
MIN_DEVIATIONS = 3  # standard deviations among the known signatures, which it must also exceed
MAX_CHANGE = 1.3  # of shear or stretch. With more, it is simply another signature.
CONTOUR_STRIDE = 8  # points of a scan's contour to a step, so that the pixel grid does not show


def undo_disguise(questioned: Signature, known: Sequence[Signature], kind: str) -> Signature | None:
    """Shear and stretch a signature to the known ones' slant and proportions, keeping its area.

    Parameters
    ----------
    questioned : Signature
    known : sequence of Signature
    kind : {"scan", "pen"}
        The form in which they are compared.

    Returns
    -------
    Signature or None
        None if its slant and proportions are ordinary, or too far off to be a disguise.
    """
    shape = _shear_and_stretch(questioned, kind)
    known_shapes = np.array([_shear_and_stretch(signature, kind) for signature in known])
    usual_shape = known_shapes.mean(axis=0)
    change = np.abs(shape - usual_shape)
    min_change = np.maximum((MIN_SHEAR, MIN_STRETCH), MIN_DEVIATIONS * known_shapes.std(axis=0))
    if (change < min_change).all() or change.max() > MAX_CHANGE:
        return None
    shear, log_width = shape
    usual_shear, usual_log_width = usual_shape
    stretch = np.exp(usual_log_width - log_width)
    matrix = np.array([[stretch, usual_shear - stretch * shear], [0, 1]]) / np.sqrt(stretch)
    if kind == "pen":
        points = questioned.recording.points @ matrix.T
        return Signature(questioned.name, replace(questioned.recording, points=points))
    corrected = Signature(questioned.name, _transform_image(questioned.image, matrix))
    try:
        corrected.scan.weight[:2] = np.nan  # The transform has changed the widths of the strokes.
    except InputError:
        return None
    return corrected


def _transform_image(image: np.ndarray, matrix: np.ndarray) -> np.ndarray:
    """Apply a 2 x 2 matrix, on a sheet that is large enough for the whole result."""
    height, width = image.shape
    corners = np.array([(0, 0), (width, 0), (0, height), (width, height)]) @ matrix.T
    size = np.ptp(corners, axis=0).astype(int).tolist()
    affine = np.c_[matrix, -corners.min(axis=0)]
    return cv2.warpAffine(image, affine, size, borderValue=(float(np.median(image)),))


def _shear_and_stretch(signature: Signature, kind: str) -> np.ndarray:
    """Return the shear and log width that, once undone, leave strokes running evenly all ways."""
    if kind == "pen":
        steps = np.diff(signature.recording.points, axis=0)[signature.recording.down[1:]]
    else:
        contours = signature.ink.contours
        curves = [contours.points[first:end:CONTOUR_STRIDE] for first, end, _ in contours.spans]
        steps = np.concatenate([np.diff(curve, axis=0) for curve in curves])
    scatter = np.eye(2)
    for _ in range(4):  # Each step counts by its length once evened, which no shear changes.
        lengths = np.sqrt(((steps @ np.linalg.inv(scatter)) * steps).sum(axis=1)) + 1e-9
        scatter = (steps.T / lengths) @ steps + 1e-9 * np.eye(2)
        scatter /= np.sqrt(np.linalg.det(scatter))
    return np.array([scatter[0, 1] / scatter[1, 1], -np.log(scatter[1, 1])])
