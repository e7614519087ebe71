"""The direction of the contour at each point, by a bank of 180 anisotropic Gaussian filters.

This is the instrument of Atanasiu, "Forensic vs. Computing writing features as seen by Rex"
(AFHA 2011): the filter that responds most gives the orientation. There, every filter is run over
the whole contour image. Here each contour point adds up its neighbours' rows of weights, which is
the same sum without the empty pixels. Two departures: the contour is first brought to a standard
size, and it is put on the grid with a dither, so that the grid favours no direction.
"""

from functools import cache

import numpy as np

from rex.ink.find import Ink
from rex.kernel import kernel

ANGLES = 180  # one filter to a degree, anticlockwise from the baseline
GRID = 2  # cells to a unit
ALONG = 5 * GRID  # cells: the deviation of a filter along its direction,
ACROSS = 0.5 * GRID  # and across it
RADIUS = 15 * GRID  # cells: three deviations
ROW = 192  # weights to a row: ANGLES, padded to whole vector registers
FULL_WEIGHT = 1000  # Even in solid ink, a response then stays within 16 bits.
BUCKET = 5  # Points are sorted into squares of 2**BUCKET cells, which exceeds RADIUS.


def orientation_map(ink: Ink) -> tuple[np.ndarray, np.ndarray]:
    """Every point of the contour: (points, 2) x and y in pixels, and its orientation."""
    points = ink.contours.points
    angles = orientations(on_grid(points), np.arange(len(points)))
    return ink.in_pixels(points), angles


def on_grid(points: np.ndarray) -> np.ndarray:
    """(points, 2) in units, as whole cells from 0. Each is rounded up or down by its own share."""
    cells = np.empty(points.shape, np.int32)
    _dither(points, cells)
    return cells


def orientations(cells: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """The orientation, in whole degrees from 0 to 179, at the points numbered in `centres`."""
    columns, rows = ((int(cells[:, axis].max()) >> BUCKET) + 3 for axis in (0, 1))
    starts, ordered = np.zeros(rows * columns + 2, np.int32), np.empty((2, len(cells)), np.int32)
    _sort_into_buckets(cells, columns, starts, ordered)
    angles = np.empty(len(centres), np.uint8)
    near = np.empty(3 * int((starts[3:] - starts[:-3]).max()) + 8, np.uint32)
    sums = np.empty(ROW, np.uint16)
    _respond(cells.take(centres, axis=0), columns, starts, ordered, _weights(), near, sums, angles)
    return angles


@cache
def _weights() -> np.ndarray:
    """A row for each offset with y >= 0: the filters are the same after a half turn."""
    y, x = np.mgrid[: RADIUS + 1, -RADIUS : RADIUS + 1].reshape(2, -1, 1).astype(np.float32)
    angle = np.radians(np.arange(ANGLES, dtype=np.float32))
    along, across = x * np.cos(angle) - y * np.sin(angle), x * np.sin(angle) + y * np.cos(angle)
    exponent = np.minimum((along / ALONG) ** 2 + (across / ACROSS) ** 2, 40) / 2
    table = np.zeros((len(x) + 1, ROW), np.uint16)  # The last row, of zeros, is padding.
    table[:-1, :ANGLES] = np.rint(FULL_WEIGHT * np.exp(-exponent))
    return table.reshape(-1)


@kernel
def _dither(points: np.ndarray, cells: np.ndarray) -> None:
    # Steps of the plastic number's powers spread the shares evenly in both axes at once.
    for axis, step in ((0, 0.7548776662), (1, 0.5698402910)):
        least = np.inf
        for point in range(len(points)):
            least = min(least, points[point, axis])
        for point in range(len(points)):
            share = point * step
            cells[point, axis] = (points[point, axis] - least) * GRID + (share - np.floor(share))


@kernel
def _sort_into_buckets(
    cells: np.ndarray, columns: int, starts: np.ndarray, ordered: np.ndarray
) -> None:
    for point in range(len(cells)):
        starts[((cells[point, 1] >> BUCKET) + 1) * columns + (cells[point, 0] >> BUCKET) + 3] += 1
    for bucket in range(1, len(starts)):
        starts[bucket] += starts[bucket - 1]
    for point in range(len(cells)):
        bucket = ((cells[point, 1] >> BUCKET) + 1) * columns + (cells[point, 0] >> BUCKET) + 2
        ordered[0, starts[bucket]], ordered[1, starts[bucket]] = cells[point, 0], cells[point, 1]
        starts[bucket] += 1


@kernel
def _respond(
    centres: np.ndarray,
    columns: int,
    starts: np.ndarray,
    ordered: np.ndarray,
    weights: np.ndarray,
    near: np.ndarray,
    sums: np.ndarray,
    angles: np.ndarray,
) -> None:
    """Indices are unsigned, which spares numba a check for negative ones and lets it vectorise."""
    all_x, all_y, padding = ordered[0], ordered[1], len(weights) - ROW
    for centre in range(len(centres)):
        x, y, count = centres[centre, 0], centres[centre, 1], 0
        for row in range(3):
            bucket = ((y >> BUCKET) + row) * columns + (x >> BUCKET)
            for other in range(np.uint64(starts[bucket]), np.uint64(starts[bucket + 3])):
                dx, dy = all_x[other] - x, all_y[other] - y
                offset = abs(dy * (2 * RADIUS + 1) + dx) + RADIUS
                near[np.uint64(count)] = offset * ROW
                count += dx * dx + dy * dy <= RADIUS * RADIUS
        for extra in range(4):
            near[count + extra] = padding
        for angle in range(ROW):
            sums[angle] = 0
        for at in range(0, count, 4):
            a, b = np.uint64(near[at]), np.uint64(near[at + 1])
            c, d = np.uint64(near[at + 2]), np.uint64(near[at + 3])
            for angle in range(ROW):
                i = np.uint64(angle)
                sums[i] += weights[a + i] + weights[b + i] + weights[c + i] + weights[d + i]
        best = np.int32(0)
        for angle in range(ROW):
            best = max(best, np.int32(np.int32(sums[angle]) << 8 | np.int32(angle)))
        angles[centre] = best & 255
