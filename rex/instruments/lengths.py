"""Distributions of lengths in the writing: of strokes, of gaps and of lines.

Each function returns histograms of lengths in sizes, with one row for each patch of the page.
"""

import numpy as np

from rex.ink.find import UNITS_PER_SIZE, Ink
from rex.ink.text_regions import is_text_node
from rex.instruments.patches import LengthHistograms

CORE_HEIGHT = 0.6  # sizes above and below the middle of a line, within which words are told apart
MAX_SPACE = 8  # sizes. More is a gap between columns, or the end of a line.
MIN_WANDERING_LINE = 16  # sizes. A line of fewer than three or four words is always straight.
LINE_END = 2  # sizes at each end of a ridge, where the blur decides its course


def stroke_heights(ink: Ink) -> LengthHistograms:
    """Count the heights of the strokes, with the weights that gave the size of the writing."""
    strokes = ink.strokes
    x, y = ink.pixels_to_sizes @ np.array([strokes.x, strokes.y])
    return LengthHistograms.of(x, y, strokes.height / ink.size, strokes.weights(ink.size))


def stroke_widths(ink: Ink) -> LengthHistograms:
    """Count the mean stroke width of each component, weighted by the length of its outline."""
    curve_areas, curve_lengths = ink.contours.extents
    area = _sum_by_component(ink, ink.contours.labels, curve_areas)
    length = _sum_by_component(ink, ink.contours.labels, curve_lengths)
    x, y = _component_centres(ink)
    return LengthHistograms.of(x, y, 2 * area / length / UNITS_PER_SIZE, length)


def joined_strokes(ink: Ink) -> LengthHistograms:
    """Count how far the pen travels up and down within each component, weighted by the same."""
    travel = _sum_by_component(ink, ink.strokes.labels, ink.strokes.height)
    x, y = _component_centres(ink)
    # The contour passes each stroke of the pen twice, once on each side.
    return LengthHistograms.of(x, y, travel / (2 * ink.size), travel)


def steps_along_lines(ink: Ink, slant: float) -> LengthHistograms:
    """Count the steps from ink to the next ink along each line, weighted by their lengths.

    The long steps are the spaces, and all the steps together are the length of the lines.

    Parameters
    ----------
    ink : Ink
    slant : float
        Degrees from upright, positive to the right. The ink is projected along this direction.
    """
    lines = ink.lines
    x, y = ink.contours.points[::2].T / np.float32(UNITS_PER_SIZE)
    node = lines.node_at(x, y)
    below_middle = y - lines.y[node]
    core = np.flatnonzero((node >= 0) & (np.abs(below_middle) < CORE_HEIGHT))

    # The lines are laid end to end, far apart, so that one sort serves them all.
    origin = float(x.min()) - 2 * MAX_SPACE
    line_stride = float(np.ptp(x)) + 5 * MAX_SPACE
    projected = x[core] - origin + below_middle[core] * np.tan(np.radians(slant))
    positions = np.sort(lines.line[node[core]] * line_stride + projected)
    steps = np.diff(positions)
    steps[steps > MAX_SPACE] = 0

    line, position_in_line = np.divmod(positions[:-1], line_stride)
    line_y = np.bincount(lines.line, lines.y) / np.bincount(lines.line)
    return LengthHistograms.of(position_in_line + origin, line_y[line.astype(int)], steps, steps)


def line_distances(ink: Ink) -> LengthHistograms:
    """Count the distances from each place on a line of text to the line below it."""
    lines = ink.lines
    is_text = is_text_node(lines)
    # The lowest node of a column has -1 below it, which picks the False at the end.
    has_text_below = np.append(is_text, False)[lines.below]
    upper = np.flatnonzero(is_text & has_text_below)
    distances = lines.y[lines.below[upper]] - lines.y[upper]
    return LengthHistograms.of(lines.x[upper], lines.y[upper], distances)


def line_wander(ink: Ink) -> LengthHistograms:
    """Count how far each place on a long line is from that line's least-squares straight line."""
    lines = ink.lines
    line_length = np.bincount(lines.line)[lines.line]
    from_middle = lines.x - _mean_of_line(lines.line, lines.x)
    is_long = line_length >= MIN_WANDERING_LINE + 2 * LINE_END
    is_inner = np.abs(from_middle) < line_length / 2 - LINE_END
    nodes = np.flatnonzero(is_long & is_inner & is_text_node(lines))

    line = lines.line[nodes]
    x = from_middle[nodes] - _mean_of_line(line, from_middle[nodes])
    y = lines.y[nodes] - _mean_of_line(line, lines.y[nodes])
    fitted_y = x * _mean_of_line(line, x * y) / np.maximum(_mean_of_line(line, x * x), 1e-6)
    return LengthHistograms.of(lines.x[nodes], lines.y[nodes], np.abs(y - fitted_y))


def _mean_of_line(line: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Return, for each node, the mean of the values of all the nodes on its line."""
    return np.bincount(line, values)[line] / np.bincount(line)[line]


def _sum_by_component(ink: Ink, labels: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Sum values for each component of handwriting."""
    return np.bincount(labels, values, len(ink.components))[ink.writing]


def _component_centres(ink: Ink) -> np.ndarray:
    """Return the x and y of each component of handwriting, in sizes, as a (2, n) array."""
    components = ink.components
    doubled = np.array([components.left + components.right, components.top + components.bottom])
    return ink.pixels_to_sizes @ doubled[:, ink.writing] / 2
