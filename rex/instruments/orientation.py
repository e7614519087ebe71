"""The direction of the contour at each point, by a bank of 180 anisotropic Gaussian filters.

This is the instrument of Atanasiu, "Forensic vs. Computing writing features as seen by Rex"
(AFHA 2011): the filter that responds most gives the orientation. There, every filter is run over
the whole contour image. Here each contour point adds up its neighbours' rows of weights, which is
the same sum without the empty pixels. There are two departures from the paper. The contour is first
brought to a standard size, and it is dithered onto the grid, so that the grid favours no direction.
"""

from functools import cache

import numpy as np

from rex.ink.find import Ink
from rex.kernel import kernel

ANGLES = 180  # one filter for each degree, anticlockwise from the baseline
CELLS_PER_UNIT = 2
SIGMA_ALONG = 5 * CELLS_PER_UNIT  # cells: the standard deviation of a filter along its direction
SIGMA_ACROSS = 0.5 * CELLS_PER_UNIT  # cells: the same, across it
RADIUS = 3 * SIGMA_ALONG  # cells
ROW_LENGTH = 192  # weights in a row of the table: ANGLES, padded to whole vector registers
MAX_WEIGHT = 1000  # Even in solid ink, a response then stays within 16 bits.
BUCKET_BITS = 5  # Points are sorted into squares of 2**BUCKET_BITS cells, which exceeds RADIUS.
# The inverses of the plastic number and of its square. Their multiples spread the dither evenly in
# both axes at once.
DITHER_STEP_X, DITHER_STEP_Y = 0.7548776662, 0.5698402910


def orientation_map(ink: Ink) -> tuple[np.ndarray, np.ndarray]:
    """Measure the orientation at every point of a page's contours.

    Returns
    -------
    points : (n, 2) ndarray
        The x and y of each point, in pixels of the page.
    angles : (n,) ndarray of uint8
        Whole degrees anticlockwise from the baseline, from 0 to 179.
    """
    points = ink.contours.points
    angles = orientations(on_grid(points), np.arange(len(points)))
    return ink.in_pixels(points), angles


def on_grid(points: np.ndarray) -> np.ndarray:
    """Round contour points to the filters' grid, each up or down by a low-discrepancy dither.

    Parameters
    ----------
    points : (n, 2) ndarray of float32
        x and y in units.

    Returns
    -------
    (n, 2) ndarray of int32
        x and y in cells, counted from 0.
    """
    cells = np.empty(points.shape, np.int32)
    _dither(points, cells)
    return cells


