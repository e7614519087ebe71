"""A local descriptor of the edges around a point, whichever stroke they belong to.

It is RootSIFT, but computed from the contour alone. Since it never sees a grey value, neither the
paper nor the colour of the ink can affect it.
"""

import numpy as np

from rex.ink.contours import SPAN_START, SPAN_STOP, Contours
from rex.kernel import kernel

CELL = 8  # units: a quarter of a size
SAMPLES_PER_SIDE = 4  # The descriptor reads a square of this many samples across and down,
SAMPLE_SPACING = 1.3  # which are this many cells apart.
DIRECTIONS = 8  # right, left, down, up, and the four diagonals
MARGIN = 4  # cells of empty grid around the contours


def surroundings(contours: Contours, places: np.ndarray) -> np.ndarray:
    """Describe places by histograms of the directions of the edges around them.

    Parameters
    ----------
    contours : Contours
        In units.
    places : (n, 2) ndarray of float32
        x and y in units. A place outside the contours' bounding box is moved onto it.

    Returns
    -------
    (n, 128) ndarray of float32
        For 4 by 4 samples and 8 directions, the square root of the share of edge. Each row has
        unit length, unless no edge is near.
    """
    points = contours.points
    low = np.array([axis.min() for axis in points.T])
    high = np.array([axis.max() for axis in points.T])
    origin = low - np.float32(MARGIN * CELL)
    columns, rows = ((high - origin) / CELL).astype(int) + MARGIN
    grid = np.zeros((rows + 1, (columns + 1) * DIRECTIONS), np.float32)
    _accumulate_edges(points, contours.spans, origin, grid)

    places_in_cells = (places.clip(low, high) - origin) / np.float32(CELL)
    features = np.empty((len(places), SAMPLES_PER_SIDE**2 * DIRECTIONS), np.float32)
    _sample_grid(places_in_cells, grid, features)
    features /= features.sum(axis=1, keepdims=True) + np.float32(1e-6)
    return np.sqrt(features, out=features)


@kernel
def _accumulate_edges(
    points: np.ndarray, spans: np.ndarray, origin: np.ndarray, grid: np.ndarray
) -> None:
    """Add the tangent at every second point to `grid`, which has `DIRECTIONS` values to a cell.

    A tangent is split into a part along an axis and a part along a diagonal, and both are shared
    bilinearly among four cells.
    """
    root_two = np.float32(np.sqrt(2))
    for curve in range(len(spans)):
        outline = points[spans[curve, SPAN_START] : spans[curve, SPAN_STOP]]
        for point in range(0, len(outline) - 1, 2):
            dx = outline[point + 1, 0] - outline[point - 1, 0]
            dy = outline[point + 1, 1] - outline[point - 1, 1]
            axial_length = abs(abs(dx) - abs(dy))
            diagonal_length = root_two * min(abs(dx), abs(dy))
            leftward = 1 if dx < 0 else 0
            upward = 1 if dy < 0 else 0
            axial_direction = leftward if abs(dx) > abs(dy) else 2 + upward
            diagonal_direction = 4 + leftward + 2 * upward

            x = (outline[point, 0] - origin[0]) / CELL
            y = (outline[point, 1] - origin[1]) / CELL
            x_fraction, y_fraction = np.float32(x - int(x)), np.float32(y - int(y))
            for row in range(2):
                cells = grid[np.uint64(int(y) + row)]
                row_share = y_fraction if row else np.float32(1) - y_fraction
                for column in range(2):
                    share = row_share * (x_fraction if column else np.float32(1) - x_fraction)
                    cell = (int(x) + column) * DIRECTIONS
                    cells[np.uint64(cell + axial_direction)] += share * axial_length
                    cells[np.uint64(cell + diagonal_direction)] += share * diagonal_length


@kernel
def _sample_grid(places: np.ndarray, grid: np.ndarray, features: np.ndarray) -> None:
    """Interpolate `grid` bilinearly at the samples around each place, which is given in cells."""
    middle = (SAMPLES_PER_SIDE - 1) / 2
    for place in range(len(places)):
        descriptor = features[place]
        for row in range(SAMPLES_PER_SIDE):
            y = places[place, 1] + (row - middle) * SAMPLE_SPACING
            upper, lower = grid[int(y)], grid[int(y) + 1]
            y_fraction = np.float32(y - int(y))
            for column in range(SAMPLES_PER_SIDE):
                x = places[place, 0] + (column - middle) * SAMPLE_SPACING
                x_fraction = np.float32(x - int(x))
                cell = np.uint64(int(x) * DIRECTIONS)
                sample = np.uint64((row * SAMPLES_PER_SIDE + column) * DIRECTIONS)
                for direction in range(DIRECTIONS):
                    left = cell + np.uint64(direction)
                    right = left + np.uint64(DIRECTIONS)
                    above = upper[left] + x_fraction * (upper[right] - upper[left])
                    below = lower[left] + x_fraction * (lower[right] - lower[left])
                    descriptor[sample + np.uint64(direction)] = above + y_fraction * (below - above)
