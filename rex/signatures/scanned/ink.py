"""The ink of one signature, without signing lines, boxes, print or dirt."""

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

PAD = 4  # px of paper around the image
RULE = 0.8  # of the extent of all ink that a signing line or a box spans
LEVEL = 0.06  # its slope at most
ROW = 10  # small pieces on one baseline, within a pixel: a caption, or a dotted line
STRAIGHT = 0.45  # px, root mean square, from a straight line. No underlining by hand is.
SPECK = 0.002  # of all the stroke. Smaller pieces count only if they lie near the rest.
NEAR = 2.6  # deviations of the ink from its centre
LEAST_LENGTH = 12  # pen widths of stroke
MANY_PIECES = 25  # With more it may be text, which is
TEXT_LINES, TEXT_LENGTH = 3, 22  # this many lines of this many sizes,
ONE_PIECE = 0.25  # with no piece that holds this much of the ink,
CRUMBS = 0.45  # and a pen finer than this many sizes. A dry stroke falls into rows of crumbs.


@dataclass(frozen=True)
class SignatureInk:
    grey: np.ndarray  # with PAD around it
    pieces: Components
    kept: np.ndarray  # whether each piece is part of the signature
    contours: Contours  # in pixels

    def mask(self) -> np.ndarray:
        image = np.zeros(self.grey.shape, np.uint8)
        self.pieces.paint(self.kept, image)
        return image


def find_signature(grey: np.ndarray) -> SignatureInk:
    """In a (height, width) uint8 image, or raise `NoHandwritingError`."""
    # A tight crop cuts through strokes, and a margin of paper lets them close.
    marks = find_marks(np.pad(grey, PAD, constant_values=int(np.median(grey[::4, ::4]))))
    pieces = find_components(marks)
    hand = estimate_ink(marks, pieces)
    if _lift_straight_lines(marks, hand):
        pieces = find_components(marks)
        hand = estimate_ink(marks, pieces)
    kept = is_visible(marks, pieces) & (
        pieces.peak_contrast >= MIN_RELATIVE_CONTRAST * hand.contrast
    )
    kept &= ~_at_border(pieces, marks.mask.shape, hand)
    kept &= ~_in_rows(pieces, kept)
    contours = trace(marks, pieces, kept)
    kept &= ~find_print(pieces, contours, 0.0)
    length = pieces.length * kept
    if length.sum() < LEAST_LENGTH * hand.pen:
        raise NoHandwritingError("it has too little ink to be a signature")
    main = contours.of(length > SPECK * length.sum())
    points = np.concatenate(
        [contours.points[first:end] for first, end, _ in main.spans] or [contours.points]
    )
    centres = np.c_[pieces.left + pieces.right, pieces.top + pieces.bottom] / 2
    near = (np.abs(centres - points.mean(axis=0)) < NEAR * points.std(axis=0)).all(axis=1)
    kept &= near | (length >= min(10 * SPECK * length.sum(), length.max()))
    if kept.sum() > MANY_PIECES and length.max() < ONE_PIECE * length.sum() and _is_text(grey):
        raise NoHandwritingError("it looks like a page of text; crop it to the signature")
    return SignatureInk(marks.grey, pieces, kept, contours.of(kept))


def _is_text(grey: np.ndarray) -> bool:
    try:
        ink = find_ink(grey)
    except NoHandwritingError:
        return False
    long = np.bincount(ink.lines.line, is_text_node(ink.lines)) >= TEXT_LENGTH
    return bool(long.sum() >= TEXT_LINES and ink.contours.pen < CRUMBS * UNITS_PER_SIZE)


def _lift_straight_lines(marks: Marks, hand: InkEstimate) -> bool:
    """What looks like a rule but wavers is a flourish, and is put back."""
    lifted = False
    for mask in (marks.mask, marks.mask.T):
        if not mask.any():
            break
        trial = np.array(mask, order="C")
        shortest = RULE * max(np.ptp(np.flatnonzero(mask.any(axis=0))), 0.3 * max(mask.shape))
        y, x = lift_ruling(trial, 2 * hand.pen + 2, shortest, upright=False).T
        if not len(y):
            continue
        _, labels = cv2.connectedComponents(cv2.dilate(mask - trial, np.ones((3, 41), np.uint8)))
        for line in (labels[y, x] == label for label in np.unique(labels[y, x])):
            columns, column = np.unique(x[line], return_inverse=True)
            middles = np.bincount(column, y[line]) / np.bincount(column)
            if len(columns) > 8:
                slope, start = np.polyfit(columns, middles, 1)
                if abs(slope) < LEVEL and np.std(middles - slope * columns - start) < STRAIGHT:
                    mask[y[line], x[line]], lifted = 0, True
    return lifted


def _in_rows(pieces: Components, kept: np.ndarray) -> np.ndarray:
    """A caption is too short to be known as print by its twins, but no hand keeps such a line."""
    found = np.zeros(len(pieces), bool)
    small = kept & (pieces.height < 0.7 * pieces.height[kept].max(initial=0))
    while (counts := np.bincount(pieces.bottom[small & ~found], minlength=2)).max() >= ROW / 2:
        foot = int((counts[:-1] + counts[1:]).argmax())
        row = small & ~found & (pieces.bottom >= foot) & (pieces.bottom <= foot + 1)
        if row.sum() < ROW:
            break
        reach = np.median(pieces.height[row]) + 1
        found |= row | (small & (pieces.top >= foot - 2 * reach) & (pieces.bottom <= foot + reach))
    return found


def _at_border(pieces: Components, shape: tuple[int, ...], hand: InkEstimate) -> np.ndarray:
    """Thin bars along the edge: what a crop left of the box around the signature."""
    edge = 2 * PAD + 3 * hand.pen
    upright = (pieces.right < edge) | (pieces.left > shape[1] - edge)
    level = (pieces.bottom < edge) | (pieces.top > shape[0] - edge)
    return (upright & (pieces.height > 4 * pieces.width)) | (
        level & (pieces.width > 4 * pieces.height)
    )
