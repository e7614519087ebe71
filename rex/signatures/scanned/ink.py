"""Find the ink of one signature, without signing lines, boxes, print or dirt."""

from dataclasses import dataclass

import cv2
import numpy as np

from rex.errors import NoHandwritingError
from rex.ink.classification import MIN_RELATIVE_CONTRAST, InkEstimate, estimate_ink, is_visible
from rex.ink.components import Components, find_components
from rex.ink.contours import Contours, trace
from rex.ink.find import UNITS_PER_SIZE, find_ink
from rex.ink.printed import find_print
from rex.ink.ruling import lift_ruling
from rex.ink.text_regions import is_text_node
from rex.ink.threshold import Marks, find_marks

PAD = 4  # px of paper that are added around the image

# A signing line, or the side of a box.
MIN_RULE_SPAN = 0.8  # of the extent of all the ink
MIN_RULE_COLUMNS = 8  # px. A line cannot be fitted to fewer.
MAX_RULE_SLOPE = 0.06
MAX_RULE_WAVER = 0.45  # px, root mean square, from a straight line. Underlining by hand has more.
MIN_BAR_ELONGATION = 4  # length over width, of what a crop left of a box

# A caption, or a dotted line.
MIN_ROW_PIECES = 10  # small connected components that stand on one baseline, within a pixel
MAX_ROW_HEIGHT = 0.7  # of the tallest component

# Dirt. A component that is shorter than MAX_STRAY_SHARE counts only if it lies near the rest.
MAX_SPECK_SHARE = 0.002  # of the length of all strokes. Specks do not say where the rest lies.
MAX_STRAY_SHARE = 10 * MAX_SPECK_SHARE
NEAR_DEVIATIONS = 2.6  # standard deviations of the ink from its centre
MIN_STROKE_LENGTH = 12  # pen widths, in the whole signature

# A page of text passes all five of these.
MIN_TEXT_PIECES = 25
MAX_TEXT_PIECE_SHARE = 0.25  # of the ink, in its longest component
MIN_TEXT_LINES = 3
MIN_TEXT_LINE_LENGTH = 22  # letter sizes
MAX_TEXT_PEN = 0.45  # letter sizes. A dry stroke falls into rows of crumbs, which are thicker.


@dataclass(frozen=True)
class SignatureInk:
    """A scan, and those of its connected components that make up the signature."""

    grey: np.ndarray  # (height, width) uint8, with PAD around it
    pieces: Components
    kept: np.ndarray  # (pieces,): whether each is part of the signature
    contours: Contours  # of the kept pieces, in pixels

    def mask(self) -> np.ndarray:
        """Return a uint8 image of the shape of `grey`, which is 1 on the signature."""
        image = np.zeros(self.grey.shape, np.uint8)
        self.pieces.paint(self.kept, image)
        return image


def find_signature(grey: np.ndarray) -> SignatureInk:
    """Binarise a scan, and keep the connected components that belong to the signature.

    Parameters
    ----------
    grey : (height, width) ndarray of uint8

    Returns
    -------
    SignatureInk
        Its coordinates are shifted by `PAD`.

    Raises
    ------
    NoHandwritingError
        If the image is blank, has too little ink, or is a page of text.
    """
    # A tight crop cuts through strokes, and a margin of paper lets their contours close.
    paper = int(np.median(grey[::4, ::4]))
    marks = find_marks(np.pad(grey, PAD, constant_values=paper))
    pieces = find_components(marks)
    hand = estimate_ink(marks, pieces)
    if _erase_straight_lines(marks, hand):
        pieces = find_components(marks)
        hand = estimate_ink(marks, pieces)
    kept = is_visible(marks, pieces) & (
        pieces.peak_contrast >= MIN_RELATIVE_CONTRAST * hand.contrast
    )
    kept &= ~_bars_at_border(pieces, marks.mask.shape, hand)
    kept &= ~_in_printed_rows(pieces, kept)
    contours = trace(marks, pieces, kept)
    kept &= ~find_print(pieces, contours, 0.0)

    lengths = np.where(kept, pieces.length, 0)
    if lengths.sum() < MIN_STROKE_LENGTH * hand.pen:
        raise NoHandwritingError("it has too little ink to be a signature")
    kept &= ~_stray_specks(pieces, contours, lengths)
    fragmented = (
        kept.sum() > MIN_TEXT_PIECES and lengths.max() < MAX_TEXT_PIECE_SHARE * lengths.sum()
    )
    if fragmented and _has_lines_of_text(grey):
        raise NoHandwritingError("it looks like a page of text; crop it to the signature")
    return SignatureInk(marks.grey, pieces, kept, contours.of(kept))