def orientations(cells: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """Find the filter that responds most at each of some points.

    Parameters
    ----------
    cells : (n, 2) ndarray of int32
        All the points of the contours, as `on_grid` gives them.
    centres : (m,) ndarray of int
        The indices of the points at which to measure.

    Returns
    -------
    (m,) ndarray of uint8
        Whole degrees anticlockwise from the baseline, from 0 to 179.
    """
    # There is an empty bucket on each side, so that every point has 3 by 3 buckets around it.
    columns, rows = ((int(axis.max()) >> BUCKET_BITS) + 3 for axis in cells.T)
    starts = np.zeros(rows * columns + 2, np.int32)
    sorted_cells = np.empty((2, len(cells)), np.int32)
    _sort_into_buckets(cells, columns, starts, sorted_cells)

    max_neighbours = 3 * int((starts[3:] - starts[:-3]).max())
    neighbour_rows = np.empty(max_neighbours + 8, np.uint32)
    responses = np.empty(ROW_LENGTH, np.uint16)
    angles = np.empty(len(centres), np.uint8)
    _strongest_responses(
        cells.take(centres, axis=0),
        columns,
        starts,
        sorted_cells,
        _filter_weights(),
        neighbour_rows,
        responses,
        angles,
    )
    return angles


@cache
def _filter_weights() -> np.ndarray:
    """Return a flattened table, with a row of all the filters' weights for each offset.

    It has only the offsets with y >= 0, since the filters are the same after a half turn. Its last
    row, of zeros, is padding.
    """
    y, x = np.mgrid[: RADIUS + 1, -RADIUS : RADIUS + 1].reshape(2, -1, 1).astype(np.float32)
    angle = np.radians(np.arange(ANGLES, dtype=np.float32))
    along = x * np.cos(angle) - y * np.sin(angle)
    across = x * np.sin(angle) + y * np.cos(angle)
    squared_distance = (along / SIGMA_ALONG) ** 2 + (across / SIGMA_ACROSS) ** 2
    exponent = np.minimum(squared_distance, 40) / 2  # The cap keeps `exp` from underflowing.
    table = np.zeros((len(x) + 1, ROW_LENGTH), np.uint16)
    table[:-1, :ANGLES] = np.rint(MAX_WEIGHT * np.exp(-exponent))
    return table.reshape(-1)


@kernel
def _dither(points: np.ndarray, cells: np.ndarray) -> None:
    for axis, step in ((0, DITHER_STEP_X), (1, DITHER_STEP_Y)):
        origin = np.inf
        for point in range(len(points)):
            origin = min(origin, points[point, axis])
        for point in range(len(points)):
            phase = point * step
            dither = phase - np.floor(phase)
            cells[point, axis] = (points[point, axis] - origin) * CELLS_PER_UNIT + dither


@kernel
def _sort_into_buckets(
    cells: np.ndarray, columns: int, starts: np.ndarray, sorted_cells: np.ndarray
) -> None:
    """Do a counting sort, after which bucket b is `sorted_cells[:, starts[b] : starts[b + 1]]`.

    A bucket is counted two places up in `starts`. The running sum then leaves its start one place
    up, and filling the bucket advances that entry to the start of the next.
    """
    for point in range(len(cells)):
        x, y = cells[point, 0], cells[point, 1]
        bucket = ((y >> BUCKET_BITS) + 1) * columns + (x >> BUCKET_BITS) + 1
        starts[bucket + 2] += 1
    for bucket in range(1, len(starts)):
        starts[bucket] += starts[bucket - 1]
    for point in range(len(cells)):
        x, y = cells[point, 0], cells[point, 1]
        bucket = ((y >> BUCKET_BITS) + 1) * columns + (x >> BUCKET_BITS) + 1
        slot = starts[bucket + 1]
        sorted_cells[0, slot], sorted_cells[1, slot] = x, y
        starts[bucket + 1] += 1


@kernel
def _strongest_responses(
    centres: np.ndarray,
    columns: int,
    starts: np.ndarray,
    sorted_cells: np.ndarray,
    weights: np.ndarray,
    neighbour_rows: np.ndarray,
    responses: np.ndarray,
    angles: np.ndarray,
) -> None:
    """Fill `angles`. `neighbour_rows` and `responses` are scratch space.

    Indices are unsigned, which spares numba a check for negative ones and lets it vectorise.
    """
    all_x, all_y = sorted_cells[0], sorted_cells[1]
    row_of_zeros = len(weights) - ROW_LENGTH
    for centre in range(len(centres)):
        x, y = centres[centre, 0], centres[centre, 1]

        # List where the weights of each neighbour within the radius begin.
        count = 0
        for bucket_row in range(3):
            bucket = ((y >> BUCKET_BITS) + bucket_row) * columns + (x >> BUCKET_BITS)
            for neighbour in range(np.uint64(starts[bucket]), np.uint64(starts[bucket + 3])):
                dx, dy = all_x[neighbour] - x, all_y[neighbour] - y
                row = abs(dy * (2 * RADIUS + 1) + dx) + RADIUS
                # Each is written, but only a near one advances the count. This avoids a branch.
                neighbour_rows[np.uint64(count)] = row * ROW_LENGTH
                count += int(dx * dx + dy * dy <= RADIUS * RADIUS)

        # Add their weights up, four neighbours at a time.
        for padding in range(4):
            neighbour_rows[count + padding] = row_of_zeros
        for angle in range(ROW_LENGTH):
            responses[angle] = 0
        for first in range(0, count, 4):
            row0 = np.uint64(neighbour_rows[first])
            row1 = np.uint64(neighbour_rows[first + 1])
            row2 = np.uint64(neighbour_rows[first + 2])
            row3 = np.uint64(neighbour_rows[first + 3])
            for angle in range(ROW_LENGTH):
                i = np.uint64(angle)
                responses[i] += (
                    weights[row0 + i] + weights[row1 + i] + weights[row2 + i] + weights[row3 + i]
                )

        # With the angle packed into the lowest byte, a plain maximum finds the argmax.
        best = np.int32(0)
        for angle in range(ROW_LENGTH):
            best = max(best, np.int32(np.int32(responses[angle]) << 8 | np.int32(angle)))
        angles[centre] = best & 255
