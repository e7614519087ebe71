"""Group the connected components of a page into whole lines, in reading order."""

import numpy as np

from rex.ink.find import UNITS_PER_SIZE, Ink
from rex.ink.lines import Lines

STRONG_QUANTILE = 0.7  # of the strengths of all nodes, which stands for a well-filled line
MIN_STRENGTH = 0.3  # of that strength. Weaker nodes are ignored.
MERGE_DISTANCE = (7, 1.3)  # sizes along and across, within which two ridges are one line
MIN_LINE_LENGTH = 12  # sizes of ridge: two or three words
GUTTER = 0.1  # of the lines that cross the fullest place. Where fewer do, a column of text ends.
GUTTER_SMOOTHING = 3  # sizes
MAX_DISTANCE = 3  # sizes across from a line, within which a component belongs to it
ALONG_DISCOUNT = 3  # A distance along the line counts this many times less than one across it.


def lines_in_reading_order(ink: Ink) -> list[np.ndarray]:
    """Assign components to lines. Lines run from the top, and columns of text from the left.

    Returns
    -------
    list of (n_components,) ndarray of bool
        For each line, whether each component is in it. If the page has no line of two or three
        words, all of its writing is returned as one line.
    """
    x, y, line = _merge_ridges(ink.lines)
    if not len(line):
        return [ink.writing]
    line_of_component = _nearest_lines(ink, x, y, line)
    members = (line_of_component == number for number in _reading_order(x, y, line))
    return [is_member for is_member in members if is_member.any()]


def _merge_ridges(lines: Lines) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Join ridges that nearly touch, and return the x, y and line of the nodes of long lines."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components
    from scipy.spatial import KDTree

    is_strong = lines.strength > MIN_STRENGTH * np.quantile(lines.strength, STRONG_QUANTILE)
    x, y, ridge = lines.x[is_strong], lines.y[is_strong], lines.line[is_strong]
    close_nodes = KDTree(np.c_[x, y] / MERGE_DISTANCE).query_pairs(1, output_type="ndarray")
    links = coo_array(
        (np.ones(len(close_nodes)), ridge[close_nodes].T), shape=(lines.count, lines.count)
    )
    _, line_of_ridge = connected_components(links, directed=False)
    line = line_of_ridge[ridge]
    is_long = np.bincount(line)[line] >= MIN_LINE_LENGTH
    _, renumbered = np.unique(line[is_long], return_inverse=True)
    return x[is_long], y[is_long], renumbered


def _reading_order(x: np.ndarray, y: np.ndarray, line: np.ndarray) -> np.ndarray:
    """Sort lines by their column of text, and then from the top, from the places of their nodes."""
    cell = (x - x.min()).astype(int)
    lines_crossing = np.convolve(np.bincount(cell), np.ones(GUTTER_SMOOTHING), "same")
    is_text = lines_crossing > GUTTER * lines_crossing.max()
    starts_column = is_text & np.diff(is_text, prepend=False)
    column_of_cell = np.cumsum(starts_column).clip(1)

    node_counts = np.bincount(line)
    middle_cell = (np.bincount(line, cell) / node_counts).astype(int)
    mean_y = np.bincount(line, y) / node_counts
    return np.lexsort((mean_y, column_of_cell[middle_cell]))


def _nearest_lines(ink: Ink, x: np.ndarray, y: np.ndarray, line: np.ndarray) -> np.ndarray:
    """Return the line of the node that is nearest to each component, or -1 if none is near."""
    from scipy.spatial import KDTree

    starts, stops, labels = ink.contours.spans.T
    sums = np.add.reduceat(ink.contours.points, starts)
    centres = sums / (stops - starts)[:, None] / UNITS_PER_SIZE
    nodes = KDTree(np.c_[x / ALONG_DISCOUNT, y])
    distance, nearest_node = nodes.query(centres / (ALONG_DISCOUNT, 1))
    line_of_curve = np.where(distance < MAX_DISTANCE, line[nearest_node], -1)
    line_of_component = np.full(len(ink.components), -1)
    # In reverse, a component's outer edge is written last, so it decides and the holes do not.
    line_of_component[labels[::-1]] = line_of_curve[::-1]
    return line_of_component
