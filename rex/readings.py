"""The readings of every instrument on one page, with their bootstrap resamples.

In each array, row 0 is the page itself and the other rows are resamples of its patches.
"""

from functools import cached_property

import numpy as np

from rex.ink.find import UNITS_PER_SIZE, Ink
from rex.instruments import lengths
from rex.instruments.coverage import coverage
from rex.instruments.orientation import ANGLES, on_grid, orientations
from rex.instruments.patches import LengthHistograms, bootstrap_draws, histograms_by_patch, patch_at

MAX_PROFILE_POINTS = 12_000  # More change a profile by less than another scan of the page would.
PROFILE_BLUR = 1.5  # degrees: about what a filter can resolve
SLANT_WINDOW = 0.35  # in tangents: the standard deviation of the window that seeks the slant
MAX_SQUARED_SIGMAS = 60  # A Gaussian is held at this height further out, so that it is never 0.

_RADIANS = np.radians(np.arange(ANGLES))
# For each direction of a profile: the tangent of its slant, and how much of it is up or down.
SLANT_TANGENTS = np.cos(_RADIANS) / np.maximum(np.sin(_RADIANS), 1e-3)
VERTICAL_PARTS = np.sin(_RADIANS)

_CANDIDATE_TANGENTS = np.linspace(-3, 3, 121)
# How much each direction supports each candidate for the slant.
_SLANT_WINDOWS = VERTICAL_PARTS[:, None] * np.exp(
    -0.5 * ((SLANT_TANGENTS[:, None] - _CANDIDATE_TANGENTS) / SLANT_WINDOW) ** 2
)


def gaussian(distances: np.ndarray, sigma: float) -> np.ndarray:
    """Return the height of a Gaussian with a peak of 1 at each of an array of distances."""
    return np.exp(-0.5 * np.minimum((distances / sigma) ** 2, MAX_SQUARED_SIGMAS))


def blur_matrix(degrees: float) -> np.ndarray:
    """Make the matrix that blurs a profile with a Gaussian that wraps around the half circle.

    Parameters
    ----------
    degrees : float
        The standard deviation.

    Returns
    -------
    (180, 180) ndarray of float
        It is applied as `profile @ matrix`.
    """
    differences = (np.arange(ANGLES)[:, None] - np.arange(ANGLES) + 90) % ANGLES - 90
    weights = gaussian(differences, degrees)
    return weights / weights.sum(axis=1)


_PROFILE_BLUR_MATRIX = blur_matrix(PROFILE_BLUR)


def profile_of(points: np.ndarray) -> np.ndarray:
    """Measure the orientation profile of some contours.

    Parameters
    ----------
    points : (n, 2) ndarray of float32
        The x and y of their points, in units.

    Returns
    -------
    (180,) ndarray of float
        The share of the points at each degree anticlockwise from the x axis.
    """
    return profile_of_cells(on_grid(points))


def profile_of_cells(cells: np.ndarray) -> np.ndarray:
    """Do as `profile_of` for (n, 2) int32 points that are on the filters' grid already."""
    angles = orientations(cells, _sample_indices(len(cells)))
    counts = np.bincount(angles, minlength=ANGLES) @ _PROFILE_BLUR_MATRIX
    return counts / counts.sum()


def _sample_indices(count: int) -> np.ndarray:
    return np.arange(0, count, count // MAX_PROFILE_POINTS + 1)


class Profiles:
    """Orientation profiles, which are all that slant, its regularity and roundness need.

    Parameters
    ----------
    profiles : (n_rows, 180) ndarray of float
        In each row, the share of the contour at each degree anticlockwise from the baseline.
    """

    def __init__(self, profiles: np.ndarray) -> None:
        self.profiles = profiles

    @cached_property
    def slant_tangent(self) -> np.ndarray:
        """The commonest tangent of slant in each row.

        The mode is sought among tangents because a shear adds the same amount to all of them.
        """
        support = self.profiles @ _SLANT_WINDOWS
        rows = np.arange(len(support))
        best = support.argmax(axis=1).clip(1, len(_CANDIDATE_TANGENTS) - 2)
        # A parabola through three candidates places the peak between them.
        before, peak, after = (support[rows, best + side] for side in (-1, 0, 1))
        offset = (after - before) / np.maximum(2 * (2 * peak - before - after), 1e-12)
        spacing = _CANDIDATE_TANGENTS[1] - _CANDIDATE_TANGENTS[0]
        return _CANDIDATE_TANGENTS[best] + offset.clip(-1, 1) * spacing

    @property
    def slant(self) -> np.ndarray:
        """The slant of each row, in degrees from upright, positive to the right."""
        return np.degrees(np.arctan(self.slant_tangent))


class Readings(Profiles):
    """The readings of one page. Each instrument but the first runs when a descriptor asks for it.

    Parameters
    ----------
    ink : Ink
    dpi : float or None
        The resolution of the image in which the ink was found, if it is known.
    reduction : float
        The number of the file's pixels along the side of one pixel of that image.

    Attributes
    ----------
    draws : (n_rows, PATCHES) ndarray of float
        How often each patch of the page counts in each row.
    """

    def __init__(self, ink: Ink, dpi: float | None, reduction: float) -> None:
        self.ink = ink
        self.dpi = dpi
        self.reduction = reduction
        points = ink.contours.points
        sampled = _sample_indices(len(points))
        x, y = points[sampled].T / UNITS_PER_SIZE
        angles = orientations(on_grid(points), sampled)
        counts_by_patch = histograms_by_patch(patch_at(x, y), angles, ANGLES)
        self.draws = bootstrap_draws(counts_by_patch.sum(axis=1))
        counts = self.draws @ counts_by_patch @ _PROFILE_BLUR_MATRIX
        super().__init__(counts / counts.sum(axis=1, keepdims=True))

    @cached_property
    def resampled_patch_count(self) -> int:
        """The number of patches that the bootstrap varies."""
        return int((self.draws != 1).any(axis=0).sum())

    @cached_property
    def relative_sizes(self) -> np.ndarray:
        """The size of the writing in each row, as a multiple of its size on the whole page."""
        heights = self.resampled(lengths.stroke_heights(self.ink)).geometric_mean()
        return heights / heights[0]

    @cached_property
    def steps(self) -> LengthHistograms:
        """The steps from ink to ink along the lines, seen along the page's slant."""
        return self.resampled(lengths.steps_along_lines(self.ink, float(self.slant[0])))

    @cached_property
    def covered_area(self) -> np.ndarray:
        """The area that a standard pen would cover in each row, in square sizes."""
        return self.draws @ coverage(self.ink)

    def resampled(self, by_patch: LengthHistograms) -> LengthHistograms:
        """Add up histograms that have a row for each patch, to give a row for each resample."""
        return LengthHistograms(self.draws @ by_patch.counts)
