"""Sort pieces of ink into handwriting and everything else, by their own look."""

from dataclasses import dataclass
from enum import IntEnum

import cv2
import numpy as np

from rex.errors import NoHandwritingError
from rex.ink.pieces import Pieces, weighted_quantile
from rex.ink.threshold import CELL, LEAST_CONTRAST, Marks

ABOVE_GRAIN = 3.6  # times the paper's grain that the darkest point of a stroke reaches
SMALLEST_AREA = 8  # px. Nothing smaller has a direction.
FAINT_ON_PAGE = 0.3  # of the contrast of the page's usual ink
FAINT_NEARBY = 0.55  # of the contrast of the ink around it: the other side showing through
NEARBY = 2.0  # heights of a usual piece
SPECK = 1.6  # pen widths, in both directions. A dot over an i is about this large.
BLOT = 2.8  # times as thick as the pen
SLIVER = 14  # times as long as it is wide: what is left of a rule, a fold or an edge
EDGE_REACH = 0.8  # heights of a usual piece, within which the paper under writing keeps
EDGE_STEP = 0.78  # of its brightness


class Kind(IntEnum):
    """What a mark was taken for. 0 is paper."""

    WRITING = 1
    RULING = 2
    FAINT = 3
    PICTURE = 4
    PRINT = 5


@dataclass(frozen=True)
class Hand:
    """A first estimate, from the pieces that are clearly ink."""

    contrast: float
    pen: float  # px
    height: float  # px, of a usual piece


def estimate_hand(marks: Marks, pieces: Pieces) -> Hand:
    seen = np.flatnonzero(visible(marks, pieces))
    if not len(seen):
        raise NoHandwritingError("it is blank")
    peak = pieces.peak[seen]
    # Capped, so that one frame or picture cannot outvote the words.
    weights = np.minimum(pieces.length[seen], max(marks.mask.shape) / 8) * peak
    contrast = weighted_quantile(peak, weights, 0.5)
    weights = weights * (peak >= FAINT_NEARBY * contrast)
    return Hand(
        contrast=contrast,
        pen=weighted_quantile(pieces.thickness[seen], weights, 0.5),
        height=weighted_quantile(pieces.height[seen], weights, 0.5),
    )


def sort_pieces(marks: Marks, pieces: Pieces, hand: Hand) -> np.ndarray:
    """A `Kind` for each piece."""
    kinds = np.full(len(pieces), Kind.WRITING, np.uint8)
    longer = np.maximum(pieces.width, pieces.height)
    shorter = np.minimum(pieces.width, pieces.height)
    kinds[(pieces.thickness > BLOT * hand.pen) & (pieces.thickness > hand.height / 4)] = (
        Kind.PICTURE
    )
    kinds[(longer > SLIVER * shorter) & (longer > 2.5 * hand.height)] = Kind.RULING
    kept = np.flatnonzero((kinds == Kind.WRITING) & visible(marks, pieces))
    kinds[kept[_at_edge(marks, pieces, kept, hand)]] = Kind.PICTURE
    speck = (longer < SPECK * hand.pen) | ~visible(marks, pieces)
    kinds[speck | (pieces.peak < FAINT_ON_PAGE * hand.contrast)] = Kind.FAINT
    kept = np.flatnonzero(kinds == Kind.WRITING)
    kinds[kept[pieces.peak[kept] < FAINT_NEARBY * _ink_nearby(pieces, kept, hand)]] = Kind.FAINT
    return kinds


def visible(marks: Marks, pieces: Pieces) -> np.ndarray:
    least = max(255 * LEAST_CONTRAST, min(ABOVE_GRAIN * marks.grain, 128))
    return (pieces.peak >= least) & (pieces.area >= SMALLEST_AREA)


def _at_edge(marks: Marks, pieces: Pieces, kept: np.ndarray, hand: Hand) -> np.ndarray:
    """Which kept pieces lie where the paper itself changes: the rim of a leaf, or a painting."""
    reach = int(EDGE_REACH * hand.height / CELL) + 2
    rows, columns = marks.paper.shape
    row = (pieces.top + pieces.bottom)[kept] // (2 * CELL)
    column = (pieces.left + pieces.right)[kept] // (2 * CELL)
    around = np.array(
        [
            marks.paper[(row + down).clip(0, rows - 1), (column + along).clip(0, columns - 1)]
            for down, along in ((0, 0), (-reach, 0), (reach, 0), (0, -reach), (0, reach))
        ]
    )
    return around.min(axis=0) < EDGE_STEP * around.max(axis=0)


def _ink_nearby(pieces: Pieces, kept: np.ndarray, hand: Hand) -> np.ndarray:
    """The contrast of the ink around each kept piece, where darker pieces count for more."""
    if not len(kept):
        return np.empty(0)
    side = 2 * max(hand.height, 8)
    row = ((pieces.top + pieces.bottom)[kept] / side).astype(np.int32)
    column = ((pieces.left + pieces.right)[kept] / side).astype(np.int32)
    shape = (row.max() + 1, column.max() + 1)
    cell, peak = row * shape[1] + column, pieces.peak[kept].astype(float)
    weights = np.minimum(pieces.length[kept], 6 * hand.height) * peak**2
    total, weight = (
        cv2.GaussianBlur(np.bincount(cell, own, np.prod(shape)).reshape(shape), (0, 0), NEARBY)
        for own in (weights * peak, weights)
    )
    return np.minimum(total.ravel()[cell] / weight.ravel()[cell], hand.contrast)
