"""Find a letter form again, by template matching on maps of oriented edges.

The maps are scaled by the size of the writing, so pages of any resolution can be compared.
"""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from rex.boxes import Box
from rex.errors import InputError

CELLS_PER_SIZE = 8  # cells of the edge map, to one size of the writing
BLUR_SIGMA = 0.9  # cells: how far a stroke may stray
TEMPLATE_SCALES = (0.88, 1, 1.14)  # No letter is written twice at one size.
MIN_CORRELATION = 0.45
MIN_TEMPLATE_CELLS = 3  # along each side
MAX_TEMPLATE_SIZES = 25  # sizes of the writing along each side: a long word
MIN_TEMPLATE_EDGE = 0.1  # A template whose strongest cell is weaker than this is blank.
MAX_INK_RATIO = 3  # A template may hold this many times as much edge as a place that it matches.
PEAK_WINDOW = np.ones((5, 5), np.uint8)  # cells, in which a match must be the best

type _Match = tuple[float, np.ndarray]  # a correlation, and left, top, right and bottom in cells


@dataclass(frozen=True)
class Edges:
    """The contour of some writing, in the pixels of its page.

    Attributes
    ----------
    points : (N, 2) ndarray
        The x and y of each point.
    spans : (M, 3) ndarray of int
        The first two columns are the start and the end of each outline in `points`.
    size : float
        The size of the writing, in pixels.
    shape : pair of int
        The width and the height of the page, in pixels.
    """

    points: np.ndarray
    spans: np.ndarray
    size: float
    shape: tuple[int, int]

    @cached_property
    def grid(self) -> np.ndarray:
        """The (rows, columns, 4) edge map: how much edge runs right, left, down and up."""
        steps = np.roll(self.points, -1, axis=0) - self.points
        steps[self.spans[:, 1] - 1] = 0  # No edge runs from one outline to the next.
        columns, rows = (np.array(self.shape) * CELLS_PER_SIZE / self.size).astype(int) + 1
        cells = (self.points * CELLS_PER_SIZE / self.size).astype(int)
        x, y = cells.clip(0, (columns - 1, rows - 1)).T
        channels = []
        for axis in (0, 1):
            for sign in (1, -1):
                lengths = (sign * steps[:, axis] / self.size).clip(0)
                channels.append(np.bincount(y * columns + x, lengths, rows * columns))
        grid = np.stack(channels, axis=1).reshape(rows, columns, 4).astype(np.float32)
        return np.sqrt(cv2.GaussianBlur(grid, (0, 0), BLUR_SIGMA))


def crop_template(edges: Edges, box: Box) -> np.ndarray:
    """Cut a letter or a word out of a page's edge map.

    Parameters
    ----------
    edges : Edges
    box : Box
        Left, top, right and bottom, as shares of the page.

    Returns
    -------
    template : (rows, columns, 4) ndarray of float32

    Raises
    ------
    InputError
        If the box holds no writing, or more than a word.
    """
    width, height = edges.shape
    pixels = np.multiply(box, (width, height, width, height))
    left, top, right, bottom = (pixels * CELLS_PER_SIZE / edges.size).round().astype(int)
    template = edges.grid[top:bottom, left:right]
    if min(template.shape[:2]) < MIN_TEMPLATE_CELLS or template.max() < MIN_TEMPLATE_EDGE:
        raise InputError("There is no handwriting in that box. Draw it around a letter or a word.")
    if max(template.shape) > MAX_TEMPLATE_SIZES * CELLS_PER_SIZE:
        raise InputError("That box holds more than a word. Draw a smaller one.")
    return template


def match_template(template: np.ndarray, edges: Edges, max_matches: int) -> list[tuple[float, Box]]:
    """Find a template on a page, by normalised cross-correlation at a few scales.

    Parameters
    ----------
    template : (rows, columns, 4) ndarray of float32
        As `crop_template` gives it.
    edges : Edges
        The page to search.
    max_matches : int

    Returns
    -------
    matches : list of (float, Box)
        Each match's correlation, and its box as shares of the page, the best first. No two
        overlap by half.
    """
    candidates = []
    for scale in TEMPLATE_SCALES:
        scaled_template = cv2.resize(template, None, fx=scale, fy=scale)
        candidates += _correlation_peaks(scaled_template, edges.grid)
    width, height = edges.shape
    cell_as_share = edges.size / CELLS_PER_SIZE / np.array((width, height, width, height))
    matches = []
    for correlation, cells in _suppress_non_maxima(candidates, max_matches):
        box = (cells * cell_as_share).clip(0, 1).round(5)
        matches.append((round(correlation, 3), tuple(box.tolist())))
    return matches


def _correlation_peaks(template: np.ndarray, grid: np.ndarray) -> list[_Match]:
    rows, columns = template.shape[:2]
    if rows > grid.shape[0] or columns > grid.shape[1]:
        return []
    correlation = cv2.matchTemplate(grid, template, cv2.TM_CCOEFF_NORMED)
    # Correlation ignores contrast, so nearly blank places have to be ruled out by themselves.
    mean_edge = cv2.boxFilter(grid.sum(axis=2), -1, (columns, rows), anchor=(0, 0))
    mean_edge = mean_edge[: correlation.shape[0], : correlation.shape[1]]
    correlation[mean_edge <= template.sum(axis=2).mean() / MAX_INK_RATIO] = 0
    is_local_maximum = correlation == cv2.dilate(correlation, PEAK_WINDOW)
    return [
        (float(correlation[y, x]), np.array([x, y, x + columns, y + rows]))
        for y, x in np.argwhere(is_local_maximum & (correlation > MIN_CORRELATION))
    ]


def _suppress_non_maxima(candidates: list[_Match], max_matches: int) -> list[_Match]:
    """Keep the best candidates, but none that overlaps a better one by half."""
    kept: list[_Match] = []
    for correlation, box in sorted(candidates, key=lambda match: -match[0]):
        if len(kept) >= max_matches:
            break
        if not any(_overlaps_by_half(box, better_box) for _, better_box in kept):
            kept.append((correlation, box))
    return kept


def _overlaps_by_half(box: np.ndarray, other: np.ndarray) -> bool:
    offset = np.abs(box[:2] - other[:2])
    size = box[2:] - box[:2]
    return bool((offset <= size / 2).all())
