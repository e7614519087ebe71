"""From a grey page to its handwriting: the stages of `rex.ink`, in order."""

from dataclasses import dataclass

import numpy as np

from rex.errors import NoHandwritingError
from rex.ink.contours import Contours, resample, trace
from rex.ink.layout import out_of_line
from rex.ink.lines import Lines, find_lines
from rex.ink.pieces import Pieces, find_pieces
from rex.ink.printed import find_print
from rex.ink.ruling import lift_ruling
from rex.ink.scale import Strokes, find_strokes
from rex.ink.skew import find_skew
from rex.ink.sorting import Kind, estimate_hand, sort_pieces
from rex.ink.threshold import find_marks

UNITS = 32  # to a size, in the frame that contours are measured in
STEP = 2.0  # units between the points of a contour
FEWEST_STROKES = 12  # about three letters
SMALLEST_SIZE = 4.0  # px. Below this there are no shapes left, only dust or texture.
RULE_PENS = 40  # pen widths, and
RULE_HEIGHTS = 8  # heights of a usual piece, that a rule is longer than
LINE_POINTS = 40_000  # are enough to find the lines of the fullest page


@dataclass(frozen=True)
class Ink:
    """The handwriting on one page. Every instrument reads this, and nothing else."""

    shape: tuple[int, ...]  # of the page: height, width
    pieces: Pieces  # every mark, handwriting or not
    kinds: np.ndarray  # a `Kind` for each piece
    ruling: np.ndarray  # (pixels, 2): y and x of the rules that were lifted off
    skew: float  # radians, anticlockwise
    size: float  # px
    strokes: Strokes
    contours: Contours  # of the handwriting, level, at UNITS to a size, STEP apart
    lines: Lines

    @property
    def writing(self) -> np.ndarray:
        return self.kinds == Kind.WRITING

    @property
    def levelling(self) -> np.ndarray:
        """The matrix from pixels to sizes along and across the lines."""
        return _levelling(self.skew, self.size)

    def in_pixels(self, points: np.ndarray) -> np.ndarray:
        """Points of the contours, back on the page."""
        return points @ np.linalg.inv(self.levelling * UNITS).T

    def picture(self) -> np.ndarray:
        """The page with each pixel's `Kind`, and 0 on paper."""
        image = np.zeros(self.shape, np.uint8)
        image[self.ruling[:, 0], self.ruling[:, 1]] = Kind.RULING
        self.pieces.paint(self.kinds, image)
        return image


def find_ink(grey: np.ndarray, allowed: np.ndarray | None = None, threshold: float = 0) -> Ink:
    """Find the handwriting on a (height, width) uint8 page, or raise `NoHandwritingError`."""
    marks = find_marks(grey, threshold)
    if allowed is not None:
        np.multiply(marks.mask, allowed, out=marks.mask)
    pieces = find_pieces(marks)
    hand = estimate_hand(marks, pieces)
    shortest = max(RULE_PENS * hand.pen, RULE_HEIGHTS * hand.height)
    ruling = lift_ruling(marks.mask, 2 * hand.pen + 2, min(shortest, 0.6 * max(grey.shape)))
    if len(ruling):
        pieces = find_pieces(marks)
        hand = estimate_hand(marks, pieces)
    kinds = sort_pieces(marks, pieces, hand)
    writing = kinds == Kind.WRITING
    contours = trace(marks, pieces, writing)
    points, piece, weight = _along_strokes(pieces, writing, hand.pen)
    rough_size = 0.6 * hand.height
    skew = find_skew(points[0], points[1], rough_size)
    strokes = find_strokes(contours, skew, hand.pen, rough_size)
    size = _size(strokes)

    x, y = _levelling(skew, size) @ points
    lines = find_lines(x, y, weight / size)
    kinds[writing & out_of_line(lines, x, y, piece, len(pieces))] = Kind.PICTURE
    printed = find_print(pieces, contours.of(kinds == Kind.WRITING), skew)
    kinds[printed] = Kind.PRINT
    writing = kinds == Kind.WRITING

    contours = contours.of(writing)
    if printed.any() and writing[strokes.piece].sum() < FEWEST_STROKES:
        raise NoHandwritingError("it has printed text, but no handwriting")
    size = _size(strokes.of(writing))
    points = points[:, writing[piece]]
    if printed.any():
        skew = find_skew(points[0], points[1], size)
    pen = float(pieces.area[writing].sum() / pieces.length[writing].sum())
    strokes = find_strokes(contours, skew, pen, size)
    size = _size(strokes)
    levelling = _levelling(skew, size)
    x, y = levelling @ points
    return Ink(
        shape=grey.shape,
        pieces=pieces,
        kinds=kinds,
        ruling=ruling,
        skew=skew,
        size=size,
        strokes=strokes,
        contours=resample(contours, levelling * UNITS, STEP),
        lines=find_lines(x, y, weight / size),
    )


def _levelling(skew: float, size: float) -> np.ndarray:
    sine, cosine = np.sin(skew), np.cos(skew)
    return np.array([[cosine, -sine], [sine, cosine]], np.float32) / np.float32(size)


def _size(strokes: Strokes) -> float:
    if len(strokes.height) < FEWEST_STROKES:
        raise NoHandwritingError("it has too little handwriting to measure")
    if (size := strokes.size()) < SMALLEST_SIZE:
        raise NoHandwritingError("its marks are too small to measure; scan it at 200 dpi or more")
    return size


def _along_strokes(
    pieces: Pieces, chosen: np.ndarray, pen: float
) -> tuple[np.ndarray, np.ndarray, int]:
    """Middles of runs as (2, n) x and y, their pieces, and how many runs each stands for."""
    picked = np.flatnonzero(chosen[pieces.runs[:, 3]])
    if len(picked) < FEWEST_STROKES * pen:
        raise NoHandwritingError("it has too little handwriting to measure")
    weight = len(picked) // LINE_POINTS + 1
    y, first, end, piece = pieces.runs.take(picked[::weight], axis=0).T
    return np.array([(first + end) / 2, y + 0.5], np.float32), piece, weight
