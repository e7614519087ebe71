"""Every instrument's reading of one page. Row 0 is the page; the others are resamplings of it."""

from functools import cached_property

import numpy as np

from rex.ink.find import UNITS, Ink
from rex.instruments import lengths
from rex.instruments.coverage import coverage
from rex.instruments.orientation import ANGLES, on_grid, orientations
from rex.instruments.patches import Lengths, patch_at, resampling, tally

PROFILE_POINTS = 12_000  # More change a profile by less than another scan of the page would.
PROFILE_BLUR = 1.5  # degrees: about what a filter can resolve
SLANT_WIDTH = 0.35  # in tangents: the deviation of the window that seeks the slant

_RADIANS = np.radians(np.arange(ANGLES))
LEAN = np.cos(_RADIANS) / np.maximum(np.sin(_RADIANS), 1e-3)  # each direction's tangent of slant
RISE = np.sin(_RADIANS)  # how much of each direction is up or down
_TRIED = np.linspace(-3, 3, 121)
_WINDOWS = RISE[:, None] * np.exp(-0.5 * ((LEAN[:, None] - _TRIED) / SLANT_WIDTH) ** 2)


def blurring(degrees: float) -> np.ndarray:
    """The matrix that blurs a profile around the half circle."""
    apart = (np.arange(ANGLES)[:, None] - np.arange(ANGLES) + 90) % ANGLES - 90
    weights = np.exp(-0.5 * np.minimum((apart / degrees) ** 2, 60))
    return weights / weights.sum(axis=1)


_PROFILE_BLUR = blurring(PROFILE_BLUR)


def profile_of(points: np.ndarray) -> np.ndarray:
    """Of contour points, in units."""
    return profile_of_cells(on_grid(points))


def profile_of_cells(cells: np.ndarray) -> np.ndarray:
    counts = np.bincount(orientations(cells, _centres(cells)), minlength=ANGLES) @ _PROFILE_BLUR
    return counts / counts.sum()


def _centres(points: np.ndarray) -> np.ndarray:
    return np.arange(0, len(points), len(points) // PROFILE_POINTS + 1)


class Profiles:
    """Rows of 180 shares: all that slant, its regularity and roundness are measured from."""

    def __init__(self, profiles: np.ndarray) -> None:
        self.profiles = profiles

    @cached_property
    def lean(self) -> np.ndarray:
        """The commonest tangent of slant. A shear adds the same amount to every tangent."""
        heights = self.profiles @ _WINDOWS
        rows, top = np.arange(len(heights)), heights.argmax(axis=1).clip(1, len(_TRIED) - 2)
        before, peak, after = (heights[rows, top + side] for side in (-1, 0, 1))
        between = (after - before) / np.maximum(2 * (2 * peak - before - after), 1e-12)
        return _TRIED[top] + between.clip(-1, 1) * (_TRIED[1] - _TRIED[0])


class Readings(Profiles):
    """Each instrument runs when a descriptor first asks for it."""

    def __init__(self, ink: Ink, dpi: float | None, reduction: float) -> None:
        self.ink, self.dpi, self.reduction = ink, dpi, reduction
        points = ink.contours.points
        centres = _centres(points)
        x, y = points[centres].T / UNITS
        counts = tally(patch_at(x, y), orientations(on_grid(points), centres), ANGLES)
        self.draws = resampling(counts.sum(axis=1))
        counts = self.draws @ counts @ _PROFILE_BLUR
        super().__init__(counts / counts.sum(axis=1, keepdims=True))

    @cached_property
    def sizes(self) -> np.ndarray:
        """The size of the writing, as a multiple of the page's own."""
        typical = self.resampled(lengths.stroke_heights(self.ink)).typical()
        return typical / typical[0]

    @cached_property
    def steps(self) -> Lengths:
        slant = float(np.degrees(np.arctan(self.lean[0])))
        return self.resampled(lengths.steps_along_lines(self.ink, slant))

    @cached_property
    def covered(self) -> np.ndarray:
        return self.draws @ coverage(self.ink)

    def resampled(self, by_patch: Lengths) -> Lengths:
        return Lengths(self.draws @ by_patch.counts)
