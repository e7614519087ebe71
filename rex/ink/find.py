"""From a grey page to its handwriting: the stages of `rex.ink`, in order."""

from dataclasses import dataclass

import numpy as np

from rex.errors import NoHandwritingError
from rex.ink.classification import InkEstimate, Kind, classify_components, estimate_ink
from rex.ink.components import RUN_LABEL, Components, find_components
from rex.ink.contours import Contours, resample, trace
from rex.ink.lines import Lines, find_lines
from rex.ink.printed import find_print
from rex.ink.ruling import lift_ruling
from rex.ink.scale import Strokes, find_strokes
from rex.ink.skew import find_skew
from rex.ink.text_regions import is_outside_text
from rex.ink.threshold import Marks, find_marks

# Contours are measured in a standard frame, where the lines are level and a size has so many units.
UNITS_PER_SIZE = 32
CONTOUR_STEP = 2.0  # units between the points of a contour
MIN_STROKES = 12  # about three letters
MIN_SIZE = 4.0  # px. Below this there are no shapes left, only dust or texture.
SIZE_PER_HEIGHT = 0.6  # a first guess at the size, from the height of a typical component
MIN_RULE_PENS = 40  # A rule is longer than this many pen widths,
MIN_RULE_HEIGHTS = 8  # and than this many heights of a typical component,
LONG_RULE_SHARE = 0.6  # or else longer than this share of the page's longer side.
MAX_LINE_POINTS = 40_000  # This many are enough to find the lines of the fullest page.


@dataclass(frozen=True)
class Ink:
    """The handwriting on one page. Every instrument reads this, and nothing else.

    Attributes
    ----------
    shape : tuple of int
        The height and width of the page, in pixels.
    components : Components
        Every mark on the page, whether it is handwriting or not.
    kinds : (n_components,) ndarray of uint8
        The `Kind` of each component.
    ruling : (n_pixels, 2) ndarray of int
        The y and x of the pixels of the rules that were lifted off.
    skew : float
        The angle of the lines, in radians anticlockwise.
    size : float
        The size of the writing, in pixels.
    strokes : Strokes
        The upstrokes and downstrokes of the handwriting, in pixels.
    contours : Contours
        The contours of the handwriting in the standard frame, with points `CONTOUR_STEP` apart.
    lines : Lines
        The lines of the handwriting, in sizes.
    """

    shape: tuple[int, ...]
    components: Components
    kinds: np.ndarray
    ruling: np.ndarray
    skew: float
    size: float
    strokes: Strokes
    contours: Contours
    lines: Lines

    @property
    def writing(self) -> np.ndarray:
        """Whether each component is handwriting."""
        return self.kinds == Kind.WRITING

    @property
    def pixels_to_sizes(self) -> np.ndarray:
        """The (2, 2) matrix that maps pixels to sizes along and across the lines."""
        return _pixels_to_sizes(self.skew, self.size)

    def in_pixels(self, points: np.ndarray) -> np.ndarray:
        """Map (n, 2) points from the standard frame of the contours back to pixels of the page."""
        return points @ np.linalg.inv(self.pixels_to_sizes * UNITS_PER_SIZE).T

    def picture(self) -> np.ndarray:
        """Draw a (height, width) uint8 image of each pixel's `Kind`, with 0 on paper."""
        image = np.zeros(self.shape, np.uint8)
        image[self.ruling[:, 0], self.ruling[:, 1]] = Kind.RULING
        self.components.paint(self.kinds, image)
        return image


