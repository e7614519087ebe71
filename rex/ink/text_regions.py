"""Tell the regions of text from the rest: writing keeps to lines, and pictures and edges do not."""

import cv2
import numpy as np

from rex.ink.lines import Lines
from rex.ink.median import weighted_median

# A true line has a gap on both sides. The ink in that valley, as a share of the ink on the ridge,
# may exceed the page's typical share by the margin, and the limit is kept within the range.
VALLEY_MARGIN = 0.2
VALLEY_LIMIT_RANGE = (0.62, 0.82)
MIN_LINE_LENGTH = 9  # sizes of clear ridge that make a line: a word or two
# The edge of a page is long but has few upright strokes, so a line needs this share of the typical
# strength.
MIN_LINE_STRENGTH = 0.4
NEIGHBOURHOOD = 3.0  # sizes: the standard deviation of the area that a component is judged with
MIN_LOCAL_SHARE = 0.42  # of the ink in that neighbourhood must be in lines
MIN_PAGE_SHARE = 0.15  # of all ink. With less in lines, the writing is not laid out in lines.


def is_text_node(lines: Lines) -> np.ndarray:
    """Find the nodes of ridges that are long, strong and well separated, as lines of text are.

    Returns
    -------
    (n_nodes,) ndarray of bool
    """
    valley_share = lines.valley / lines.strength
    # The limit follows the page, because a crowded book hand has shallow gaps everywhere.
    limit = weighted_median(valley_share, lines.strength**2) + VALLEY_MARGIN
    is_clear = valley_share < np.clip(limit, *VALLEY_LIMIT_RANGE)
    clear_strength = np.where(is_clear, lines.strength, 0)

    line_length = np.bincount(lines.line, is_clear, lines.count)
    line_strength = np.bincount(lines.line, clear_strength, lines.count)
    typical_strength = (clear_strength**2).sum() / max(line_strength.sum(), 1e-6)
    is_long = line_length >= MIN_LINE_LENGTH
    is_strong = line_strength >= MIN_LINE_STRENGTH * typical_strength * line_length
    return is_clear & (is_long & is_strong)[lines.line]


def is_outside_text(
    lines: Lines, x: np.ndarray, y: np.ndarray, labels: np.ndarray, component_count: int
) -> np.ndarray:
    """Find the components in whose neighbourhood too little of the ink lies in lines of text.

    Parameters
    ----------
    lines : Lines
    x, y : (n_points,) ndarray
        Points along the strokes, in sizes along and across the lines.
    labels : (n_points,) ndarray of int
        The component that each point lies on.
    component_count : int

    Returns
    -------
    (component_count,) ndarray of bool
    """
    # A point without a node has the index -1, which picks the False at the end.
    is_in_line = np.append(is_text_node(lines), False)[lines.node_at(x, y)]
    if is_in_line.mean() < MIN_PAGE_SHARE:
        return np.zeros(component_count, bool)
    row = (y - y.min()).astype(np.int32)
    column = (x - x.min()).astype(np.int32)
    shape = (row.max() + 1, column.max() + 1)
    cell = row * shape[1] + column

    def density(cells: np.ndarray) -> np.ndarray:
        counts = np.bincount(cells, minlength=np.prod(shape)).reshape(shape)
        return cv2.GaussianBlur(counts.astype(np.float32), (0, 0), NEIGHBOURHOOD)

    share_in_lines = density(cell[is_in_line]) / np.maximum(density(cell), 1e-6)
    surplus = share_in_lines.ravel()[cell] - MIN_LOCAL_SHARE
    return np.bincount(labels, surplus, component_count) < 0
