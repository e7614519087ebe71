"""How much paper the writing would cover if it had been written with a standard pen.

Counting strokes or ink directly measures the pen too: a broad one fills loops and merges
neighbours. So the trace is first drawn in to the path of the pen's middle, and then redrawn.
"""

import numpy as np

from rex.ink.find import UNITS, Ink
from rex.instruments.patches import PATCHES, patch_at
from rex.kernel import kernel

STANDARD_PEN = 0.4  # sizes: broader than nearly any real pen
SHORTEST = 0.3  # sizes that the pen must travel
CELL = 0.125  # sizes between the places that are tested for ink
MARGIN = 2  # sizes of grid around the writing


def coverage(ink: Ink) -> np.ndarray:
    """The covered area of each patch, in square sizes."""
    points = ink.contours.points
    left, top = (int(points[:, axis].min() // UNITS) - MARGIN for axis in (0, 1))
    right, foot = (int(points[:, axis].max() // UNITS) + MARGIN + 1 for axis in (0, 1))
    covered = np.zeros((round((foot - top) / CELL), round((right - left) / CELL)), np.uint8)
    squares = np.zeros((foot - top, right - left), np.int32)
    inward = min(ink.contours.pen / UNITS / 2, 1.0)
    area, length = ink.contours.extents
    # Dots come and go with the resolution.
    spans = ink.contours.spans[(area < 0) | (length / UNITS > 2 * (np.pi * inward + SHORTEST))]
    _redraw(points, spans, left, top, inward, STANDARD_PEN / 2, covered, squares)
    y, x = np.nonzero(squares)
    return np.bincount(patch_at(x + left, y + top), squares[y, x], PATCHES) * CELL**2


@kernel
def _redraw(
    points: np.ndarray,
    spans: np.ndarray,
    left: int,
    top: int,
    inward: float,
    radius: float,
    covered: np.ndarray,
    squares: np.ndarray,
) -> None:
    """Stamp a disc for every second point, and count the covered cells in each square size."""
    reach, side = radius / CELL, int(1 / CELL)
    for curve in range(len(spans)):
        own = points[spans[curve, 0] : spans[curve, 1]]
        for at in range(0, len(own) - 2, 2):
            dx, dy = own[at + 2, 0] - own[at - 2, 0], own[at + 2, 1] - own[at - 2, 1]
            pull = inward / (np.sqrt(dx * dx + dy * dy) + 1e-6)
            x = (own[at, 0] / UNITS - left + pull * dy) / CELL
            y = (own[at, 1] / UNITS - top - pull * dx) / CELL
            for row in range(int(y - reach) + 1, int(y + reach) + 1):
                half = np.sqrt(max(reach * reach - (row - y) ** 2, 0.0))
                for column in range(int(x - half) + 1, int(x + half) + 1):
                    covered[np.uint64(row), np.uint64(column)] = 1
    for row in range(len(covered)):
        cells, counts = covered[row], squares[row // side]
        for square in range(len(counts)):
            for column in range(side):
                counts[square] += cells[np.uint64(square * side + column)]
