"""Plots of a hand along pages or lines: how it drifts, and its descriptors along the way."""

from collections.abc import Iterable

import numpy as np

from corpus.hands.stints import Course
from corpus.pictures.plot import Axis, Series, descriptor_label, plot
from rex.descriptors import DESCRIPTORS

WIDTH = 900  # units of the SVG
MAX_DOTTED_STEPS = 79  # With more steps, their dots would run together.
MAX_TICKS = 6
MAX_TICK_LENGTH = 15  # characters


def plot_course(course: Course, unit: str, descriptors: Iterable[str]) -> list[str]:
    """Return SVG plots of the drift, and then of each of the descriptors that the course has.

    `unit` is "Pages" or "Lines". The steps lie at 1, 2, 3 and so on, so the drift and the changes
    of hand, which belong between two steps, lie at the halves.
    """
    x_axis = _step_axis(course, unit)
    changes = [change.at + 0.5 for change in course.changes]
    dots = len(course.steps) <= MAX_DOTTED_STEPS

    def plot_along(title: str, points: list[tuple[float, float]], y_axis: Axis | str) -> str:
        return plot(title, [Series("", points, dots)], x_axis, y_axis, changes, WIDTH)

    drift = [(gap + 1.5, drop) for gap, drop in enumerate(course.sequence.drift())]
    plots = [plot_along("The drift of the hand", drift, Axis.over("Drop in likeness", [0, 1]))]
    for name in descriptors:
        if name not in course.values:
            continue
        values = course.values[name].tolist()
        points: list[tuple[float, float]] = [
            (step, value) for step, value in enumerate(values, 1) if np.isfinite(value)
        ]
        label = descriptor_label(DESCRIPTORS[name])
        plots.append(plot_along(label, points, label))
    return plots


def _step_axis(course: Course, unit: str) -> Axis:
    count = len(course.steps)
    spacing = count // MAX_TICKS + 1
    # The last half of a space has no tick, whose name would run over the edge.
    end = count - count // (2 * MAX_TICKS)
    ticks = [(index + 1, _shorten(course.steps[index].name)) for index in range(0, end, spacing)]
    return Axis(f"{unit}, in order", 0.5, count + 0.5, ticks)


def _shorten(name: str) -> str:
    """Keep the end of a long name, which is where the pages of one book differ."""
    if len(name) <= MAX_TICK_LENGTH:
        return name
    return "…" + name[-(MAX_TICK_LENGTH - 1) :]
