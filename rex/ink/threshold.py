"""Tell ink from paper, under any lighting and on either side of a negative."""

from dataclasses import dataclass

import cv2
import numpy as np

from rex.kernel import kernel

CELL = 4  # px. Paper and ink levels change slowly, so they are kept on a grid this coarse.
PAPER_WINDOW = 11  # cells. Anything dark and wider than this is a stain or the scanner bed.
EDGE_LEVEL = 0.42  # of a stroke's own contrast. Just under half keeps hairlines joined.
LEAST_CONTRAST = 0.06  # of the paper's brightness. Fainter marks are not visible as writing.
GRAIN_FACTOR = 2.5  # An edge stands this many times above the grain of the paper.
STRICTEST = 8  # times the usual least contrast, further, when only the darkest ink is wanted
DARKEST_PAPER = 0.3  # of the page's bright paper. Below that is the bed, where noise is large.


@dataclass(frozen=True)
class Marks:
    """Everything darker than its paper, handwriting or not."""

    grey: np.ndarray  # (height, width) uint8, with the ink dark
    mask: np.ndarray  # (height, width) uint8, 1 on a mark; the outermost pixels are always 0
    level: np.ndarray  # per cell, uint8: pixels darker than this are marks
    contrast: np.ndarray  # per cell, uint8: its darkest pixel, from 0 (paper) to 255 (black)
    paper: np.ndarray  # per cell, uint8: the brightness of the paper
    grain: float  # the contrast that bare paper reaches


def find_marks(grey: np.ndarray, threshold: float = 0) -> Marks:
    """Threshold a grey page between its local paper and its local ink, or nearer to either."""
    shape = (-(-grey.shape[0] // CELL), -(-grey.shape[1] // CELL))
    darkest, mean, lightest = (np.empty(shape, np.uint8) for _ in range(3))
    _summarise_cells(grey, darkest, mean, lightest)
    if _is_negative(darkest, mean, lightest):
        grey, darkest, mean = ~grey, ~lightest, ~mean

    window = max(PAPER_WINDOW, min(shape) // 60) | 1
    paper = cv2.morphologyEx(mean, cv2.MORPH_CLOSE, _square(window))
    # The darker neighbour wins, so that the rim of the bed or of a stain is not taken for ink.
    paper = cv2.erode(paper, _square(3))
    floor = DARKEST_PAPER * _quantile(paper, 0.9)
    contrast = cv2.divide(cv2.subtract(paper, darkest), np.maximum(paper, int(floor)), scale=255)

    grain = _quantile(contrast, 0.4)
    least = max(GRAIN_FACTOR * grain, 255 * LEAST_CONTRAST * EDGE_LEVEL) / 2**threshold
    least *= STRICTEST ** max(-threshold, 0)
    peak = cv2.blur(cv2.dilate(contrast, _square(3)), (3, 3))
    edge = np.maximum(
        cv2.convertScaleAbs(peak, alpha=EDGE_LEVEL / 1.7**threshold), int(min(least, 128))
    )
    level = cv2.subtract(paper, cv2.multiply(np.maximum(paper, int(floor)), edge, scale=1 / 255))

    mask = np.zeros(grey.shape, np.uint8)
    _threshold(grey, level, mask)
    return Marks(grey, mask, level, contrast, paper, grain)


def _square(side: int) -> np.ndarray:
    return np.ones((side, side), np.uint8)


def _quantile(cells: np.ndarray, share: float) -> int:
    counts = np.bincount(cells[::3, ::3].ravel()).cumsum()
    return int(np.searchsorted(counts, share * counts[-1]))


def _is_negative(darkest: np.ndarray, mean: np.ndarray, lightest: np.ndarray) -> bool:
    """Strokes are the minority: they stray from the local median, and the paper does not."""
    step, window = max(1, min(mean.shape) // 80), _square(PAPER_WINDOW)
    # They are thin too, which a slip of paper on the scanner bed is not.
    broad_light = cv2.morphologyEx(cv2.dilate(lightest, _square(3)), cv2.MORPH_OPEN, window)
    broad_dark = cv2.morphologyEx(cv2.erode(darkest, _square(3)), cv2.MORPH_CLOSE, window)
    darkest, mean, lightest, broad_light, broad_dark = (
        cells[::step, ::step] for cells in (darkest, mean, lightest, broad_light, broad_dark)
    )
    usual = cv2.medianBlur(np.ascontiguousarray(mean), 15)
    light = cv2.subtract(lightest, np.maximum(usual, broad_light))
    return cv2.norm(light) > cv2.norm(cv2.subtract(np.minimum(usual, broad_dark), darkest))


@kernel
def _summarise_cells(
    grey: np.ndarray, darkest: np.ndarray, mean: np.ndarray, lightest: np.ndarray
) -> None:
    height, width = grey.shape
    padded = darkest.shape[1] * CELL
    low, high = np.empty(padded, np.uint8), np.empty(padded, np.uint8)
    total = np.empty(padded, np.uint16)
    for row in range(darkest.shape[0]):
        y = row * CELL
        a, b = grey[y], grey[min(y + 1, height - 1)]
        c, d = grey[min(y + 2, height - 1)], grey[min(y + 3, height - 1)]
        for x in range(width):
            low[x] = min(min(a[x], b[x]), min(c[x], d[x]))
        for x in range(width):
            high[x] = max(max(a[x], b[x]), max(c[x], d[x]))
        for x in range(width):
            total[x] = a[x] + b[x] + c[x] + d[x]
        for x in range(width, padded):
            low[x], high[x], total[x] = low[x - 1], high[x - 1], total[x - 1]
        row_low, row_mean, row_high = darkest[row], mean[row], lightest[row]
        for cell in range(len(row_low)):
            x = cell * CELL
            row_low[cell] = min(min(low[x], low[x + 1]), min(low[x + 2], low[x + 3]))
        for cell in range(len(row_low)):
            x = cell * CELL
            row_high[cell] = max(max(high[x], high[x + 1]), max(high[x + 2], high[x + 3]))
        for cell in range(len(row_low)):
            x = cell * CELL
            row_mean[cell] = (total[x] + total[x + 1] + total[x + 2] + total[x + 3] + 8) >> 4


@kernel
def _threshold(grey: np.ndarray, level: np.ndarray, mask: np.ndarray) -> None:
    height, width = grey.shape
    levels = np.empty(level.shape[1] * CELL, np.uint8)
    for y in range(1, height - 1):
        if y == 1 or y % CELL == 0:
            cells = level[y // CELL]
            for cell in range(len(cells)):
                for x in range(CELL):
                    levels[cell * CELL + x] = cells[cell]
        source, target = grey[y], mask[y]
        for x in range(width):
            target[x] = source[x] < levels[x]
        target[0] = target[width - 1] = 0
