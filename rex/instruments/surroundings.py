"""The edges around a point, of whichever stroke: what RootSIFT sees, but from the contour alone.

Since it never sees a grey value, neither paper nor ink colour can count.
"""

import numpy as np

from rex.ink.contours import Contours
from rex.kernel import kernel

CELL = 8  # units: a quarter of a size
SIDE = 4  # places across and down that are looked at,
APART = 1.3  # this many cells apart
DIRECTIONS = 8
MARGIN = 4  # cells


def surroundings(contours: Contours, places: np.ndarray) -> np.ndarray:
    """(places, 128) of unit length: the root of the edge in each direction, around each."""
    points = contours.points
    low, high = (np.array([end(points[:, 0]), end(points[:, 1])]) for end in (np.min, np.max))
    corner, places = low - np.float32(MARGIN * CELL), places.clip(low, high)
    columns, rows = ((high - corner) / CELL).astype(int) + MARGIN
    grid = np.zeros((rows + 1, (columns + 1) * DIRECTIONS), np.float32)
    _lay(points, contours.spans, corner, grid)
    found = np.empty((len(places), SIDE * SIDE * DIRECTIONS), np.float32)
    _look((places - corner) / np.float32(CELL), grid, found)
    found /= found.sum(axis=1, keepdims=True) + np.float32(1e-6)
    return np.sqrt(found, out=found)


@kernel
def _lay(points: np.ndarray, spans: np.ndarray, corner: np.ndarray, grid: np.ndarray) -> None:
    """Split each second step between an axis and a diagonal, and share it among four cells."""
    one, root = np.float32(1), np.float32(np.sqrt(2))
    for curve in range(len(spans)):
        own = points[spans[curve, 0] : spans[curve, 1]]
        for at in range(0, len(own) - 1, 2):
            dx, dy = own[at + 1, 0] - own[at - 1, 0], own[at + 1, 1] - own[at - 1, 1]
            straight, slanting = abs(abs(dx) - abs(dy)), root * min(abs(dx), abs(dy))
            axis = np.int64(dx < 0) if abs(dx) > abs(dy) else 2 + np.int64(dy < 0)
            diagonal = 4 + np.int64(dx < 0) + 2 * np.int64(dy < 0)
            x, y = (own[at, 0] - corner[0]) / CELL, (own[at, 1] - corner[1]) / CELL
            across, down = np.float32(x - int(x)), np.float32(y - int(y))
            for row in range(2):
                cells, tall = grid[np.uint64(int(y) + row)], down if row else one - down
                for column in range(2):
                    share = tall * (across if column else one - across)
                    cell = (int(x) + column) * DIRECTIONS
                    cells[np.uint64(cell + axis)] += share * straight
                    cells[np.uint64(cell + diagonal)] += share * slanting


@kernel
def _look(places: np.ndarray, grid: np.ndarray, found: np.ndarray) -> None:
    for point in range(len(places)):
        own = found[point]
        for row in range(SIDE):
            y = places[point, 1] + (row - (SIDE - 1) / 2) * APART
            upper, lower, down = grid[int(y)], grid[int(y) + 1], np.float32(y - int(y))
            for column in range(SIDE):
                x = places[point, 0] + (column - (SIDE - 1) / 2) * APART
                across, first = np.float32(x - int(x)), np.uint64(int(x) * DIRECTIONS)
                target = np.uint64((row * SIDE + column) * DIRECTIONS)
                for direction in range(DIRECTIONS):
                    left = first + np.uint64(direction)
                    right = left + np.uint64(DIRECTIONS)
                    above = upper[left] + across * (upper[right] - upper[left])
                    below = lower[left] + across * (lower[right] - lower[left])
                    own[target + np.uint64(direction)] = above + down * (below - above)
