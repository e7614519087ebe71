"""Primitive shapes and freehand strokes, drawn in ink and then traced as a page would be."""

from collections.abc import Callable
from functools import cache, partial

import cv2
import numpy as np

from rex.errors import InputError, chosen
from rex.ink.components import find_components
from rex.ink.contours import Contours, resample, trace
from rex.ink.find import CONTOUR_STEP, UNITS_PER_SIZE
from rex.ink.threshold import find_marks
from rex.synthetic import Style, write

Polylines = list[np.ndarray]  # Each is a stroke of the pen: (n, 2) x and y, in sizes.

PEN = 4  # px, on a page that is drawn with one pixel to a unit
SUBPIXEL_BITS = 4  # of the coordinates that OpenCV draws
MARGIN = 1  # sizes of paper around a drawing
MIN_EXTENT, MAX_EXTENT = 0.2, 60  # sizes, along the longer side of a drawing
ROWS, COLUMNS = 4, 8  # of the copies of a shape
SPACING = 2.6  # sizes between those copies
ARC_POINTS = 90
LEAN = 30  # degrees, of the strokes that stand out among upright ones


def trace_strokes(strokes: Polylines) -> Contours:
    """Draw strokes with a pen on a blank page, and trace the ink.

    Parameters
    ----------
    strokes : list of (n, 2) ndarray
        The x and y of the points of each stroke, in sizes.

    Returns
    -------
    Contours
        In units, like the contours of a page.

    Raises
    ------
    InputError
        If the drawing is too small or too large.
    """
    all_points = np.concatenate(strokes)
    origin = all_points.min(axis=0)
    extent = np.ptp(all_points, axis=0)
    if not MIN_EXTENT < extent.max() <= MAX_EXTENT:
        raise InputError(
            f"Draw a little more. A drawing is at most {MAX_EXTENT} small letters wide."
        )
    scale = 2**SUBPIXEL_BITS * UNITS_PER_SIZE
    polylines = [np.rint(scale * (stroke - origin + MARGIN)).astype(np.int32) for stroke in strokes]
    width, height = (UNITS_PER_SIZE * (extent + 2 * MARGIN)).astype(int)
    page = np.full((height, width), 255, np.uint8)
    cv2.polylines(page, polylines, False, (0,), PEN, cv2.LINE_AA, SUBPIXEL_BITS)

    marks = find_marks(page)
    components = find_components(marks)
    if not len(components):
        raise InputError("Draw a little more.")
    contours = trace(marks, components, np.ones(len(components), bool))
    return resample(contours, np.eye(2), CONTOUR_STEP)


def _arc(start: float, end: float) -> np.ndarray:
    """Return an arc of the unit circle, between two angles in degrees anticlockwise."""
    angles = np.radians(np.linspace(start, end, ARC_POINTS))
    return np.c_[np.cos(angles), -np.sin(angles)]


def _straight(slant: float) -> np.ndarray:
    """Return a stroke two sizes long that leans `slant` degrees to the right."""
    return np.outer((-1, 1), (np.sin(np.radians(slant)), -np.cos(np.radians(slant))))


def _grid_of(shape: Callable[[int, int], np.ndarray]) -> Polylines:
    """Lay out copies of a shape, which may depend on its row and column."""
    return [
        shape(row, column) + SPACING * np.array([column, row])
        for row, column in np.ndindex(ROWS, COLUMNS)
    ]


def _writing() -> Polylines:
    return write(Style(slant=5, joined=False, width=1.15), columns=26, lines=3)


def _circle(row: int, column: int) -> np.ndarray:
    radius = 1 - 0.011 * (row * COLUMNS + column)  # Each is a little smaller than the last.
    return _arc(0, 360) * radius


def _upright(row: int, column: int) -> np.ndarray:
    return _straight(0)


def _zigzag(row: int, column: int) -> np.ndarray:
    return np.array([(-1, 1), (-0.5, -1), (0, 1), (0.5, -1)])


def _arch(row: int, column: int) -> np.ndarray:
    return _arc(0, 180) * (0.7, 1.6)


def _turning(row: int, column: int) -> np.ndarray:
    return _straight(180 * (row * COLUMNS + column) / (ROWS * COLUMNS))


def _leaning_in_one_row(row: int, column: int) -> np.ndarray:
    return _straight(LEAN if row == 1 else 0)


def _leaning_here_and_there(row: int, column: int) -> np.ndarray:
    return _straight(LEAN if (row + column) % ROWS == 0 else 0)


# By its name in the lab's address, each shape's label and the function that draws it.
SHAPES: dict[str, tuple[str, Callable[[], Polylines]]] = {
    "writing": ("Synthetic writing", _writing),
    "circles": ("Circles", partial(_grid_of, _circle)),
    "strokes": ("Upright strokes", partial(_grid_of, _upright)),
    "zigzags": ("Zigzags", partial(_grid_of, _zigzag)),
    "arches": ("Arches", partial(_grid_of, _arch)),
    "all-ways": ("Strokes in all directions", partial(_grid_of, _turning)),
    "one-line": ("One line leans", partial(_grid_of, _leaning_in_one_row)),
    "scattered": ("Every fourth stroke leans", partial(_grid_of, _leaning_here_and_there)),
}


@cache
def shape_named(name: str) -> Contours:
    """Return the contours of one of `SHAPES`, in units, or raise `InputError` for another name."""
    _, draw = chosen("shape", name, SHAPES)
    return trace_strokes(draw())
