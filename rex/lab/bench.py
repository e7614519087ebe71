"""Transform a sample of writing, and measure it with the real orientation instrument.

Unlike a page, a sample is not deskewed first, so a rotation shows in its profile.
"""

from dataclasses import dataclass

import numpy as np

from rex.errors import InputError
from rex.ink.contours import SPAN_START, Contours, resample
from rex.ink.find import CONTOUR_STEP, UNITS_PER_SIZE
from rex.instruments.orientation import CELLS_PER_UNIT
from rex.readings import profile_of, profile_of_cells

RANGES = {"shear": (-60, 60), "rotate": (-180, 180), "scale": (0.5, 2)}
MAX_POINTS = 30_000  # of a sample: about a page
GAP = UNITS_PER_SIZE  # units between two samples. Scrambled components are half as far apart.
SCRAMBLED_WIDTH = 1.4  # times the width of the sample, to make room for those gaps
RASTER_PIXEL = 2  # units: the side of a pixel, when whole pixels are read
RASTER_OVERSAMPLING = 4  # times as many points as usual, so that every pixel on the edge is hit


@dataclass(frozen=True)
class Settings:
    """The controls of the lab. A value outside `RANGES` raises `InputError`.

    Attributes
    ----------
    shear : float
        Degrees to the right.
    rotate : float
        Degrees anticlockwise.
    scale : float
    mirror : bool
        Whether to swap left and right.
    raster : bool
        Whether to read whole pixels, as the published method does.
    """

    shear: float = 0
    rotate: float = 0
    scale: float = 1
    mirror: bool = False
    raster: bool = False

    def __post_init__(self) -> None:
        for name, (low, high) in RANGES.items():
            if not low <= getattr(self, name) <= high:
                raise InputError(f"The {name} must be from {low} to {high}.")

    @property
    def matrix(self) -> np.ndarray:
        """The (2, 2) matrix that mirrors, shears, rotates and scales, in that order."""
        sine, cosine = np.sin(np.radians(self.rotate)), np.cos(np.radians(self.rotate))
        rotation = np.array([[cosine, sine], [-sine, cosine]])
        x_sign = -1 if self.mirror else 1
        mirror_and_shear = np.array([[x_sign, -np.tan(np.radians(self.shear))], [0, 1]])
        return self.scale * rotation @ mirror_and_shear


def measure_profile(sample: Contours, settings: Settings) -> np.ndarray:
    """Transform a sample, given in units, and measure its orientation profile.

    Returns
    -------
    (180,) ndarray of float
        The share of the contour at each degree anticlockwise from the horizontal.
    """
    # `resample` expects points about 1 apart, so the sample is shrunk and the matrix enlarges it.
    shrunk = Contours(sample.points / np.float32(CONTOUR_STEP), sample.spans)
    matrix = settings.matrix * CONTOUR_STEP
    if not settings.raster:
        return profile_of(resample(shrunk, matrix, CONTOUR_STEP).points)
    points = resample(shrunk, matrix, CONTOUR_STEP / RASTER_OVERSAMPLING).points
    pixels = (points - points.min(axis=0)).astype(np.int32) // RASTER_PIXEL
    return profile_of_cells(np.unique(pixels, axis=0) * np.int32(RASTER_PIXEL * CELLS_PER_UNIT))


def arrange_sample(sample: Contours, scramble: bool, added: Contours | None) -> Contours:
    """Cut a sample down to about `MAX_POINTS`, and centre it on the origin.

    Parameters
    ----------
    sample : Contours
        In units.
    scramble : bool
        Whether to shuffle its connected components.
    added : Contours or None
        Another sample, to be placed below it.

    Returns
    -------
    Contours
    """
    first_curves = sample.spans[sample.spans[:, SPAN_START] < MAX_POINTS]
    sample = Contours(sample.points, first_curves).packed()
    points = _scrambled_points(sample) if scramble else sample.points
    points = points - points.min(axis=0)
    spans = sample.spans
    if added:
        added_points = np.add(
            added.points - added.points.min(axis=0), (0, points[:, 1].max() + GAP)
        )
        added_spans = np.add(added.spans, (len(points), len(points), sample.labels.max() + 1))
        points = np.vstack([points, added_points])
        spans = np.vstack([spans, added_spans])
    centred = points - points.max(axis=0) / 2
    return Contours(centred.astype(np.float32), spans.astype(np.int32))


def _scrambled_points(sample: Contours) -> np.ndarray:
    """Lay the components out in rows, in a random order and each at a random height."""
    labels = np.repeat(sample.labels, sample.point_counts)
    points = sample.points.copy()
    random = np.random.default_rng(0)
    row_width = np.ptp(points[:, 0]) * SCRAMBLED_WIDTH
    x = y = row_height = 0.0
    for label in random.permutation(np.unique(labels)):
        if x > row_width:
            y = y + row_height + GAP / 2
            x = row_height = 0
        is_member = labels == label
        width, height = np.ptp(points[is_member], axis=0)
        drop = random.uniform(0, GAP)
        points[is_member] += (x, y + drop) - points[is_member].min(axis=0)
        x = x + width + GAP / 2
        row_height = max(row_height, height + drop)
    return points
