"""Change a sample, and read it with the real instrument. It is not levelled as a page is."""

from dataclasses import dataclass

import numpy as np

from rex.errors import InputError
from rex.ink.contours import Contours, resample
from rex.ink.find import STEP, UNITS
from rex.instruments.orientation import GRID
from rex.readings import profile_of, profile_of_cells

RANGES = {"shear": (-60, 60), "rotate": (-180, 180), "scale": (0.5, 2)}
MOST_POINTS = 30_000  # of a sample: about a page
GAP = UNITS  # between pieces that are laid out anew


@dataclass(frozen=True)
class Settings:
    shear: float = 0  # degrees to the right
    rotate: float = 0  # degrees anticlockwise
    scale: float = 1
    mirror: bool = False
    raster: bool = False  # whether to read whole pixels, as the published recipe does

    def __post_init__(self) -> None:
        for name, (low, high) in RANGES.items():
            if not low <= getattr(self, name) <= high:
                raise InputError(f"The {name} must be from {low} to {high}.")

    @property
    def matrix(self) -> np.ndarray:
        sine, cosine = np.sin(np.radians(self.rotate)), np.cos(np.radians(self.rotate))
        sheared = np.array([[-1 if self.mirror else 1, -np.tan(np.radians(self.shear))], [0, 1]])
        return self.scale * np.array([[cosine, sine], [-sine, cosine]]) @ sheared


def read(sample: Contours, settings: Settings) -> np.ndarray:
    """Its profile."""
    close = Contours(sample.points / np.float32(STEP), sample.spans)  # as `resample` takes them
    points = resample(close, settings.matrix * STEP, STEP / (4 if settings.raster else 1)).points
    if settings.raster:
        return profile_of_cells(
            np.unique((points - points.min(axis=0)).astype(np.int32) // 2, axis=0)
            * np.int32(2 * GRID)
        )
    return profile_of(points)


def arranged(sample: Contours, scramble: bool, added: Contours | None) -> Contours:
    """Around the origin, perhaps with its pieces shuffled, and perhaps with another below it."""
    sample = Contours(sample.points, sample.spans[sample.spans[:, 0] < MOST_POINTS]).packed()
    points, spans = _scrambled(sample) if scramble else sample.points, sample.spans
    points = points - points.min(axis=0)
    if added:
        below = np.add(added.points - added.points.min(axis=0), (0, points[:, 1].max() + GAP))
        spans = np.vstack(
            [spans, np.add(added.spans, (len(points), len(points), spans[:, 2].max() + 1))]
        )
        points = np.vstack([points, below])
    return Contours((points - points.max(axis=0) / 2).astype(np.float32), spans.astype(np.int32))


def _scrambled(sample: Contours) -> np.ndarray:
    piece = np.repeat(sample.spans[:, 2], sample.spans[:, 1] - sample.spans[:, 0])
    points, random = sample.points.copy(), np.random.default_rng(0)
    width, x, y, tallest = np.ptp(points[:, 0]) * 1.4, 0.0, 0.0, 0.0
    for own in (piece == one for one in random.permutation(np.unique(piece))):
        if x > width:
            x, y, tallest = 0, y + tallest + GAP / 2, 0
        drop, (across, down) = random.uniform(0, GAP), np.ptp(points[own], axis=0)
        points[own] += (x, y + drop) - points[own].min(axis=0)
        x, tallest = x + across + GAP / 2, max(tallest, down + drop)
    return points
