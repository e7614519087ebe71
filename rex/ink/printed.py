"""Find printed and typed text. Its letters stand on an exact baseline, and recur as exact twins.

The steadiest scribe manages one or the other now and then, but not both along a whole line.
"""

import numpy as np

from rex.ink.components import Components
from rex.ink.contours import SPAN_LABEL, SPAN_START, SPAN_STOP, Contours
from rex.kernel import kernel

MIN_LETTER_HEIGHT = 7  # px. Below that, all letters of one kind are twins in any hand.

# Letters are linked into rows. A letter is aligned if it ends as low as its left neighbour.
MAX_GAP = 1.6  # letter heights that a row may skip
MIN_OVERLAP = 0.4  # of the taller letter's height, which neighbours in a row share
BASELINE_TOLERANCE = 0.035  # letter heights, plus
BASELINE_TOLERANCE_PIXELS = 0.35

# Twins may differ by this much in width and height, and by a third of it in their moments.
TWIN_TOLERANCE = 0.03  # letter heights, plus
TWIN_TOLERANCE_PIXELS = 0.2
MIN_TWIN_WIDTH = 0.4  # letter heights. Plain bars are twins in any hand.
MAX_TWIN_CANDIDATES = 400  # for each letter, so that the search stays linear

# A row that is judged by itself must pass all of these.
MIN_LETTERS = 10
MIN_ALIGNED_SHARE = 0.55  # Descenders and commas are the rest.
MIN_TWIN_SHARE = 0.5
MIN_SUM_OF_SHARES = 1.25  # plus what luck adds, which is 1 / sqrt(letters)
MIN_PRINTED_LETTERS = 2 * MIN_LETTERS  # in such rows, before a page is held to have print

# On a page that has print, headings and labels are too short to have many twins. They are accepted
# on less evidence, if most of the page is print or the hand is too uneven to be taken for print.
MIN_HEADING_LETTERS = 4
MIN_HEADING_ALIGNED_SHARE = 0.74
MAX_UNEVEN_ALIGNED_SHARE = 0.5

# The columns of the table of shapes, which is measured with the skew taken out. The centroid is
# relative to the top left corner, and the three second moments are expressed as lengths.
_LEFT, _TOP, _RIGHT, _BOTTOM, _CENTRE_X, _CENTRE_Y, _XX, _YY, _XY, _POINT_COUNT = range(10)
_SHAPE_FIELDS = 10


def find_print(components: Components, contours: Contours, skew: float) -> np.ndarray:
    """Find the components that belong to rows of print.

    Parameters
    ----------
    components : Components
    contours : Contours
        The traced contours, in pixels, of the components that are to be judged.
    skew : float
        The angle of the lines, in radians anticlockwise.

    Returns
    -------
    (n_components,) ndarray of bool
        It is false for a component without contours.
    """
    shapes = np.zeros((len(components), _SHAPE_FIELDS))
    _measure_shapes(contours.points, contours.spans, skew, shapes)
    is_print = np.zeros(len(components), bool)
    letters = shapes[_heights(shapes) >= MIN_LETTER_HEIGHT]
    if len(letters) < MIN_LETTERS:
        return is_print
    for row_of_letters in _printed_rows(letters):
        is_print |= _is_within_row(shapes, row_of_letters)
    return is_print & (shapes[:, _POINT_COUNT] > 0)


def _heights(shapes: np.ndarray) -> np.ndarray:
    return shapes[:, _BOTTOM] - shapes[:, _TOP]


def _printed_rows(letters: np.ndarray) -> list[np.ndarray]:
    """Return the shapes of the letters in each row of print."""
    row = np.arange(len(letters))
    is_aligned = np.zeros(len(letters), bool)
    _link_rows(letters, np.argsort(letters[:, _LEFT]), row, is_aligned)
    has_twin = np.zeros(len(letters), bool)
    _find_twins(letters, np.argsort(_heights(letters)), has_twin)

    # These arrays hold, for each letter, a figure of its whole row.
    row_length = np.bincount(row)[row]
    aligned_share = np.bincount(row, is_aligned)[row] / np.maximum(row_length - 1, 1)
    twin_share = np.bincount(row, has_twin)[row] / row_length
    is_likely = (aligned_share >= MIN_ALIGNED_SHARE) & (twin_share >= MIN_TWIN_SHARE)
    is_beyond_luck = aligned_share + twin_share >= MIN_SUM_OF_SHARES + row_length**-0.5
    is_print = is_likely & is_beyond_luck & (row_length >= MIN_LETTERS)
    if is_print.sum() < MIN_PRINTED_LETTERS:
        return []

    hand_is_uneven = is_aligned[~is_print].sum() <= MAX_UNEVEN_ALIGNED_SHARE * (~is_print).sum()
    if hand_is_uneven or is_print.mean() > 0.5:
        is_well_aligned = aligned_share >= MIN_HEADING_ALIGNED_SHARE
        is_print |= (row_length >= MIN_HEADING_LETTERS) & (is_likely | is_well_aligned)
    return [letters[row == number] for number in np.unique(row[is_print])]