def find_ink(grey: np.ndarray, allowed: np.ndarray | None = None, threshold: float = 0) -> Ink:
    """Separate the handwriting on a page from paper, ruling, pictures and print.

    Parameters
    ----------
    grey : (height, width) ndarray of uint8
        The page.
    allowed : (height, width) ndarray of uint8, optional
        1 where ink may be measured, and 0 elsewhere. By default the whole page is used.
    threshold : float
        From -1, which keeps only the darkest ink, to 1, which keeps the faintest too.

    Returns
    -------
    Ink

    Raises
    ------
    NoHandwritingError
        If the page is blank, has only print, or its writing is too scant or too small.
    """
    marks = find_marks(grey, threshold)
    if allowed is not None:
        np.multiply(marks.mask, allowed, out=marks.mask)
    components, estimate, ruling = _components_without_ruling(marks)
    kinds = classify_components(marks, components, estimate)

    # Measure all that looks like handwriting, in order to find its lines.
    is_writing = kinds == Kind.WRITING
    contours = trace(marks, components, is_writing)
    points, labels, runs_per_point = _sample_strokes(components, is_writing, estimate.pen)
    rough_size = SIZE_PER_HEIGHT * estimate.height
    skew = find_skew(points[0], points[1], rough_size)
    strokes = find_strokes(contours, skew, estimate.pen, rough_size)
    size = _measurable_size(strokes)
    x, y = _pixels_to_sizes(skew, size) @ points
    lines = find_lines(x, y, runs_per_point / size)

    # Set aside what lies outside those lines, and what is printed.
    kinds[is_writing & is_outside_text(lines, x, y, labels, len(components))] = Kind.PICTURE
    is_print = find_print(components, contours.of(kinds == Kind.WRITING), skew)
    kinds[is_print] = Kind.PRINT
    is_writing = kinds == Kind.WRITING
    contours = contours.of(is_writing)
    strokes = strokes.of(is_writing)
    points = points[:, is_writing[labels]]
    if is_print.any() and len(strokes.height) < MIN_STROKES:
        raise NoHandwritingError("it has printed text, but no handwriting")

    # Measure again, on the handwriting alone.
    size = _measurable_size(strokes)
    if is_print.any():
        skew = find_skew(points[0], points[1], size)
    pen = float(components.area[is_writing].sum() / components.length[is_writing].sum())
    strokes = find_strokes(contours, skew, pen, size)
    size = _measurable_size(strokes)
    pixels_to_sizes = _pixels_to_sizes(skew, size)
    x, y = pixels_to_sizes @ points
    return Ink(
        shape=grey.shape,
        components=components,
        kinds=kinds,
        ruling=ruling,
        skew=skew,
        size=size,
        strokes=strokes,
        contours=resample(contours, pixels_to_sizes * UNITS_PER_SIZE, CONTOUR_STEP),
        lines=find_lines(x, y, runs_per_point / size),
    )


def _components_without_ruling(marks: Marks) -> tuple[Components, InkEstimate, np.ndarray]:
    """Erase rules from the mask. Return what is left, its estimate, and the erased pixels."""
    components = find_components(marks)
    estimate = estimate_ink(marks, components)
    max_thickness = 2 * estimate.pen + 2
    min_length = max(MIN_RULE_PENS * estimate.pen, MIN_RULE_HEIGHTS * estimate.height)
    min_length = min(min_length, LONG_RULE_SHARE * max(marks.mask.shape))
    ruling = lift_ruling(marks.mask, max_thickness, min_length)
    if len(ruling):
        components = find_components(marks)
        estimate = estimate_ink(marks, components)
    return components, estimate, ruling


def _pixels_to_sizes(skew: float, size: float) -> np.ndarray:
    sine, cosine = np.sin(skew), np.cos(skew)
    return np.array([[cosine, -sine], [sine, cosine]], np.float32) / np.float32(size)


def _measurable_size(strokes: Strokes) -> float:
    """Return the size of the writing in pixels, or refuse strokes that are too few or too small."""
    if len(strokes.height) < MIN_STROKES:
        raise NoHandwritingError("it has too little handwriting to measure")
    size = strokes.size()
    if size < MIN_SIZE:
        raise NoHandwritingError("its marks are too small to measure; scan it at 200 dpi or more")
    return size


def _sample_strokes(
    components: Components, chosen: np.ndarray, pen: float
) -> tuple[np.ndarray, np.ndarray, int]:
    """Sample the middles of the runs of the chosen components.

    Returns their x and y in pixels as a (2, n) array, their labels, and the number of runs that
    each stands for.
    """
    runs = np.flatnonzero(chosen[components.runs[:, RUN_LABEL]])
    if len(runs) < MIN_STROKES * pen:
        raise NoHandwritingError("it has too little handwriting to measure")
    stride = len(runs) // MAX_LINE_POINTS + 1
    y, start, stop, labels = components.runs.take(runs[::stride], axis=0).T
    return np.array([(start + stop) / 2, y + 0.5], np.float32), labels, stride
