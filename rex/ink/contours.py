"""The edge of the ink as closed curves, placed between pixels by their grey values."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from rex.ink.components import RUN_LABEL, RUN_START, RUN_Y, Components
from rex.ink.threshold import CELL, Marks
from rex.kernel import kernel

# The columns of `Contours.spans`.
SPAN_START, SPAN_STOP, SPAN_LABEL = range(3)
MAX_TRACED_SPACING = 1.5  # px between neighbouring points of a traced curve
MIN_CURVE_POINTS = 3  # after resampling, so that a curve still encloses an area
_VISITED = 3  # In the tracer's copy of the mask, an ink pixel whose left crack has been walked.


@dataclass(frozen=True)
class Contours:
    """Closed curves, stored end to end. With y down, the ink is on the left of each curve.

    Attributes
    ----------
    points : (n_points, 2) ndarray of float32
        The x and y of each point.
    spans : (n_curves, 3) ndarray of int32
        For each curve: the index of its first point, the index after its last point, and the
        label of its connected component. A component's outer edge comes before its holes.
    """

    points: np.ndarray
    spans: np.ndarray

    @property
    def labels(self) -> np.ndarray:
        """The label of each curve's component."""
        return self.spans[:, SPAN_LABEL]

    @property
    def point_counts(self) -> np.ndarray:
        """The number of points in each curve."""
        return self.spans[:, SPAN_STOP] - self.spans[:, SPAN_START]

    def of(self, chosen: np.ndarray) -> Contours:
        """Keep the curves of some components. The points are shared, not copied.

        Parameters
        ----------
        chosen : (n_components,) ndarray of bool
        """
        return Contours(self.points, self.spans[chosen[self.labels]])

    def packed(self) -> Contours:
        """Return a copy without the points that belong to none of the curves."""
        counts = self.point_counts
        stops = np.cumsum(counts)
        shifts = self.spans[:, SPAN_STOP] - stops
        used_points = np.arange(counts.sum()) + np.repeat(shifts, counts)
        spans = np.c_[stops - counts, stops, self.labels].astype(np.int32)
        return Contours(self.points[used_points], spans)

    @cached_property
    def extents(self) -> np.ndarray:
        """The area, negative for a hole, and the length of each curve, of shape (2, n_curves)."""
        extents = np.empty((2, len(self.spans)))
        _measure_curves(self.points, self.spans, extents)
        return extents

    @property
    def pen(self) -> float:
        """The mean width of the strokes, which is their area divided by half their outline."""
        area, length = self.extents.sum(axis=1)
        return float(2 * area / length)


def trace(marks: Marks, components: Components, chosen: np.ndarray) -> Contours:
    """Trace the outer edges and the holes of components, by crack following.

    A crack is the side of a pixel that lies between ink and paper. Each crack gives one point,
    which is placed where the interpolated grey value crosses the local threshold.

    Parameters
    ----------
    marks : Marks
    components : Components
        The components of `marks`.
    chosen : (n_components,) ndarray of bool
        The components to trace.

    Returns
    -------
    Contours
        In pixels from the top left corner of the image.
    """
    points = np.empty((int(components.crack_count[chosen].sum()), 2), np.float32)
    max_curves = int(components.run_count[chosen].sum())
    spans = np.empty((max_curves, 3), np.int32)
    curve_count = _follow_cracks(
        marks.mask.copy(), marks.grey, marks.level, components.runs, chosen, points, spans
    )
    return Contours(points, spans[:curve_count].copy())


def resample(contours: Contours, transform: np.ndarray, step: float) -> Contours:
    """Transform contours, space their points evenly, and smooth them.

    Both steps correct the bias of the raster. Even spacing is needed because a diagonal has fewer
    pixels per length than a horizontal, and smoothing over one step removes the staircase.

    Parameters
    ----------
    contours : Contours
        Neighbouring points must be at most `MAX_TRACED_SPACING` apart.
    transform : (2, 2) ndarray
        The linear map that is applied to each point.
    step : float
        The approximate distance between the new points, in the units after the transform.

    Returns
    -------
    Contours
    """
    max_stretch = np.linalg.norm(transform, 2)
    counts = contours.point_counts
    capacity = int(MAX_TRACED_SPACING * counts.sum() * max_stretch / step)
    capacity += (MIN_CURVE_POINTS + 1) * len(counts)
    points = np.empty((capacity, 2), np.float32)
    spans = contours.spans.copy()
    scratch = np.empty((int(counts.max(initial=0)) + 1, 3), np.float32)
    count = _resample(contours.points, spans, transform.astype(np.float32), step, scratch, points)
    return Contours(points[:count], spans)


