"""Distributions of lengths in the writing: of strokes, of gaps, and of lines. All are in sizes."""

import numpy as np

from rex.ink.find import UNITS, Ink
from rex.ink.layout import clear_nodes
from rex.instruments.patches import Lengths

CORE = 0.6  # sizes above and below the middle of a line, within which words are told apart
LONGEST_SPACE = 8  # sizes. More is a gap between columns, or the end of a line.
SHORTEST_STRAIGHT = 16  # sizes: a line of fewer than three or four words is always straight
LINE_END = 2  # sizes at each end of a ridge, where the blur decides its course


def stroke_heights(ink: Ink) -> Lengths:
    strokes = ink.strokes
    x, y = ink.levelling @ np.array([strokes.x, strokes.y])
    return Lengths.of(x, y, strokes.height / ink.size, strokes.weights(ink.size))


def stroke_widths(ink: Ink) -> Lengths:
    """The mean width of each piece, weighted by its length."""
    piece = ink.contours.spans[:, 2]
    area, length = (
        np.bincount(piece, own, len(ink.pieces))[ink.writing] for own in ink.contours.extents
    )
    x, y = _centres(ink)
    return Lengths.of(x, y, 2 * area / length / UNITS, length)


def joined_strokes(ink: Ink) -> Lengths:
    """How far the pen travels up and down within each piece, weighted by the same."""
    strokes = ink.strokes
    travel = np.bincount(strokes.piece, strokes.height, len(ink.pieces))[ink.writing]
    x, y = _centres(ink)
    return Lengths.of(x, y, travel / (2 * ink.size), travel)


def steps_along_lines(ink: Ink, slant: float) -> Lengths:
    """From ink to the next ink along each line, seen along the slant, and weighted by length.

    The long steps are the spaces, and all of them together are the length of the lines.
    """
    lines = ink.lines
    x, y = ink.contours.points[::2].T / np.float32(UNITS)
    node = lines.node_at(x, y)
    off = y - lines.y[node]
    core = np.flatnonzero((node >= 0) & (np.abs(off) < CORE))
    # Lines are laid end to end, far apart, so that one sort serves them all.
    start, apart = float(x.min()) - 2 * LONGEST_SPACE, float(np.ptp(x)) + 5 * LONGEST_SPACE
    along = x[core] - start + off[core] * np.tan(np.radians(slant))
    places = np.sort(lines.line[node[core]] * apart + along)
    steps = np.diff(places)
    steps[steps > LONGEST_SPACE] = 0
    line, along = np.divmod(places[:-1], apart)
    heights = np.bincount(lines.line, lines.y) / np.bincount(lines.line)
    return Lengths.of(along + start, heights[line.astype(int)], steps, steps)


def line_distances(ink: Ink) -> Lengths:
    lines = ink.lines
    clear = clear_nodes(lines)
    upper = np.flatnonzero(clear & np.append(clear, False)[lines.below])
    return Lengths.of(lines.x[upper], lines.y[upper], lines.y[lines.below[upper]] - lines.y[upper])


def line_wander(ink: Ink) -> Lengths:
    """How far each place on a line is from the straight line that fits it best."""
    lines = ink.lines
    nodes = np.bincount(lines.line)[lines.line]
    x = lines.x - np.bincount(lines.line, lines.x)[lines.line] / nodes
    long = (nodes >= SHORTEST_STRAIGHT + 2 * LINE_END) & (np.abs(x) < nodes / 2 - LINE_END)
    kept = np.flatnonzero(long & clear_nodes(lines))
    line, x, y = lines.line[kept], x[kept], lines.y[kept]

    def mean(values: np.ndarray) -> np.ndarray:
        return np.bincount(line, values)[line] / np.bincount(line)[line]

    x, y = x - mean(x), y - mean(y)
    wander = np.abs(y - x * mean(x * y) / np.maximum(mean(x * x), 1e-6))
    return Lengths.of(lines.x[kept], lines.y[kept], wander)


def _centres(ink: Ink) -> np.ndarray:
    """x and y of each piece of writing."""
    pieces = ink.pieces
    centres = np.array([pieces.left + pieces.right, pieces.top + pieces.bottom])[:, ink.writing]
    return ink.levelling @ centres / 2
