"""How far the lines of writing are turned from the horizontal."""

import numpy as np

from rex.kernel import kernel

MOST_SKEW = 20  # degrees, either way
SAMPLE = 6000  # points are enough to place the skew within a tenth of a degree
STRIP = 40  # sizes. Strips are scored apart, so that columns need not line up with each other.
SHORTEST_LINE = 7  # sizes. The shape of a single word says nothing about its baseline.


def find_skew(x: np.ndarray, y: np.ndarray, size: float) -> float:
    """The angle, in radians anticlockwise, along which the points gather most into lines."""
    if np.ptp(x) < SHORTEST_LINE * size:
        return 0.0
    # Points come in raster order, where a fixed stride could fall in step with the columns.
    picked = (np.arange(SAMPLE) * 0.6180339887 % 1 * len(x)).astype(int)
    if len(x) > SAMPLE:
        x, y = x[picked], y[picked]
    x, y = (x - x.min()) / size, (y - y.min()) / size
    strips = max(1, round(x.max() / STRIP))
    width = x.max() / strips + 1e-3
    strip, across = np.divmod(x, width)
    best = 0.0
    for reach, count in ((MOST_SKEW, 2 * MOST_SKEW + 1), (1.2, 13)):
        degrees = best + np.linspace(-reach, reach, count)
        scores = np.empty(count)
        rows = np.empty((strips, int(3 * (y.max() + width)) + 8), np.float32)
        _gather(strip.astype(np.int32), across - width / 2, y + width / 2, degrees, rows, scores)
        best = float(degrees[scores.argmax()])
    return float(np.radians(best))


@kernel
def _gather(
    strip: np.ndarray,
    x: np.ndarray,
    y: np.ndarray,
    degrees: np.ndarray,
    rows: np.ndarray,
    scores: np.ndarray,
) -> None:
    """Score each angle by the sum of squares of the projection, in rows a third of a size tall."""
    for angle in range(len(degrees)):
        slope = np.tan(degrees[angle] * np.pi / 180)
        rows[:] = 0
        for point in range(len(x)):
            place = 3 * (y[point] + slope * x[point])
            row = int(place)
            rows[strip[point], row] += row + 1 - place
            rows[strip[point], row + 1] += place - row
        score = 0.0
        for own in rows:
            for row in range(1, len(own) - 1):
                score += (own[row - 1] + 2 * own[row] + own[row + 1]) ** 2
        scores[angle] = score
