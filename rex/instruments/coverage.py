"""How much paper the writing would cover if it had been written with a standard pen.

Counting strokes or ink directly measures the pen too, since a broad one fills loops and merges
neighbours. So the contour is first moved inward to the path of the pen's middle, and then redrawn.
"""

import numpy as np

from rex.ink.contours import SPAN_START, SPAN_STOP
from rex.ink.find import UNITS_PER_SIZE, Ink
from rex.instruments.patches import PATCHES, patch_at
from rex.kernel import kernel

STANDARD_PEN = 0.4  # sizes: broader than nearly any real pen
MAX_PEN_RADIUS = 1.0  # sizes by which the contour may be moved inward
MIN_TRAVEL = 0.3  # sizes that the pen must travel. Dots come and go with the resolution.
CELL = 0.125  # sizes between the places that are tested for ink
MARGIN = 2  # sizes of grid around the writing


def coverage(ink: Ink) -> np.ndarray:
    """Redraw the writing, without its dots, with the standard pen, and measure its area.

    Returns
    -------
    (PATCHES,) ndarray of float
        The covered area in each patch, in square sizes.
    """
    points = ink.contours.points
    left, top = (int(axis.min() // UNITS_PER_SIZE) - MARGIN for axis in points.T)
    right, bottom = (int(axis.max() // UNITS_PER_SIZE) + MARGIN + 1 for axis in points.T)
    pen_radius = min(ink.contours.pen / UNITS_PER_SIZE / 2, MAX_PEN_RADIUS)
    area, perimeter = ink.contours.extents
    is_hole = area < 0
    is_stroke = perimeter / UNITS_PER_SIZE > 2 * (np.pi * pen_radius + MIN_TRAVEL)
    spans = ink.contours.spans[is_hole | is_stroke]

    covered = np.zeros((round((bottom - top) / CELL), round((right - left) / CELL)), np.uint8)
    cell_counts = np.zeros((bottom - top, right - left), np.int32)
    _redraw(points, spans, left, top, pen_radius, STANDARD_PEN / 2, covered, cell_counts)
    y, x = np.nonzero(cell_counts)
    return np.bincount(patch_at(x + left, y + top), cell_counts[y, x], PATCHES) * CELL**2


@kernel
def _redraw(
    points: np.ndarray,
    spans: np.ndarray,
    left: int,
    top: int,
    pen_radius: float,
    standard_radius: float,
    covered: np.ndarray,
    cell_counts: np.ndarray,
) -> None:
    """Stamp a disc for every second point, and count the covered cells in each square size."""
    radius = standard_radius / CELL
    for curve in range(len(spans)):
        outline = points[spans[curve, SPAN_START] : spans[curve, SPAN_STOP]]
        for point in range(0, len(outline) - 2, 2):
            # The disc's centre is one pen radius inward, at right angles to the tangent.
            dx = outline[point + 2, 0] - outline[point - 2, 0]
            dy = outline[point + 2, 1] - outline[point - 2, 1]
            inward = pen_radius / (np.sqrt(dx * dx + dy * dy) + 1e-6)
            x = (outline[point, 0] / UNITS_PER_SIZE - left + inward * dy) / CELL
            y = (outline[point, 1] / UNITS_PER_SIZE - top - inward * dx) / CELL
            for row in range(int(y - radius) + 1, int(y + radius) + 1):
                half_width = np.sqrt(max(radius * radius - (row - y) ** 2, 0.0))
                for column in range(int(x - half_width) + 1, int(x + half_width) + 1):
                    covered[np.uint64(row), np.uint64(column)] = 1

    cells_per_size = int(1 / CELL)
    for row in range(len(covered)):
        cells = covered[row]
        counts = cell_counts[row // cells_per_size]
        for square in range(len(counts)):
            for column in range(cells_per_size):
                counts[square] += cells[np.uint64(square * cells_per_size + column)]
