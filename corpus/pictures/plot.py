"""Plots as SVG that stands alone, so that a page and a PDF show the same one."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from statistics import NormalDist

from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe

from corpus.pictures.svg import format_svg_points
from rex.descriptors import Descriptor

Points = Sequence[Sequence[float]]

# The layout, in the units of the SVG.
LEFT = 52  # of the area between the axes
TOP = 10
HEIGHT = 210
BOTTOM = TOP + HEIGHT
RIGHT_MARGIN = 14
LEGEND_TOP = BOTTOM + 42  # below the ticks and the label of the x axis
LEGEND_LINE_HEIGHT = 17

MAX_TICK_INTERVALS = 6  # along an axis with round ticks
MAX_LEGEND_LENGTH = 60  # characters
GRID_COLOUR = "#e6e0d2"
MARK_COLOUR = "#9a2f1c"
TEXT_COLOUR = "#4a4337"
# Each series has its dashes as well as its colour, so that colour is not the only signal.
COLOURS = ("#26211a", "#b5401f", "#0072b2", "#00795a", "#8a5a9e", "#8c6d00")
DASHES = ("none", "7 4", "2 3", "10 3 2 3", "4 2", "12 5")


@dataclass(frozen=True)
class Axis:
    """An axis from `low` to `high`, which is linear in `transform` of its values."""

    label: str
    low: float
    high: float
    ticks: Sequence[tuple[float, str]]  # each a value and its text
    transform: Callable[[float], float] = float

    @classmethod
    def over(cls, label: str, values: Iterable[float]) -> Axis:
        """Make a linear axis that spans the values, with ticks at round numbers."""
        values = list(values) or [0]
        low, high = min(values), max(values)
        if not high > low:
            low, high = low - 1, high + 1
        step = _round_step(high - low)
        multiples = range(math.ceil(low / step), math.floor(high / step) + 1)
        ticks = [multiple * step for multiple in multiples]
        return cls(label, low, high, [(tick, _format_tick(tick)) for tick in ticks])

    @classmethod
    def of_errors(cls, label: str) -> Axis:
        """Make an axis of a DET plot: error rates in per cent, spaced as normal deviates."""
        ticks = [(percent, f"{percent:g}") for percent in (0.1, 0.5, 2, 5, 20, 50)]
        return cls(label, 0.05, 60, ticks, lambda percent: NormalDist().inv_cdf(percent / 100))

    def fraction(self, value: float) -> float:
        """Return how far along the axis a value lies, from 0 to 1. Outliers lie at its ends."""
        clipped = min(max(value, self.low), self.high)
        start, end = self.transform(self.low), self.transform(self.high)
        return (self.transform(clipped) - start) / (end - start)


@dataclass(frozen=True)
class Series:
    """A curve or a scatter. Each point is x and y, and perhaps the two ends of a band."""

    name: str  # Without one, the series is left out of the legend.
    points: Points
    dots: bool = False
    joined: bool = True
    labels: Sequence[str] = ()  # one to a point


@dataclass(frozen=True)
class _Frame:
    """The area between the two axes."""

    x_axis: Axis
    y_axis: Axis
    right: int

    def locate(self, x: float, y: float) -> tuple[float, float]:
        """Convert a point of the data to the units of the SVG."""
        return self.locate_x(x), self.locate_y(y)

    def locate_x(self, x: float) -> float:
        return round(LEFT + (self.right - LEFT) * self.x_axis.fraction(x), 1)

    def locate_y(self, y: float) -> float:
        return round(BOTTOM - HEIGHT * self.y_axis.fraction(y), 1)


def plot(
    title: str,
    series: Sequence[Series],
    x: Axis | str,
    y: Axis | str,
    marks: Sequence[float] = (),
    width: int = 400,
) -> SafeString:
    """Draw the series as an SVG element. The title is for screen readers, and is not shown.

    An axis that is given as a label alone is fitted to the points. `marks` are values of x at
    which to draw upright lines.
    """
    points = [point for curve in series for point in curve.points]
    if isinstance(x, str):
        x = Axis.over(x, [point[0] for point in points])
    if isinstance(y, str):
        y = Axis.over(y, [value for point in points for value in point[1:]])
    frame = _Frame(x, y, right=width - RIGHT_MARGIN)

    elements = _draw_axes(frame)
    for mark in marks:
        elements.append(
            f'<path d="M{frame.locate_x(mark)} {TOP}V{BOTTOM}" '
            f'stroke="{MARK_COLOUR}" stroke-width="2"/>'
        )
    for number, curve in enumerate(series):
        elements += _draw_series(curve, number, frame)

    legend_lines = sum(1 for curve in series if curve.name)
    height = LEGEND_TOP + LEGEND_LINE_HEIGHT * legend_lines
    return mark_safe(
        f'<svg xmlns="http://www.w3.org/2000/svg" class="drawn" viewBox="0 0 {width} {height}" '
        f'role="img" aria-label="{escape(title)}" '
        'font-size="12" font-family="Noto Sans, sans-serif">'
        f"{''.join(elements)}</svg>"
    )


def descriptor_label(descriptor: Descriptor) -> str:
    """Return the label for an axis that shows a descriptor: its name and its unit."""
    return f"{descriptor.label}, {descriptor.unit.strip()}"


def _round_step(span: float) -> float:
    """Return the smallest step of 1, 2 or 5 times a power of ten that gives few enough ticks."""
    power: float = 10 ** math.floor(math.log10(span / MAX_TICK_INTERVALS))
    factor = next(factor for factor in (1, 2, 5, 10) if span / factor / power <= MAX_TICK_INTERVALS)
    return factor * power


def _format_tick(value: float) -> str:
    return f"{round(value, 10):g}".replace("-", "\N{MINUS SIGN}")


def _draw_axes(frame: _Frame) -> list[str]:
    """Draw the labels of both axes, and a grid line and a text for each tick."""
    x_label = _text((LEFT + frame.right) / 2, BOTTOM + 33, frame.x_axis.label, "middle")
    y_label = _text(-TOP - HEIGHT / 2, 13, frame.y_axis.label, "middle")
    elements = [x_label, f'<g transform="rotate(-90)">{y_label}</g>']
    for value, text in frame.x_axis.ticks:
        x = frame.locate_x(value)
        elements.append(f'<path d="M{x} {TOP}V{BOTTOM}" stroke="{GRID_COLOUR}"/>')
        elements.append(_text(x, BOTTOM + 15, text, "middle"))
    for value, text in frame.y_axis.ticks:
        y = frame.locate_y(value)
        elements.append(f'<path d="M{LEFT} {y}H{frame.right}" stroke="{GRID_COLOUR}"/>')
        elements.append(_text(LEFT - 5, y + 4, text, "end"))
    return elements


def _draw_series(series: Series, number: int, frame: _Frame) -> list[str]:
    """Draw a series, whose `number` from 0 chooses its style and its line of the legend."""
    colour = COLOURS[number % len(COLOURS)]
    dashes = DASHES[number % len(DASHES)]
    stroke = f'fill="none" stroke="{colour}" stroke-width="1.8" stroke-dasharray="{dashes}"'
    positions = [frame.locate(point[0], point[1]) for point in series.points]
    band = _band_outline(series.points, frame)

    elements = []
    if band:
        corners = format_svg_points(band)
        elements.append(f'<polygon points="{corners}" fill="{colour}" opacity="0.14"/>')
    if series.joined:
        elements.append(f'<polyline points="{format_svg_points(positions)}" {stroke}/>')
    if series.dots:
        elements += [f'<circle cx="{x}" cy="{y}" r="2.6" fill="{colour}"/>' for x, y in positions]
    for (x, y), label in zip(positions, series.labels, strict=False):
        if label:
            elements.append(_text(x + 5, y + 4, label, "start"))
    if series.name:
        legend_y = LEGEND_TOP + LEGEND_LINE_HEIGHT * number + 6
        elements.append(f'<path d="M{LEFT} {legend_y}h28" {stroke}/>')
        elements.append(_text(LEFT + 34, legend_y + 4, series.name[:MAX_LEGEND_LENGTH], "start"))
    return elements


def _band_outline(points: Points, frame: _Frame) -> list[tuple[float, float]]:
    """Return the corners of the band: out along its lower edge, and back along the upper."""
    banded = [point for point in points if len(point) == 4]
    lower_edge = [frame.locate(x, low) for x, _, low, _ in banded]
    upper_edge = [frame.locate(x, high) for x, _, _, high in banded]
    return lower_edge + upper_edge[::-1]


def _text(x: float, y: float, text: str, anchor: str) -> str:
    printable = "".join(character if character.isprintable() else " " for character in text)
    attributes = f'x="{x}" y="{y}" text-anchor="{anchor}" fill="{TEXT_COLOUR}"'
    return f"<text {attributes}>{escape(printable)}</text>"
