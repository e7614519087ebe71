"""The size of the writing: how far the pen typically travels up or down before it turns.

Unlike the height of a line or of a connected piece, this means the same in every script, joined
or not, and it is unchanged by slant, spacing and the width of the pen.
"""

from dataclasses import dataclass

import numpy as np

from rex.ink.contours import Contours
from rex.ink.pieces import weighted_quantile
from rex.kernel import kernel

LEAST_TURN = 0.15  # sizes that the edge must come back by for a turn to count
SPREAD = 0.7  # in natural logarithms. Strokes much taller or shorter than this hardly count.


@dataclass(frozen=True)
class Strokes:
    """Each stretch of contour between a top and a bottom; a pen stroke has one on each side."""

    x: np.ndarray  # of its end, in the image
    y: np.ndarray
    height: np.ndarray  # px, of the middle of the pen's trace
    piece: np.ndarray

    def of(self, chosen: np.ndarray) -> Strokes:
        kept = chosen[self.piece]
        return Strokes(self.x[kept], self.y[kept], self.height[kept], self.piece[kept])

    def weights(self, size: float) -> np.ndarray:
        """Strokes count by their height, and less the further they are from `size`."""
        return self.height * np.exp(-0.5 * (np.log(self.height / size) / SPREAD) ** 2)

    def size(self) -> float:
        """The mode of the heights on a logarithmic scale, by mean shift from their median."""
        size = weighted_quantile(self.height, np.sqrt(self.height), 0.5)
        logarithms = np.log(self.height)
        for _ in range(4):
            weights = self.weights(size)
            size = float(np.exp((weights * logarithms).sum() / weights.sum()))
        return size


def find_strokes(contours: Contours, skew: float, pen: float, rough_size: float) -> Strokes:
    """`skew` is in radians, anticlockwise; `pen` and `rough_size` are in pixels."""
    turn = max(1.5, LEAST_TURN * rough_size)
    room = int((contours.spans[:, 1] - contours.spans[:, 0]).sum() / turn * 1.5) + 2
    found = np.empty((room, 4), np.float32)
    found = found[: _swings(contours.points, contours.spans, skew, pen, turn, found)]
    x, y, height, piece = found[found[:, 2] > turn].T
    return Strokes(x, y, height, piece.astype(np.int32))


@kernel
def _swings(
    points: np.ndarray, spans: np.ndarray, skew: float, pen: float, turn: float, found: np.ndarray
) -> int:
    sine, cosine, count = np.float32(np.sin(skew)), np.float32(np.cos(skew)), 0
    for curve in range(len(spans)):
        own = points[spans[curve, 0] : spans[curve, 1]]
        total = len(own)
        start, extreme = 0, np.float32(np.inf)
        for at in range(total):
            y = sine * own[at, 0] + cosine * own[at, 1]
            if y < extreme:
                start, extreme = at, y
        heading, extreme_at, previous = np.float32(-1), start, np.float32(np.nan)
        # Once round and a little more, so that the swing back to the top is closed too.
        for walked in range(1, 2 * total):
            at = start + walked
            at -= total * ((at >= total) + (at >= 2 * total))
            y = sine * own[np.uint64(at), 0] + cosine * own[np.uint64(at), 1]
            if (y - extreme) * heading > 0:
                extreme, extreme_at = y, at
            elif (extreme - y) * heading > turn:
                # The ink is on the left: below an edge that runs leftward, above the others.
                behind, ahead = own[(extreme_at - 2) % total], own[(extreme_at + 2) % total]
                middle = extreme + (pen if ahead[0] < behind[0] else -pen) / 2
                if previous == previous and count < len(found):
                    found[count, 0], found[count, 1] = own[extreme_at, 0], own[extreme_at, 1]
                    found[count, 2] = (middle - previous) * heading
                    found[count, 3] = spans[curve, 2]
                    count += 1
                if walked > total:
                    break
                previous, heading, extreme, extreme_at = middle, -heading, y, at
    return count
