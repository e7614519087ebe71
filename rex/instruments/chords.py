"""The shape of the contour around a point, as chords to its near and far neighbours."""

import numpy as np

from rex.ink.contours import SPAN_START, SPAN_STOP, Contours
from rex.ink.find import CONTOUR_STEP
from rex.kernel import kernel


def chords(contours: Contours, indices: np.ndarray, steps: tuple[int, ...]) -> np.ndarray:
    """Measure the chords from points to others that lie ahead and behind on the same curve.

    Parameters
    ----------
    contours : Contours
        With points `CONTOUR_STEP` apart.
    indices : (n,) ndarray of int
        The points to describe, in ascending order.
    steps : tuple of int
        How many points along the curve each chord spans.

    Returns
    -------
    (n, 4 * len(steps)) ndarray of float32
        The x and y of each chord ahead, and then of each chord behind. A chord is divided by the
        length of contour that it spans, so it has length 1 on a straight edge.
    """
    signed_steps = np.array([*steps, *(-step for step in steps)], np.int64)
    features = np.empty((len(indices), 2 * len(signed_steps)), np.float32)
    _measure_chords(contours.points, contours.spans, indices, signed_steps, features)
    return features


@kernel
def _measure_chords(
    points: np.ndarray,
    spans: np.ndarray,
    indices: np.ndarray,
    steps: np.ndarray,
    features: np.ndarray,
) -> None:
    curve = 0
    for row in range(len(indices)):
        point = indices[row]
        while spans[curve, SPAN_STOP] <= point:
            curve += 1
        start, stop = spans[curve, SPAN_START], spans[curve, SPAN_STOP]
        x, y = points[point, 0], points[point, 1]
        for chord in range(len(steps)):
            far_point = point + steps[chord]
            if not start <= far_point < stop:
                far_point = start + (far_point - start) % (stop - start)
            scale = np.float32(1) / np.float32(CONTOUR_STEP * abs(steps[chord]))
            features[row, 2 * chord] = (points[np.uint64(far_point), 0] - x) * scale
            features[row, 2 * chord + 1] = (points[np.uint64(far_point), 1] - y) * scale
