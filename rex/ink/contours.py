"""The edge of the ink as closed curves, placed between pixels by their grey values."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from rex.ink.pieces import Pieces
from rex.ink.threshold import CELL, Marks
from rex.kernel import kernel


@dataclass(frozen=True)
class Contours:
    """Closed curves laid end to end. Walking one, with y down, the ink is on the left."""

    points: np.ndarray  # (points, 2) float32: x, y
    spans: np.ndarray  # (curves, 3) int32: first point, end point, piece

    def of(self, chosen: np.ndarray) -> Contours:
        """Only the curves of the chosen pieces. The points are shared, not copied."""
        return Contours(self.points, self.spans[chosen[self.spans[:, 2]]])

    def packed(self) -> Contours:
        """With only the points that its curves use."""
        lengths = self.spans[:, 1] - self.spans[:, 0]
        ends = np.cumsum(lengths)
        at = np.arange(lengths.sum()) + np.repeat(self.spans[:, 1] - ends, lengths)
        return Contours(
            self.points[at], np.c_[ends - lengths, ends, self.spans[:, 2]].astype(np.int32)
        )

    @cached_property
    def extents(self) -> np.ndarray:
        """(2, curves): the area that each encloses, negative for a hole, and its length."""
        extents = np.empty((2, len(self.spans)))
        _extents(self.points, self.spans, extents)
        return extents

    @property
    def pen(self) -> float:
        """The mean width of the strokes: their area over half their outline."""
        area, length = self.extents.sum(axis=1)
        return float(2 * area / length)


def trace(marks: Marks, pieces: Pieces, chosen: np.ndarray) -> Contours:
    """Outer edges and holes of the chosen pieces, in pixels from the corner of the image."""
    cracks = 2 * int((pieces.crossings + pieces.area - pieces.tiles)[chosen].sum())
    points = np.empty((cracks, 2), np.float32)
    spans = np.empty((int(pieces.crossings[chosen].sum()), 3), np.int32)
    count = _trace(marks.mask.copy(), marks.grey, marks.level, pieces.runs, chosen, points, spans)
    return Contours(points, spans[:count].copy())


def resample(contours: Contours, transform: np.ndarray, step: float) -> Contours:
    """Map by a 2 x 2 matrix, and space the points evenly, about `step` apart in the new units.

    Even spacing is half the cure for the raster's bias: a diagonal has fewer pixels per length
    than a horizontal. Smoothing by one step, which removes the staircase, is the other half.
    """
    scale = np.linalg.norm(transform, 2)
    traced = contours.spans[:, 1] - contours.spans[:, 0]
    # Traced points are at most 1.5 px apart, so this is room enough.
    room = int(1.5 * traced.sum() * scale / step) + 4 * len(traced)
    points, spans = np.empty((room, 2), np.float32), contours.spans.copy()
    scratch = np.empty((int(traced.max(initial=0)) + 1, 3), np.float32)
    count = _resample(contours.points, spans, transform.astype(np.float32), step, scratch, points)
    return Contours(points[:count], spans)


@kernel
def _trace(
    mask: np.ndarray,
    grey: np.ndarray,
    level: np.ndarray,
    runs: np.ndarray,
    chosen: np.ndarray,
    points: np.ndarray,
    spans: np.ndarray,
) -> int:
    """Walk the cracks between ink and paper. A pixel whose left crack is walked is marked 3."""
    curves = count = 0
    for run in range(len(runs)):
        start_y, start_x, piece = np.int64(runs[run, 0]), np.int64(runs[run, 1]), runs[run, 3]
        if not chosen[piece] or mask[start_y, start_x] == 3:
            continue
        spans[curves, 0], spans[curves, 2] = count, piece
        x, y, out_x, out_y = start_x, start_y, -1, 0
        while True:
            row, column = np.uint64(y), np.uint64(x)
            mask[row, column] |= 2 * (out_x < 0)
            inside = np.float32(grey[row, column])
            outside = np.float32(grey[np.uint64(y + out_y), np.uint64(x + out_x)])
            edge = np.float32(level[row // np.uint64(CELL), column // np.uint64(CELL)])
            # Where a rule was lifted, the outside is dark too, and the edge stays on the crack.
            part = (edge - inside) / (outside - inside) if outside >= edge else np.float32(0.5)
            points[np.uint64(count), 0] = np.float32(x + 0.5) + part * np.float32(out_x)
            points[np.uint64(count), 1] = np.float32(y + 0.5) + part * np.float32(out_y)
            count += 1
            ahead_x, ahead_y = out_y, -out_x
            if mask[np.uint64(y + ahead_y + out_y), np.uint64(x + ahead_x + out_x)]:
                x, y = x + ahead_x + out_x, y + ahead_y + out_y
                out_x, out_y = -ahead_x, -ahead_y
            elif mask[np.uint64(y + ahead_y), np.uint64(x + ahead_x)]:
                x, y = x + ahead_x, y + ahead_y
            else:
                out_x, out_y = ahead_x, ahead_y
            if x == start_x and y == start_y and out_x < 0:
                break
        spans[curves, 1] = count
        curves += 1
    return curves


@kernel
def _resample(
    source: np.ndarray,
    spans: np.ndarray,
    transform: np.ndarray,
    step: float,
    scratch: np.ndarray,
    target: np.ndarray,
) -> int:
    """Rewrites `spans` to point into `target`."""
    quarter, count = np.float32(0.25), 0
    xx, xy, yx, yy = transform[0, 0], transform[0, 1], transform[1, 0], transform[1, 1]
    for curve in range(len(spans)):
        traced = source[spans[curve, 0] : spans[curve, 1]]
        last = len(traced) - 1
        for at in range(last + 1):
            x, y = traced[at, 0], traced[at, 1]
            scratch[at, 0], scratch[at, 1] = xx * x + xy * y, yx * x + yy * y
        scratch[last + 1, 0], scratch[last + 1, 1] = scratch[0, 0], scratch[0, 1]
        length = 0.0
        for at in range(last + 1):
            dx, dy = scratch[at + 1, 0] - scratch[at, 0], scratch[at + 1, 1] - scratch[at, 1]
            scratch[at, 2] = np.sqrt(dx * dx + dy * dy)
            length += scratch[at, 2]
        wanted = max(3, int(length / step + 0.5))
        even = target[count : count + wanted]
        pace, walked, at = length / wanted, 0.0, 0
        for point in range(wanted):
            while at < last and walked + scratch[np.uint64(at), 2] <= point * pace:
                walked += scratch[np.uint64(at), 2]
                at += 1
            here, there = np.uint64(at), np.uint64(at + 1)
            part = np.float32(point * pace - walked) / (scratch[here, 2] + np.float32(1e-6))
            even[point, 0] = scratch[here, 0] + part * (scratch[there, 0] - scratch[here, 0])
            even[point, 1] = scratch[here, 1] + part * (scratch[there, 1] - scratch[here, 1])
        for axis in range(2):
            first, before = even[0, axis], even[wanted - 1, axis]
            for point in range(wanted):
                own = even[point, axis]
                following = even[point + 1, axis] if point < wanted - 1 else first
                even[point, axis], before = quarter * (before + own + own + following), own
        spans[curve, 0], spans[curve, 1] = count, count + wanted
        count += wanted
    return count


@kernel
def _extents(points: np.ndarray, spans: np.ndarray, extents: np.ndarray) -> None:
    for curve in range(len(spans)):
        own = points[spans[curve, 0] : spans[curve, 1]]
        area = length = 0.0
        for at in range(len(own)):
            dx, dy = own[at, 0] - own[at - 1, 0], own[at, 1] - own[at - 1, 1]
            area += dx * (own[at, 1] + own[at - 1, 1] - 2 * own[0, 1]) / 2
            length += np.sqrt(dx * dx + dy * dy)
        extents[0, curve], extents[1, curve] = area, length
