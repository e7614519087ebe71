"""Two populations, drawn side by side."""

from typing import Any

import numpy as np

from corpus.pictures.plot import Axis, Series, plot
from corpus.populations.contrast import Group
from rex.descriptors import DESCRIPTORS


def drawn_groups(groups: tuple[Group, ...], name: str) -> list[tuple[str, str]]:
    label, writers = (
        f"{DESCRIPTORS[name].label}, {DESCRIPTORS[name].unit.strip()}",
        [own.of(name) for own in groups],
    )
    low, high = np.quantile(np.concatenate([own.means for own in writers]), (0.002, 0.998))
    at = np.linspace(low - 0.15 * (high - low) - 0.01, high + 0.15 * (high - low) + 0.01, 80)
    angles = Axis(
        "Angle from the baseline", 0, 180, [(own, f"{own}°") for own in range(0, 181, 45)]
    )
    drawn: list[tuple[str, Any, Axis | str, str]] = [
        (
            "How the writers are distributed",
            [np.c_[at, own.density(at)] for own in writers],
            label,
            "Writers, %",
        ),
        (
            "Mean profiles, with 95% bands",
            [np.c_[np.arange(180), own.profile.T.clip(0)] for own in groups],
            angles,
            "Contour, %",
        ),
        (
            "How the mean settles as writers are added, with 95% bands",
            [own.running_means() for own in writers],
            "Writers",
            label,
        ),
    ]
    return [
        (
            title,
            plot(
                title,
                [
                    Series(own.name, np.asarray(one).tolist())
                    for own, one in zip(groups, lines, strict=True)
                ],
                x,
                y,
            ),
        )
        for title, lines, x, y in drawn
    ]
