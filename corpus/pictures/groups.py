"""Plots that set two populations side by side."""

import numpy as np

from corpus.pictures.plot import Axis, Series, descriptor_label, plot
from corpus.populations.contrast import Group
from rex.descriptors import DESCRIPTORS
from rex.instruments.orientation import ANGLES
from rex.populations.groups import WriterMeans

SHOWN_QUANTILES = (0.002, 0.998)  # of the writers' means, so that no outlier stretches the axis
RELATIVE_PADDING = 0.15  # of that range, on each side, for the tails of the densities
MIN_PADDING = 0.01  # in the descriptor's unit, so that equal means still give a range
GRID_POINTS = 80
ANGLE_AXIS = Axis(
    "Angle from the baseline", 0, 180, [(angle, f"{angle}°") for angle in range(0, 181, 45)]
)


def plot_groups(groups: tuple[Group, ...], name: str) -> list[tuple[str, str]]:
    """Return three plots, each as its title and its SVG.

    They show the distribution of the descriptor `name` over writers, the mean profiles, and the
    running mean of that descriptor.
    """
    label = descriptor_label(DESCRIPTORS[name])
    writer_means = [group.of(name) for group in groups]
    grid = _density_grid(writer_means)
    densities = [np.c_[grid, writers.density(grid)] for writers in writer_means]
    profiles = [np.c_[np.arange(ANGLES), group.profile.T.clip(0)] for group in groups]
    running_means = [np.asarray(writers.running_means()) for writers in writer_means]

    def titled_plot(
        title: str, curves: list[np.ndarray], x_axis: Axis | str, y_axis: str
    ) -> tuple[str, str]:
        series = [
            Series(group.name, curve.tolist()) for group, curve in zip(groups, curves, strict=True)
        ]
        return title, plot(title, series, x_axis, y_axis)

    settling_title = "How the mean settles as writers are added, with 95% bands"
    return [
        titled_plot("How the writers are distributed", densities, label, "Writers, %"),
        titled_plot("Mean profiles, with 95% bands", profiles, ANGLE_AXIS, "Contour, %"),
        titled_plot(settling_title, running_means, "Writers", label),
    ]


def _density_grid(writer_means: list[WriterMeans]) -> np.ndarray:
    """Return the values of the descriptor at which the density of every group is drawn."""
    pooled = np.concatenate([writers.means for writers in writer_means])
    low, high = np.quantile(pooled, SHOWN_QUANTILES)
    padding = RELATIVE_PADDING * (high - low)
    return np.linspace(low - padding - MIN_PADDING, high + padding + MIN_PADDING, GRID_POINTS)
