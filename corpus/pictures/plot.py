"""Plots as SVG that stands alone, so that a page and a PDF show the same one."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from statistics import NormalDist

from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe

from corpus.pictures.svg import spelt

Points = Sequence[Sequence[float]]

LEFT, TOP, HEIGHT, FOOT, LINE = 52, 10, 210, 42, 17  # units of the SVG
COLOURS = ("#26211a", "#b5401f", "#0072b2", "#00795a", "#8a5a9e", "#8c6d00")
DASHES = ("none", "7 4", "2 3", "10 3 2 3", "4 2", "12 5")


@dataclass(frozen=True)
class Axis:
    label: str
    low: float
    high: float
    ticks: Sequence[tuple[float, str]]
    bend: Callable[[float], float] = float

    @classmethod
    def over(cls, label: str, values: Iterable[float]) -> Axis:
        """With round ticks."""
        low, high = min(every := [*values] or [0]), max(every)
        low, high = (low, high) if high > low else (low - 1, high + 1)
        power = 10 ** math.floor(math.log10((high - low) / 6))
        step = next(own * power for own in (1, 2, 5, 10) if (high - low) / own / power <= 6)
        ticks = [at * step for at in range(math.ceil(low / step), math.floor(high / step) + 1)]
        return cls(
            label, low, high, [(own, f"{round(own, 10):g}".replace("-", "−")) for own in ticks]
        )

    @classmethod
    def of_errors(cls, label: str) -> Axis:
        """Per cent, as normal deviates: a DET plot's."""
        ticks = [(own, f"{own:g}") for own in (0.1, 0.5, 2, 5, 20, 50)]
        return cls(label, 0.05, 60, ticks, lambda own: NormalDist().inv_cdf(own / 100))

    def share(self, value: float) -> float:
        low, own, high = map(self.bend, (self.low, min(max(value, self.low), self.high), self.high))
        return (own - low) / (high - low)


@dataclass(frozen=True)
class Series:
    """Each point is x and y, and perhaps the two ends of a band."""

    name: str
    points: Points
    dots: bool = False
    joined: bool = True
    labels: Sequence[str] = ()  # one to a point


def plot(
    title: str,
    series: Sequence[Series],
    x: Axis | str,
    y: Axis | str,
    marks: Sequence[float] = (),
    width: int = 400,
) -> SafeString:
    """An axis that is only a label is fitted to the points. `marks` are upright lines."""
    points = [point for own in series for point in own.points]
    across = Axis.over(x, [own[0] for own in points]) if isinstance(x, str) else x
    up = Axis.over(y, [one for own in points for one in own[1:]]) if isinstance(y, str) else y
    right, foot = width - 14, TOP + HEIGHT

    def at(one: float, other: float) -> tuple[float, float]:
        return round(LEFT + (right - LEFT) * across.share(one), 1), round(
            foot - HEIGHT * up.share(other), 1
        )

    parts = [
        _text((LEFT + right) / 2, foot + 33, across.label, "middle"),
        f'<g transform="rotate(-90)">{_text(-TOP - HEIGHT / 2, 13, up.label, "middle")}</g>',
    ]
    for value, name in across.ticks:
        place = at(value, up.low)[0]
        parts += [
            f'<path d="M{place} {TOP}V{foot}" stroke="#e6e0d2"/>',
            _text(place, foot + 15, name, "middle"),
        ]
    for value, name in up.ticks:
        place = at(across.low, value)[1]
        parts += [
            f'<path d="M{LEFT} {place}H{right}" stroke="#e6e0d2"/>',
            _text(LEFT - 5, place + 4, name, "end"),
        ]
    parts += [
        f'<path d="M{at(own, up.low)[0]} {TOP}V{foot}" stroke="#9a2f1c" stroke-width="2"/>'
        for own in marks
    ]
    for number, own in enumerate(series):
        parts += _drawn(own, number, at, foot + FOOT + LINE * number + 6)
    height = foot + FOOT + LINE * sum(bool(own.name) for own in series)
    return mark_safe(
        f'<svg xmlns="http://www.w3.org/2000/svg" class="drawn" viewBox="0 0 {width} {height}" '
        f'role="img" aria-label="{escape(title)}" '
        'font-size="12" font-family="Noto Sans, sans-serif">'
        f"{''.join(parts)}</svg>"
    )


def _drawn(
    series: Series, number: int, at: Callable[[float, float], tuple[float, float]], legend: float
) -> list[str]:
    colour, dashes = COLOURS[number % len(COLOURS)], DASHES[number % len(DASHES)]
    pen = f'fill="none" stroke="{colour}" stroke-width="1.8" stroke-dasharray="{dashes}"'
    line, banded = (
        [at(*own[:2]) for own in series.points],
        [own for own in series.points if len(own) == 4],
    )
    band = [at(own[0], own[2]) for own in banded] + [at(own[0], own[3]) for own in banded[::-1]]
    parts = [f'<polygon points="{spelt(band)}" fill="{colour}" opacity="0.14"/>'] * bool(band)
    parts += [f'<polyline points="{spelt(line)}" {pen}/>'] * series.joined
    parts += [f'<circle cx="{x}" cy="{y}" r="2.6" fill="{colour}"/>' for x, y in line * series.dots]
    parts += [
        _text(x + 5, y + 4, own, "start")
        for (x, y), own in zip(line, series.labels, strict=False)
        if own
    ]
    if series.name:
        parts += [
            f'<path d="M{LEFT} {legend}h28" {pen}/>',
            _text(LEFT + 34, legend + 4, series.name[:60], "start"),
        ]
    return parts


def _text(x: float, y: float, text: str, anchor: str) -> str:
    printable = "".join(own if own.isprintable() else " " for own in text)
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}" fill="#4a4337">{escape(printable)}</text>'
