"""Find printed and typed text: its letters stand on an exact baseline, and recur as exact twins.

The steadiest scribe manages one or the other now and then, but not both along a whole line.
"""

import numpy as np

from rex.ink.contours import Contours
from rex.ink.pieces import Pieces
from rex.kernel import kernel

SMALLEST_LETTER = 7  # px tall. Below that, all letters of one kind are twins in any hand.
WORD_GAP = 1.6  # letter heights that a row of letters may skip
LEVEL = 0.035  # letter heights, and
LEVEL_PX = 0.35  # px, by which the feet of two neighbours may differ
ALIKE = 0.03  # letter heights, and
ALIKE_PX = 0.2  # px, by which twins may differ in extent; their moments get a third of that
FEWEST_LETTERS = 10  # in a row that is judged by itself
LEAST_LEVEL = 0.55  # of a printed row's neighbours. Descenders and commas are the rest.
LEAST_TWINS = 0.5  # of a printed row's letters
SURE = 1.25  # for the two shares together, plus what luck adds: 1 / sqrt(letters)
LOOSE = 0.5  # share of level neighbours below which a hand cannot be taken for print


def find_print(pieces: Pieces, contours: Contours, skew: float) -> np.ndarray:
    """Which pieces are print, among those that have contours."""
    shapes = np.zeros((len(pieces), 10))
    _measure_shapes(contours.points, contours.spans, skew, shapes)
    letters = np.flatnonzero(shapes[:, 3] - shapes[:, 1] >= SMALLEST_LETTER)
    printed = np.zeros(len(pieces), bool)
    if len(letters) < FEWEST_LETTERS:
        return printed
    own = shapes[letters]
    row, level = np.arange(len(own)), np.zeros(len(own), bool)
    _link_rows(own, np.argsort(own[:, 0]), row, level)
    twin = np.zeros(len(own), bool)
    _find_twins(own, np.argsort(own[:, 3] - own[:, 1]), twin)

    count = np.bincount(row)[row]
    levels = np.bincount(row, level)[row] / np.maximum(count - 1, 1)
    twins = np.bincount(row, twin)[row] / count
    likely = (levels >= LEAST_LEVEL) & (twins >= LEAST_TWINS)
    sure = likely & (count >= FEWEST_LETTERS) & (levels + twins >= SURE + count**-0.5)
    if sure.sum() < 2 * FEWEST_LETTERS:
        return printed
    # On a page that has print, headings and labels are too short to have many twins.
    loose = level[~sure].sum() <= LOOSE * (~sure).sum() or sure.mean() > 0.5
    found = sure | (loose & (count >= 4) & (likely | (levels >= 0.74)))
    for number in np.unique(row[found]):
        boxes = own[row == number]
        margin = np.median(boxes[:, 3] - boxes[:, 1]) / 2
        inside = (shapes[:, :2] >= boxes[:, :2].min(axis=0) - margin).all(axis=1)
        printed |= inside & (shapes[:, 2:4] <= boxes[:, 2:4].max(axis=0) + margin).all(axis=1)
    return printed & (shapes[:, 9] > 0)


@kernel
def _measure_shapes(points: np.ndarray, spans: np.ndarray, skew: float, shapes: np.ndarray) -> None:
    """Left, top, right, foot; centre from the corner; three moments, as lengths; points."""
    sine, cosine = np.sin(skew), np.cos(skew)
    for curve in range(len(spans)):
        own = shapes[spans[curve, 2]]
        left, top, right, foot = np.inf, np.inf, -np.inf, -np.inf
        if own[9]:
            left, top, right, foot = own[0], own[1], own[2], own[3]
        sum_x = sum_y = xx = yy = xy = 0.0
        traced = points[spans[curve, 0] : spans[curve, 1]]
        for at in range(len(traced)):
            x = cosine * traced[at, 0] - sine * traced[at, 1]
            y = sine * traced[at, 0] + cosine * traced[at, 1]
            left, top, right, foot = min(left, x), min(top, y), max(right, x), max(foot, y)
            sum_x, sum_y, xx, yy, xy = sum_x + x, sum_y + y, xx + x * x, yy + y * y, xy + x * y
        own[0], own[1], own[2], own[3] = left, top, right, foot
        own[4], own[5], own[9] = own[4] + sum_x, own[5] + sum_y, own[9] + len(traced)
        own[6], own[7], own[8] = own[6] + xx, own[7] + yy, own[8] + xy
    for piece in range(len(shapes)):
        own = shapes[piece]
        if own[9]:
            x, y = own[4] / own[9], own[5] / own[9]
            own[4], own[5] = x - own[0], y - own[1]
            own[6], own[7] = np.sqrt(own[6] / own[9] - x * x), np.sqrt(own[7] / own[9] - y * y)
            own[8] = (own[8] / own[9] - x * y) / own[7]


@kernel
def _link_rows(shapes: np.ndarray, by_left: np.ndarray, row: np.ndarray, level: np.ndarray) -> None:
    """Join each letter to the next on its right that shares most of its height."""
    for at in range(len(by_left)):
        one = by_left[at]
        top, foot = shapes[one, 1], shapes[one, 3]
        furthest = shapes[one, 2] + WORD_GAP * (foot - top)
        for later in range(at + 1, len(by_left)):
            other = by_left[later]
            if shapes[other, 0] > furthest:
                break
            shared = min(foot, shapes[other, 3]) - max(top, shapes[other, 1])
            if shared > 0.4 * max(foot - top, shapes[other, 3] - shapes[other, 1]):
                row[other] = row[one]
                level[other] = abs(foot - shapes[other, 3]) <= LEVEL * shared + LEVEL_PX
                break


@kernel
def _find_twins(shapes: np.ndarray, by_height: np.ndarray, twin: np.ndarray) -> None:
    for at in range(len(by_height)):
        one = by_height[at]
        height, width = shapes[one, 3] - shapes[one, 1], shapes[one, 2] - shapes[one, 0]
        slack = ALIKE * height + ALIKE_PX
        # Plain bars are twins in any hand.
        if width < 0.4 * height:
            continue
        for later in range(at + 1, min(at + 400, len(by_height))):
            other = by_height[later]
            if shapes[other, 3] - shapes[other, 1] > height + slack:
                break
            apart = abs(shapes[other, 2] - shapes[other, 0] - width) / 3
            for moment in range(4, 9):
                differs = abs(shapes[one, moment] - shapes[other, moment])
                apart = max(apart, differs / 2 if moment < 6 else differs)
            if apart <= slack / 3:
                twin[one] = twin[other] = True