@kernel
def _follow_cracks(
    mask: np.ndarray,
    grey: np.ndarray,
    level: np.ndarray,
    runs: np.ndarray,
    chosen: np.ndarray,
    points: np.ndarray,
    spans: np.ndarray,
) -> int:
    """Fill `points` and `spans`, mark visited pixels in `mask`, and return the number of curves."""
    curve_count = point_count = 0
    for run in range(len(runs)):
        start_x, start_y = np.int64(runs[run, RUN_START]), np.int64(runs[run, RUN_Y])
        label = runs[run, RUN_LABEL]
        if not chosen[label] or mask[start_y, start_x] == _VISITED:
            continue
        spans[curve_count, SPAN_START] = point_count
        spans[curve_count, SPAN_LABEL] = label
        # A crack is an ink pixel and the outward direction from it to the paper.
        x, y = start_x, start_y
        out_x, out_y = -1, 0
        while True:
            row, column = np.uint64(y), np.uint64(x)
            mask[row, column] |= _VISITED if out_x < 0 else 0
            inside = np.float32(grey[row, column])
            outside = np.float32(grey[np.uint64(y + out_y), np.uint64(x + out_x)])
            edge = np.float32(level[row // np.uint64(CELL), column // np.uint64(CELL)])
            # Where a rule was lifted, the outside is dark too, and the edge stays on the crack.
            offset = (edge - inside) / (outside - inside) if outside >= edge else np.float32(0.5)
            points[np.uint64(point_count), 0] = np.float32(x + 0.5) + offset * np.float32(out_x)
            points[np.uint64(point_count), 1] = np.float32(y + 0.5) + offset * np.float32(out_y)
            point_count += 1

            ahead_x, ahead_y = out_y, -out_x
            if mask[np.uint64(y + ahead_y + out_y), np.uint64(x + ahead_x + out_x)]:
                # The ink goes on diagonally, so turn away from it, onto that pixel.
                x, y = x + ahead_x + out_x, y + ahead_y + out_y
                out_x, out_y = -ahead_x, -ahead_y
            elif mask[np.uint64(y + ahead_y), np.uint64(x + ahead_x)]:
                x, y = x + ahead_x, y + ahead_y
            else:
                # The ink ends, so turn around the corner of this pixel.
                out_x, out_y = ahead_x, ahead_y
            if x == start_x and y == start_y and out_x < 0:
                break
        spans[curve_count, SPAN_STOP] = point_count
        curve_count += 1
    return curve_count


@kernel
def _resample(
    source: np.ndarray,
    spans: np.ndarray,
    transform: np.ndarray,
    step: float,
    scratch: np.ndarray,
    target: np.ndarray,
) -> int:
    """Fill `target`, rewrite `spans` to point into it, and return the number of points.

    Each row of `scratch` holds a transformed x and y, and the distance to the next point.
    """
    quarter = np.float32(0.25)
    xx, xy, yx, yy = transform[0, 0], transform[0, 1], transform[1, 0], transform[1, 1]
    total = 0
    for curve in range(len(spans)):
        traced = source[spans[curve, SPAN_START] : spans[curve, SPAN_STOP]]
        last = len(traced) - 1

        # Transform the curve, close it, and measure it.
        for point in range(last + 1):
            x, y = traced[point, 0], traced[point, 1]
            scratch[point, 0], scratch[point, 1] = xx * x + xy * y, yx * x + yy * y
        scratch[last + 1, 0], scratch[last + 1, 1] = scratch[0, 0], scratch[0, 1]
        length = 0.0
        for segment in range(last + 1):
            dx = scratch[segment + 1, 0] - scratch[segment, 0]
            dy = scratch[segment + 1, 1] - scratch[segment, 1]
            scratch[segment, 2] = np.sqrt(dx * dx + dy * dy)
            length += scratch[segment, 2]

        # Interpolate evenly spaced points.
        count = max(MIN_CURVE_POINTS, int(length / step + 0.5))
        even = target[total : total + count]
        spacing = length / count
        walked = 0.0
        segment = 0
        for point in range(count):
            while segment < last and walked + scratch[np.uint64(segment), 2] <= point * spacing:
                walked += scratch[np.uint64(segment), 2]
                segment += 1
            tail, head = np.uint64(segment), np.uint64(segment + 1)
            share = np.float32(point * spacing - walked) / (scratch[tail, 2] + np.float32(1e-6))
            even[point, 0] = scratch[tail, 0] + share * (scratch[head, 0] - scratch[tail, 0])
            even[point, 1] = scratch[tail, 1] + share * (scratch[head, 1] - scratch[tail, 1])

        # Smooth in place, with the weights 1, 2, 1.
        for axis in range(2):
            first = even[0, axis]
            previous = even[count - 1, axis]
            for point in range(count):
                current = even[point, axis]
                following = even[point + 1, axis] if point < count - 1 else first
                even[point, axis] = quarter * (previous + current + current + following)
                previous = current

        spans[curve, SPAN_START], spans[curve, SPAN_STOP] = total, total + count
        total += count
    return total


@kernel
def _measure_curves(points: np.ndarray, spans: np.ndarray, extents: np.ndarray) -> None:
    """Fill in each curve's signed area, by the trapezoid formula, and its length."""
    for curve in range(len(spans)):
        outline = points[spans[curve, SPAN_START] : spans[curve, SPAN_STOP]]
        area = length = 0.0
        for point in range(len(outline)):
            dx = outline[point, 0] - outline[point - 1, 0]
            dy = outline[point, 1] - outline[point - 1, 1]
            area += dx * (outline[point, 1] + outline[point - 1, 1] - 2 * outline[0, 1]) / 2
            length += np.sqrt(dx * dx + dy * dy)
        extents[0, curve] = area
        extents[1, curve] = length
