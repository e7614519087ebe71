"""The shape of the contour around a point: chords to its neighbours, near and far, both ways."""

import numpy as np

from rex.ink.contours import Contours
from rex.ink.find import STEP
from rex.kernel import kernel


def chords(contours: Contours, at: np.ndarray, steps: tuple[int, ...]) -> np.ndarray:
    """(points, 4 x steps): x and y of each chord, over the length of contour that it spans."""
    both = np.array([*steps, *(-step for step in steps)], np.int64)
    found = np.empty((len(at), 2 * len(both)), np.float32)
    _chords(contours.points, contours.spans, at, both, found)
    return found


@kernel
def _chords(
    points: np.ndarray, spans: np.ndarray, at: np.ndarray, steps: np.ndarray, found: np.ndarray
) -> None:
    """`at` is in rising order."""
    curve = 0
    for row in range(len(at)):
        point = at[row]
        while spans[curve, 1] <= point:
            curve += 1
        first, end = spans[curve, 0], spans[curve, 1]
        x, y = points[point, 0], points[point, 1]
        for chord in range(len(steps)):
            other = point + steps[chord]
            if not first <= other < end:
                other = first + (other - first) % (end - first)
            scale = np.float32(1) / np.float32(STEP * abs(steps[chord]))
            found[row, 2 * chord] = (points[np.uint64(other), 0] - x) * scale
            found[row, 2 * chord + 1] = (points[np.uint64(other), 1] - y) * scale