def _stray_specks(pieces: Components, contours: Contours, lengths: np.ndarray) -> np.ndarray:
    """Mark the short pieces that lie far from the main strokes."""
    main = contours.of(lengths > MAX_SPECK_SHARE * lengths.sum())
    curves = [contours.points[first:end] for first, end, _ in main.spans]
    points = np.concatenate(curves) if curves else contours.points
    centres = np.c_[pieces.left + pieces.right, pieces.top + pieces.bottom] / 2
    offsets = np.abs(centres - points.mean(axis=0))
    near = (offsets < NEAR_DEVIATIONS * points.std(axis=0)).all(axis=1)
    long = lengths >= min(MAX_STRAY_SHARE * lengths.sum(), lengths.max())
    return ~(near | long)


def _has_lines_of_text(grey: np.ndarray) -> bool:
    try:
        ink = find_ink(grey)
    except NoHandwritingError:
        return False
    long_lines = np.bincount(ink.lines.line, is_text_node(ink.lines)) >= MIN_TEXT_LINE_LENGTH
    return bool(
        long_lines.sum() >= MIN_TEXT_LINES and ink.contours.pen < MAX_TEXT_PEN * UNITS_PER_SIZE
    )


def _erase_straight_lines(marks: Marks, hand: InkEstimate) -> bool:
    """Erase level and upright rules from the mask, and return whether there were any.

    What looks like a rule but wavers is a flourish, and stays.
    """
    erased = False
    for mask in (marks.mask, marks.mask.T):
        if not mask.any():
            break
        without_rules = np.array(mask, order="C")
        ink_extent = np.ptp(np.flatnonzero(mask.any(axis=0)))
        min_length = MIN_RULE_SPAN * max(ink_extent, 0.3 * max(mask.shape))
        y, x = lift_ruling(without_rules, 2 * hand.pen + 2, min_length, upright=False).T
        if not len(y):
            continue
        # Dilating along a rule joins its parts, which the crossing strokes have cut apart.
        joined = cv2.dilate(mask - without_rules, np.ones((3, 41), np.uint8))
        _, labels = cv2.connectedComponents(joined)
        rule_of_pixel = labels[y, x]
        for rule in np.unique(rule_of_pixel):
            on_rule = rule_of_pixel == rule
            if _is_level_and_straight(x[on_rule], y[on_rule]):
                mask[y[on_rule], x[on_rule]] = 0
                erased = True
    return erased


def _is_level_and_straight(x: np.ndarray, y: np.ndarray) -> bool:
    columns, column_of_pixel = np.unique(x, return_inverse=True)
    if len(columns) <= MIN_RULE_COLUMNS:
        return False
    middles = np.bincount(column_of_pixel, y) / np.bincount(column_of_pixel)
    slope, intercept = np.polyfit(columns, middles, 1)
    waver = np.std(middles - slope * columns - intercept)
    return bool(abs(slope) < MAX_RULE_SLOPE and waver < MAX_RULE_WAVER)


def _in_printed_rows(pieces: Components, kept: np.ndarray) -> np.ndarray:
    """Mark rows of small pieces on one baseline.

    A caption is too short to be known as print by its repeated letters, but no hand keeps so
    straight a line.
    """
    in_rows = np.zeros(len(pieces), bool)
    small = kept & (pieces.height < MAX_ROW_HEIGHT * pieces.height[kept].max(initial=0))
    while True:
        candidates = small & ~in_rows
        counts = np.bincount(pieces.bottom[candidates], minlength=2)
        baseline = int((counts[:-1] + counts[1:]).argmax())
        row = candidates & (pieces.bottom >= baseline) & (pieces.bottom <= baseline + 1)
        if row.sum() < MIN_ROW_PIECES:
            return in_rows
        # Dots, capitals and descenders belong to the row too.
        reach = np.median(pieces.height[row]) + 1
        in_band = (pieces.top >= baseline - 2 * reach) & (pieces.bottom <= baseline + reach)
        in_rows |= row | (small & in_band)


def _bars_at_border(pieces: Components, shape: tuple[int, ...], hand: InkEstimate) -> np.ndarray:
    """Mark thin bars along the edge, which are what a crop left of the box around a signature."""
    height, width = shape
    margin = 2 * PAD + 3 * hand.pen
    at_side = (pieces.right < margin) | (pieces.left > width - margin)
    at_top_or_bottom = (pieces.bottom < margin) | (pieces.top > height - margin)
    upright = pieces.height > MIN_BAR_ELONGATION * pieces.width
    level = pieces.width > MIN_BAR_ELONGATION * pieces.height
    return (at_side & upright) | (at_top_or_bottom & level)
