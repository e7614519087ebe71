"""The size of the writing: how far the pen typically travels up or down before it turns.

Unlike the height of a line or of a connected component, this means the same in every script, joined
or not, and it is unchanged by slant, spacing and the width of the pen.
"""

from dataclasses import dataclass

import numpy as np

from rex.ink.contours import MAX_TRACED_SPACING, SPAN_LABEL, SPAN_START, SPAN_STOP, Contours
from rex.ink.median import weighted_median
from rex.kernel import kernel

MIN_TURN = 0.15  # sizes by which the edge must come back for a turn to count,
MIN_TURN_PIXELS = 1.5  # and px, so that the raster's steps are not taken for turns
BANDWIDTH = 0.7  # in natural logarithms. Strokes much taller or shorter than this hardly count.
MEAN_SHIFT_STEPS = 4

# The columns of the table that `_split_at_turns` fills.
_X, _Y, _HEIGHT, _LABEL = range(4)


@dataclass(frozen=True)
class Strokes:
    """The stretches of contour between a top and a bottom. A pen stroke has one on each side.

    Attributes
    ----------
    x, y : (n_strokes,) ndarray of float32
        The end of each stretch, in pixels of the image.
    height : (n_strokes,) ndarray of float32
        How far the middle of the pen's trace travels up or down, in pixels.
    labels : (n_strokes,) ndarray of int32
        The connected component that each stretch belongs to.
    """

    x: np.ndarray
    y: np.ndarray
    height: np.ndarray
    labels: np.ndarray

    def of(self, chosen: np.ndarray) -> Strokes:
        """Keep the strokes of the components that are true in `chosen`, (n_components,) bool."""
        kept = chosen[self.labels]
        return Strokes(self.x[kept], self.y[kept], self.height[kept], self.labels[kept])

    def weights(self, size: float) -> np.ndarray:
        """Weight each stroke by its height, and less the further that is from `size` pixels."""
        return self.height * np.exp(-0.5 * (np.log(self.height / size) / BANDWIDTH) ** 2)

    def size(self) -> float:
        """Find the mode of the heights, in pixels, by mean shift on a logarithmic scale."""
        size = weighted_median(self.height, np.sqrt(self.height))
        log_heights = np.log(self.height)
        for _ in range(MEAN_SHIFT_STEPS):
            weights = self.weights(size)
            size = float(np.exp((weights * log_heights).sum() / weights.sum()))
        return size


def find_strokes(contours: Contours, skew: float, pen: float, rough_size: float) -> Strokes:
    """Cut contours at every top and bottom, ignoring turns that are small for the writing.

    Parameters
    ----------
    contours : Contours
        As traced, in pixels.
    skew : float
        The angle of the lines, in radians anticlockwise. Heights are measured across them.
    pen : float
        The width of the pen, in pixels, by which each height is corrected.
    rough_size : float
        An estimate of the size of the writing, in pixels.

    Returns
    -------
    Strokes
    """
    min_turn = max(MIN_TURN_PIXELS, MIN_TURN * rough_size)
    capacity = int(contours.point_counts.sum() / min_turn * MAX_TRACED_SPACING) + 2
    table = np.empty((capacity, 4), np.float32)
    count = _split_at_turns(contours.points, contours.spans, skew, pen, min_turn, table)
    table = table[:count]
    x, y, height, labels = table[table[:, _HEIGHT] > min_turn].T
    return Strokes(x, y, height, labels.astype(np.int32))


@kernel
def _split_at_turns(
    points: np.ndarray,
    spans: np.ndarray,
    skew: float,
    pen: float,
    min_turn: float,
    table: np.ndarray,
) -> int:
    """Find the extrema of y with hysteresis, fill `table`, and return the number of strokes."""
    sine, cosine = np.float32(np.sin(skew)), np.float32(np.cos(skew))
    count = 0
    for curve in range(len(spans)):
        outline = points[spans[curve, SPAN_START] : spans[curve, SPAN_STOP]]
        length = len(outline)

        # Start from the highest point, which is certainly a turn.
        top = 0
        extreme_y = np.float32(np.inf)
        for point in range(length):
            y = sine * outline[point, 0] + cosine * outline[point, 1]
            if y < extreme_y:
                top = point
                extreme_y = y
        extreme_point = top
        direction = np.float32(-1)  # -1 is upward, and 1 is downward
        previous_turn_y = np.float32(np.nan)

        # Walk once round and a little more, so that the stroke back to the top is closed too.
        for walked in range(1, 2 * length):
            point = top + walked
            if point >= length:
                point -= length if point < 2 * length else 2 * length
            y = sine * outline[np.uint64(point), 0] + cosine * outline[np.uint64(point), 1]
            if (y - extreme_y) * direction > 0:
                extreme_y = y
                extreme_point = point
            elif (extreme_y - y) * direction > min_turn:
                # The ink is on the left: below an edge that runs leftward, and above the others.
                behind = outline[(extreme_point - 2) % length]
                ahead = outline[(extreme_point + 2) % length]
                turn_y = extreme_y + (pen if ahead[0] < behind[0] else -pen) / 2
                if not np.isnan(previous_turn_y) and count < len(table):
                    table[count, _X] = outline[extreme_point, 0]
                    table[count, _Y] = outline[extreme_point, 1]
                    table[count, _HEIGHT] = (turn_y - previous_turn_y) * direction
                    table[count, _LABEL] = spans[curve, SPAN_LABEL]
                    count += 1
                if walked > length:
                    break
                previous_turn_y = turn_y
                direction = -direction
                extreme_y = y
                extreme_point = point
    return count
