"""Estimate how far the lines of writing are turned from the horizontal."""

import numpy as np

from rex.kernel import kernel

MAX_SKEW = 20  # degrees, either way
# A coarse search in steps of one degree, and then a fine one around its best angle. Each is the
# number of degrees either way, and the number of angles that are tried.
SEARCHES = ((MAX_SKEW, 2 * MAX_SKEW + 1), (1.2, 13))
MAX_POINTS = 6000  # This many are enough to place the skew within a tenth of a degree.
STRIP_WIDTH = 40  # sizes. Strips are scored apart, so that columns need not line up.
MIN_WIDTH = 7  # sizes. The shape of a single word says nothing about its baseline.
BINS_PER_SIZE = 3  # in a projection profile
INVERSE_GOLDEN_RATIO = 0.6180339887


def find_skew(x: np.ndarray, y: np.ndarray, size: float) -> float:
    """Find the angle at which the projection profile of the writing is sharpest.

    Parameters
    ----------
    x, y : (n,) ndarray
        Points along the strokes, in pixels and in raster order.
    size : float
        The approximate size of the writing, in pixels.

    Returns
    -------
    float
        The angle of the lines, in radians anticlockwise. It is 0 for a single word.
    """
    if np.ptp(x) < MIN_WIDTH * size:
        return 0.0
    if len(x) > MAX_POINTS:
        # In raster order, a fixed stride could fall in step with the columns.
        sample = (np.arange(MAX_POINTS) * INVERSE_GOLDEN_RATIO % 1 * len(x)).astype(int)
        x, y = x[sample], y[sample]
    x, y = (x - x.min()) / size, (y - y.min()) / size

    strip_count = max(1, round(x.max() / STRIP_WIDTH))
    width = x.max() / strip_count + 1e-3
    strip, x_in_strip = np.divmod(x, width)
    strip = strip.astype(np.int32)
    x_from_middle = x_in_strip - width / 2
    padded_y = y + width / 2  # This leaves room for the points that a slope moves upward.
    profiles = np.empty((strip_count, int(BINS_PER_SIZE * (y.max() + width)) + 8), np.float32)

    best = 0.0
    for radius, angle_count in SEARCHES:
        degrees = best + np.linspace(-radius, radius, angle_count)
        scores = np.empty(angle_count)
        _score_angles(strip, x_from_middle, padded_y, degrees, profiles, scores)
        best = float(degrees[scores.argmax()])
    return float(np.radians(best))


@kernel
def _score_angles(
    strip: np.ndarray,
    x: np.ndarray,
    y: np.ndarray,
    degrees: np.ndarray,
    profiles: np.ndarray,
    scores: np.ndarray,
) -> None:
    """Score each angle by the sum of squares of the strips' smoothed projection profiles."""
    for angle in range(len(degrees)):
        slope = np.tan(degrees[angle] * np.pi / 180)
        profiles[:] = 0
        for point in range(len(x)):
            position = BINS_PER_SIZE * (y[point] + slope * x[point])
            row = int(position)
            profiles[strip[point], row] += row + 1 - position
            profiles[strip[point], row + 1] += position - row
        score = 0.0
        for profile in profiles:
            for row in range(1, len(profile) - 1):
                score += (profile[row - 1] + 2 * profile[row] + profile[row + 1]) ** 2
        scores[angle] = score
