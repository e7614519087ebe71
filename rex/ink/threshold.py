"""Binarisation: tell ink from paper, under any lighting, on a positive or a negative."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from rex.kernel import kernel

# The levels of paper and ink change slowly, so they are kept on a grid of cells this many px wide.
CELL = 4
PAPER_WINDOW = 11  # cells. Anything dark and wider than this is a stain or the scanner bed.
WINDOWS_PER_PAGE = 60  # On a large scan the window grows, so that this many span the shorter side.
EDGE_LEVEL = 0.42  # of a stroke's contrast. Just under a half keeps hairlines joined.
MIN_CONTRAST = 0.06  # of the paper's brightness. Fainter marks are not visible as writing.
MAX_REQUIRED_CONTRAST = 128  # of 255. No more is asked of a mark, however grainy the paper is.
GRAIN_QUANTILE = 0.4  # of the contrasts of all cells. Most cells are bare paper.
GRAIN_FACTOR = 2.5  # An edge has at least this many times the contrast of the paper's grain.
BRIGHT_PAPER_QUANTILE = 0.9
# Paper darker than this share of the page's bright paper is the scanner bed, where noise is large.
MIN_PAPER_BRIGHTNESS = 0.3

# A user's threshold of 1 divides the required contrast and the edge level by these factors, and one
# of -1 multiplies them. When only the darkest ink is wanted, the contrast is raised further still.
CONTRAST_ADJUSTMENT = 2
EDGE_ADJUSTMENT = 1.7
DARKEST_INK_ADJUSTMENT = 8

POLARITY_SAMPLES = 80  # cells along the shorter side that decide whether a page is a negative
POLARITY_WINDOW = 15  # of those samples, for the local median


@dataclass(frozen=True)
class Marks:
    """Everything that is darker than the paper around it, whether it is handwriting or not.

    Attributes
    ----------
    grey : (height, width) ndarray of uint8
        The page, inverted if necessary so that the ink is dark.
    mask : (height, width) ndarray of uint8
        1 on a mark and 0 on paper. The outermost pixels are always 0.
    level : (rows, columns) ndarray of uint8
        The threshold of each cell of `CELL` by `CELL` pixels. Darker pixels are marks.
    contrast : (rows, columns) ndarray of uint8
        The contrast of each cell's darkest pixel, from 0 (paper) to 255 (black).
    paper : (rows, columns) ndarray of uint8
        The brightness of the paper in each cell.
    grain : float
        The contrast that bare paper reaches.
    """

    grey: np.ndarray
    mask: np.ndarray
    level: np.ndarray
    contrast: np.ndarray
    paper: np.ndarray
    grain: float


def find_marks(grey: np.ndarray, threshold: float = 0) -> Marks:
    """Binarise a page with a threshold that lies between its local paper and its local ink.

    The paper is estimated by a morphological closing, and the ink by the nearby peaks of contrast.

    Parameters
    ----------
    grey : (height, width) ndarray of uint8
        The page. A negative is recognised and inverted.
    threshold : float
        From -1, which keeps only the darkest ink, to 1, which keeps the faintest too.

    Returns
    -------
    Marks
    """
    grid_shape = (math.ceil(grey.shape[0] / CELL), math.ceil(grey.shape[1] / CELL))
    darkest, mean, lightest = (np.empty(grid_shape, np.uint8) for _ in range(3))
    _summarise_cells(grey, darkest, mean, lightest)
    if _is_negative(darkest, mean, lightest):
        grey = ~grey
        darkest = ~lightest
        mean = ~mean

    paper = _estimate_paper(mean)
    dimmest_paper = MIN_PAPER_BRIGHTNESS * _quantile(paper, BRIGHT_PAPER_QUANTILE)
    brightness = np.maximum(paper, int(dimmest_paper))
    contrast = cv2.divide(cv2.subtract(paper, darkest), brightness, scale=255)
    grain = _quantile(contrast, GRAIN_QUANTILE)
    edge_contrast = _edge_contrast(contrast, grain, threshold)
    level = cv2.subtract(paper, cv2.multiply(brightness, edge_contrast, scale=1 / 255))

    mask = np.zeros(grey.shape, np.uint8)
    _apply_threshold(grey, level, mask)
    return Marks(grey, mask, level, contrast, paper, grain)


def _estimate_paper(mean: np.ndarray) -> np.ndarray:
    """Return the brightness that each cell would have without ink."""
    odd_window = max(PAPER_WINDOW, min(mean.shape) // WINDOWS_PER_PAGE) | 1
    paper = cv2.morphologyEx(mean, cv2.MORPH_CLOSE, _square(odd_window))
    # The darker neighbour wins, so that the rim of the bed or of a stain is not taken for ink.
    return cv2.erode(paper, _square(3))


def _edge_contrast(contrast: np.ndarray, grain: float, threshold: float) -> np.ndarray:
    """Return the contrast, in each cell, at which paper ends and ink begins."""
    required = max(GRAIN_FACTOR * grain, 255 * MIN_CONTRAST * EDGE_LEVEL)
    required /= CONTRAST_ADJUSTMENT**threshold
    required *= DARKEST_INK_ADJUSTMENT ** max(-threshold, 0)
    local_peak = cv2.blur(cv2.dilate(contrast, _square(3)), (3, 3))
    edge = cv2.convertScaleAbs(local_peak, alpha=EDGE_LEVEL / EDGE_ADJUSTMENT**threshold)
    return np.maximum(edge, int(min(required, MAX_REQUIRED_CONTRAST)))


def _square(side: int) -> np.ndarray:
    return np.ones((side, side), np.uint8)


def _quantile(cells: np.ndarray, share: float) -> int:
    """Estimate a quantile from the histogram of every third row and column."""
    cumulative = np.bincount(cells[::3, ::3].ravel()).cumsum()
    return int(np.searchsorted(cumulative, share * cumulative[-1]))


def _is_negative(darkest: np.ndarray, mean: np.ndarray, lightest: np.ndarray) -> bool:
    """Decide whether the strokes are lighter than the paper.

    Strokes are the minority, so they stray from the local median and the paper does not. They are
    also thin, which a slip of paper on the scanner bed is not, so broad areas are discounted.
    """
    window = _square(PAPER_WINDOW)
    broad_light = cv2.morphologyEx(cv2.dilate(lightest, _square(3)), cv2.MORPH_OPEN, window)
    broad_dark = cv2.morphologyEx(cv2.erode(darkest, _square(3)), cv2.MORPH_CLOSE, window)
    step = max(1, min(mean.shape) // POLARITY_SAMPLES)
    sampled = np.s_[::step, ::step]
    median = cv2.medianBlur(np.ascontiguousarray(mean[sampled]), POLARITY_WINDOW)
    light_strokes = cv2.subtract(lightest[sampled], np.maximum(median, broad_light[sampled]))
    dark_strokes = cv2.subtract(np.minimum(median, broad_dark[sampled]), darkest[sampled])
    return cv2.norm(light_strokes) > cv2.norm(dark_strokes)


@kernel
def _summarise_cells(
    grey: np.ndarray, darkest: np.ndarray, mean: np.ndarray, lightest: np.ndarray
) -> None:
    """Fill in the minimum, mean and maximum of each cell.

    It is written out for cells of 4 by 4 pixels, with one statistic to a loop, so that the loops
    are vectorised. Where the last cells overhang the page, its last row and column are repeated.
    """
    height, width = grey.shape
    rows, columns = darkest.shape
    padded_width = columns * CELL
    low = np.empty(padded_width, np.uint8)
    high = np.empty(padded_width, np.uint8)
    total = np.empty(padded_width, np.uint16)
    for row in range(rows):
        # Reduce four rows of pixels to one.
        y = row * CELL
        line0 = grey[y]
        line1 = grey[min(y + 1, height - 1)]
        line2 = grey[min(y + 2, height - 1)]
        line3 = grey[min(y + 3, height - 1)]
        for x in range(width):
            low[x] = min(min(line0[x], line1[x]), min(line2[x], line3[x]))
        for x in range(width):
            high[x] = max(max(line0[x], line1[x]), max(line2[x], line3[x]))
        for x in range(width):
            total[x] = line0[x] + line1[x] + line2[x] + line3[x]
        for x in range(width, padded_width):
            low[x], high[x], total[x] = low[x - 1], high[x - 1], total[x - 1]

        # Reduce four columns of that row to one.
        row_low, row_mean, row_high = darkest[row], mean[row], lightest[row]
        for column in range(len(row_low)):
            x = column * CELL
            row_low[column] = min(min(low[x], low[x + 1]), min(low[x + 2], low[x + 3]))
        for column in range(len(row_low)):
            x = column * CELL
            row_high[column] = max(max(high[x], high[x + 1]), max(high[x + 2], high[x + 3]))
        for column in range(len(row_low)):
            x = column * CELL
            cell_total = total[x] + total[x + 1] + total[x + 2] + total[x + 3]
            row_mean[column] = (cell_total + 8) >> 4  # divided by 16 pixels, and rounded


@kernel
def _apply_threshold(grey: np.ndarray, level: np.ndarray, mask: np.ndarray) -> None:
    """Set `mask` where a pixel is darker than the level of its cell, except on the border."""
    height, width = grey.shape
    pixel_levels = np.empty(level.shape[1] * CELL, np.uint8)
    for y in range(1, height - 1):
        if y == 1 or y % CELL == 0:
            cell_levels = level[y // CELL]
            for column in range(len(cell_levels)):
                for x in range(CELL):
                    pixel_levels[column * CELL + x] = cell_levels[column]
        grey_row, mask_row = grey[y], mask[y]
        for x in range(width):
            mask_row[x] = grey_row[x] < pixel_levels[x]
        mask_row[0] = mask_row[width - 1] = 0