def _is_within_row(shapes: np.ndarray, row_of_letters: np.ndarray) -> np.ndarray:
    """Find the shapes within half a letter of a row's bounding box, such as its dots and commas."""
    margin = np.median(_heights(row_of_letters)) / 2
    return (
        (shapes[:, _LEFT] >= row_of_letters[:, _LEFT].min() - margin)
        & (shapes[:, _TOP] >= row_of_letters[:, _TOP].min() - margin)
        & (shapes[:, _RIGHT] <= row_of_letters[:, _RIGHT].max() + margin)
        & (shapes[:, _BOTTOM] <= row_of_letters[:, _BOTTOM].max() + margin)
    )


@kernel
def _measure_shapes(points: np.ndarray, spans: np.ndarray, skew: float, shapes: np.ndarray) -> None:
    """Fill the table of shapes, which starts as zeros, from the points of each component."""
    sine, cosine = np.sin(skew), np.cos(skew)
    for curve in range(len(spans)):
        shape = shapes[spans[curve, SPAN_LABEL]]
        left, top, right, bottom = np.inf, np.inf, -np.inf, -np.inf
        if shape[_POINT_COUNT]:
            left, top, right, bottom = shape[_LEFT], shape[_TOP], shape[_RIGHT], shape[_BOTTOM]
        sum_x = sum_y = sum_xx = sum_yy = sum_xy = 0.0
        outline = points[spans[curve, SPAN_START] : spans[curve, SPAN_STOP]]
        for point in range(len(outline)):
            x = cosine * outline[point, 0] - sine * outline[point, 1]
            y = sine * outline[point, 0] + cosine * outline[point, 1]
            left, right = min(left, x), max(right, x)
            top, bottom = min(top, y), max(bottom, y)
            sum_x += x
            sum_y += y
            sum_xx += x * x
            sum_yy += y * y
            sum_xy += x * y
        shape[_LEFT], shape[_TOP], shape[_RIGHT], shape[_BOTTOM] = left, top, right, bottom
        shape[_CENTRE_X] += sum_x
        shape[_CENTRE_Y] += sum_y
        shape[_XX] += sum_xx
        shape[_YY] += sum_yy
        shape[_XY] += sum_xy
        shape[_POINT_COUNT] += len(outline)

    # Turn the sums into central moments.
    for label in range(len(shapes)):
        shape = shapes[label]
        count = shape[_POINT_COUNT]
        if count:
            mean_x, mean_y = shape[_CENTRE_X] / count, shape[_CENTRE_Y] / count
            shape[_CENTRE_X] = mean_x - shape[_LEFT]
            shape[_CENTRE_Y] = mean_y - shape[_TOP]
            shape[_XX] = np.sqrt(shape[_XX] / count - mean_x * mean_x)
            shape[_YY] = np.sqrt(shape[_YY] / count - mean_y * mean_y)
            shape[_XY] = (shape[_XY] / count - mean_x * mean_y) / shape[_YY]


@kernel
def _link_rows(
    letters: np.ndarray, by_left: np.ndarray, row: np.ndarray, is_aligned: np.ndarray
) -> None:
    """Pass each letter's row on to the next letter on its right that overlaps it in height."""
    for rank in range(len(by_left)):
        letter = by_left[rank]
        top, bottom = letters[letter, _TOP], letters[letter, _BOTTOM]
        max_left = letters[letter, _RIGHT] + MAX_GAP * (bottom - top)
        for later_rank in range(rank + 1, len(by_left)):
            neighbour = by_left[later_rank]
            if letters[neighbour, _LEFT] > max_left:
                break
            neighbour_top, neighbour_bottom = letters[neighbour, _TOP], letters[neighbour, _BOTTOM]
            overlap = min(bottom, neighbour_bottom) - max(top, neighbour_top)
            if overlap > MIN_OVERLAP * max(bottom - top, neighbour_bottom - neighbour_top):
                row[neighbour] = row[letter]
                tolerance = BASELINE_TOLERANCE * overlap + BASELINE_TOLERANCE_PIXELS
                is_aligned[neighbour] = abs(bottom - neighbour_bottom) <= tolerance
                break


@kernel
def _find_twins(letters: np.ndarray, by_height: np.ndarray, has_twin: np.ndarray) -> None:
    """Mark the letters that match another in height, width, centroid and second moments."""
    for rank in range(len(by_height)):
        letter = by_height[rank]
        height = letters[letter, _BOTTOM] - letters[letter, _TOP]
        width = letters[letter, _RIGHT] - letters[letter, _LEFT]
        if width < MIN_TWIN_WIDTH * height:
            continue
        tolerance = TWIN_TOLERANCE * height + TWIN_TOLERANCE_PIXELS
        for later_rank in range(rank + 1, min(rank + MAX_TWIN_CANDIDATES, len(by_height))):
            candidate = by_height[later_rank]
            if letters[candidate, _BOTTOM] - letters[candidate, _TOP] > height + tolerance:
                break
            # Differences are scaled so that a third of the tolerance applies to each of them.
            worst = abs(letters[candidate, _RIGHT] - letters[candidate, _LEFT] - width) / 3
            for field in range(_CENTRE_X, _CENTRE_Y + 1):
                worst = max(worst, abs(letters[letter, field] - letters[candidate, field]) / 2)
            for field in range(_XX, _XY + 1):
                worst = max(worst, abs(letters[letter, field] - letters[candidate, field]))
            if worst <= tolerance / 3:
                has_twin[letter] = has_twin[candidate] = True
