"""The drift of a hand along pages or lines, and its descriptors along the way."""

from collections.abc import Iterable

import numpy as np

from corpus.hands.stints import Course
from corpus.pictures.plot import Axis, Series, plot
from rex.descriptors import DESCRIPTORS

WIDE = 900


def drawn_course(course: Course, unit: str, descriptors: Iterable[str]) -> list[str]:
    count, marks = len(course.steps), [own.at + 0.5 for own in course.changes]
    names = [own.name if len(own.name) < 16 else f"…{own.name[-14:]}" for own in course.steps]
    ticks = [(at + 1, names[at]) for at in range(0, count - count // 12, count // 6 + 1)]
    along = Axis(f"{unit}, in order", 0.5, count + 0.5, ticks)
    drift = [(at + 1.5, own) for at, own in enumerate(course.sequence.drift())]
    falls = Axis.over("Drop in likeness", [0, 1])
    plots: list[str] = [
        plot("The drift of the hand", [Series("", drift, count < 80)], along, falls, marks, WIDE)
    ]
    for name in [own for own in descriptors if own in course.values]:
        points = [
            (at, own) for at, own in enumerate(course.values[name].tolist(), 1) if np.isfinite(own)
        ]
        label = f"{DESCRIPTORS[name].label}, {DESCRIPTORS[name].unit.strip()}"
        plots.append(plot(label, [Series("", points, count < 80)], along, label, marks, WIDE))
    return plots
