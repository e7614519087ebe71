"""Sort pieces by their company: handwriting keeps to lines, and pictures and page edges do not."""

import cv2
import numpy as np

from rex.ink.lines import Lines
from rex.ink.pieces import weighted_quantile

CLEAR_VALLEY = 0.62  # of a ridge's strength, at most, in the gap on both sides of a true line
SHALLOWER = 0.2  # than the gaps that are usual on the page,
SHALLOWEST = 0.82  # and at the very most
SHORTEST = 9  # sizes of clear ridge that make a line: a word or two
WEAKEST = 0.4  # of the usual strength. The edge of a page is long, but has few upright strokes.
COMPANY = 3.0  # sizes, as the deviation of the neighbourhood that a piece is judged with
LEAST_IN_LINES = 0.42  # of the ink in that neighbourhood
LEAST_KEPT = 0.15  # of all ink. With less in lines, the writing is not laid out in lines at all.


def clear_nodes(lines: Lines) -> np.ndarray:
    """The nodes of ridges that look like lines of writing."""
    depth = lines.valley / lines.strength
    # A crowded book hand has shallow gaps all over the page.
    crowded = weighted_quantile(depth, lines.strength**2, 0.5) + SHALLOWER
    clear = depth < np.clip(crowded, CLEAR_VALLEY, SHALLOWEST)
    length = np.bincount(lines.line, clear, lines.count)
    strength = np.bincount(lines.line, clear * lines.strength, lines.count)
    usual = (clear * lines.strength**2).sum() / max(strength.sum(), 1e-6)
    return clear & ((length >= SHORTEST) & (strength >= WEAKEST * usual * length))[lines.line]


def out_of_line(
    lines: Lines, x: np.ndarray, y: np.ndarray, piece: np.ndarray, count: int
) -> np.ndarray:
    """Which of `count` pieces lie outside the writing, from points along their strokes."""
    in_line = np.append(clear_nodes(lines), False)[lines.node_at(x, y)]
    if in_line.mean() < LEAST_KEPT:
        return np.zeros(count, bool)
    row, column = (y - y.min()).astype(np.int32), (x - x.min()).astype(np.int32)
    shape = (row.max() + 1, column.max() + 1)
    cell = row * shape[1] + column
    lined, everything = (
        cv2.GaussianBlur(
            np.bincount(own, minlength=np.prod(shape)).reshape(shape).astype(np.float32),
            (0, 0),
            COMPANY,
        )
        for own in (cell[in_line], cell)
    )
    share = (lined / np.maximum(everything, 1e-6)).ravel()[cell]
    return np.bincount(piece, share - LEAST_IN_LINES, count) < 0
