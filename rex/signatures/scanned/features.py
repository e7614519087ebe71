"""The features of a scanned signature, at points along its contour and of the whole.

Lengths are in radii unless they say otherwise. A signature's radius is the geometric mean of the
standard deviations of its contour across and down.
"""

from dataclasses import dataclass

import numpy as np

from rex.ink.contours import Contours, resample
from rex.ink.find import CONTOUR_STEP
from rex.instruments.chords import chords
from rex.instruments.surroundings import surroundings
from rex.signatures.scanned.ink import SignatureInk
from rex.signatures.scanned.weight import weight_along
from rex.writers.vectors import l2_normalize

POINTS = 320  # that are described and matched, evenly spaced along the contour
POINT_SPACING = 1.5  # px between the points of the contour that they are chosen from
# The signature is scaled so that its radius has these lengths, in the instruments' units.
GRADIENT_RADII = (40, 90, 200)  # three scales of detail
CONTOUR_RADIUS = 150  # for the shape of the contour itself
# These are in steps along the contour.
DESCRIPTOR_CHORDS = (3, 6, 12, 20, 32)
HINGE_CHORDS = (2, 5, 12)
DIRECTION_BINS = 24
MAX_CANDIDATES = 3000  # points of the scaled contour, among which each point's nearest is sought
STIFFNESS = 0.6  # radii over which an alignment may bend
MIN_PIECE_LENGTH = 0.3  # radii of outline. Dots do not count as pieces.
MIN_LOOP_AREA = 0.002  # square radii. Pinholes do not count as loops.
TRAITS_IN_PIXELS = ("size", "width of pen")  # Only these change with the resolution.


@dataclass(frozen=True)
class Scan:
    """The features of a scanned signature.

    Attributes
    ----------
    ink : SignatureInk
    pixels : (POINTS, 2) ndarray
        x and y of each point, in pixels.
    positions : (POINTS, 2) ndarray
        The same points from the centre, in radii.
    descriptors : list of (POINTS, n) ndarray
        Local descriptors of about unit length: histograms of edge direction, as in RootSIFT, at
        three scales from coarse to fine, and then the chords of the contour.
    hinge : (DIRECTION_BINS ** 2,) ndarray
        The square root of the distribution of pairs of directions along the contour.
    traits : dict
        Global features by name. Those that cannot be negative are logarithms.
    smoothing : (POINTS, POINTS) ndarray
        The Gaussian weight of each point near each other one.
    centre : (2,) ndarray
        In pixels.
    unit_length : (2,) ndarray
        The pixels to a unit of `positions`, across and down.
    weight : (3, POINTS) ndarray
        The width and darkness of the stroke, from `weight_along`.
    """

    ink: SignatureInk
    pixels: np.ndarray
    positions: np.ndarray
    descriptors: list[np.ndarray]
    hinge: np.ndarray
    traits: dict[str, float]
    smoothing: np.ndarray
    centre: np.ndarray
    unit_length: np.ndarray
    weight: np.ndarray


def prepare(ink: SignatureInk) -> Scan:
    """Normalise a signature's size and position, and compute its local and global features.

    Parameters
    ----------
    ink : SignatureInk

    Returns
    -------
    Scan
    """
    outline = resample(ink.contours, np.eye(2), POINT_SPACING).points
    centre = outline.mean(axis=0)
    spread = outline.std(axis=0) + 1
    radius = float(np.sqrt(spread.prod()))
    pixels = outline[np.arange(POINTS) * len(outline) // POINTS]
    # Each axis is scaled halfway to its own spread, which evens out part of the proportions.
    unit_length = np.sqrt(spread * radius).astype(np.float32)
    positions = (pixels - centre) / unit_length

    descriptors = []
    for scaled_radius in GRADIENT_RADII:
        scaled = resample(ink.contours, np.eye(2) * scaled_radius / radius, CONTOUR_STEP)
        descriptors.append(surroundings(scaled, pixels * np.float32(scaled_radius / radius)))
    fine = resample(ink.contours, np.eye(2) * CONTOUR_RADIUS / radius, CONTOUR_STEP)
    descriptors.append(_chord_descriptors(fine, pixels * (CONTOUR_RADIUS / radius)))

    # The columns of `angles` are the three chords to one side, and then the three to the other.
    legs = chords(fine, np.arange(len(fine.points)), HINGE_CHORDS)
    angles = np.arctan2(legs[:, 1::2], legs[:, ::2])
    traits = _positive_traits(ink.contours, radius, spread, angles)
    traits |= _signed_traits((outline - centre) / spread, spread, angles)
    return Scan(
        ink=ink,
        pixels=pixels,
        positions=positions,
        descriptors=descriptors,
        hinge=_hinge(angles),
        traits=traits,
        smoothing=np.exp(-squared_distances(positions, positions) / np.float32(2 * STIFFNESS**2)),
        centre=centre,
        unit_length=unit_length,
        weight=weight_along(ink.grey, ink.mask(), pixels, positions, ink.contours.pen),
    )


def squared_distances(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Return the (n, m) squared Euclidean distances between rows of (n, d) and (m, d) arrays."""
    squares = first @ (-2 * second.T)
    squares += np.einsum("ij,ij->i", first, first)[:, None]
    squares += np.einsum("ij,ij->i", second, second)
    return np.maximum(squares, 0, out=squares)


def _chord_descriptors(contours: Contours, points: np.ndarray) -> np.ndarray:
    """Describe the contour where it comes nearest to each of the points."""
    count = len(contours.points)
    candidates = np.arange(0, count, count // MAX_CANDIDATES + 1)
    candidate_points = contours.points[candidates]
    closeness = points @ candidate_points.T
    closeness -= (candidate_points**2).sum(axis=1) / 2  # In place, since the matrix is megabytes.
    nearest = candidates[closeness.argmax(axis=1)]
    order = np.argsort(nearest)  # The instrument takes its points in rising order.
    descriptors = chords(contours, nearest[order], DESCRIPTOR_CHORDS)[np.argsort(order)]
    return descriptors / np.float32(3)  # Ten chords of about unit length have about this norm.


def _hinge(angles: np.ndarray) -> np.ndarray:
    """Count the pairs of directions of the two middle chords at each point."""
    bins = np.rint(angles / (2 * np.pi) * DIRECTION_BINS).astype(int) % DIRECTION_BINS
    counts = np.bincount(bins[:, 1] * DIRECTION_BINS + bins[:, 4], minlength=DIRECTION_BINS**2)
    return l2_normalize(np.sqrt(counts))


def _positive_traits(
    contours: Contours, radius: float, spread: np.ndarray, angles: np.ndarray
) -> dict[str, float]:
    """Return the logarithms of the global features that cannot be negative."""
    turns = np.abs((angles[:, :3] - angles[:, 3:]) % (2 * np.pi) - np.pi)
    areas, lengths = contours.extents  # The area of a hole is negative.
    traits = {
        "size": radius,
        "proportion": spread[0] / spread[1],
        "width of pen": contours.pen,
        "length": lengths.sum() / radius,
        "pieces": 2 + ((areas > 0) & (lengths > MIN_PIECE_LENGTH * radius)).sum(),
        "loops": 2 + (areas < -MIN_LOOP_AREA * radius**2).sum(),
        "tremor": 0.01 + np.median(turns[:, 0]),
        "curvature": 0.01 + np.median(turns[:, 2]),
    }
    return {name: float(np.log(value)) for name, value in traits.items()}


def _signed_traits(
    standardised: np.ndarray, spread: np.ndarray, angles: np.ndarray
) -> dict[str, float]:
    """Return the global features that have a sign, from the standardised outline."""
    x, y = standardised.T
    orientation = np.exp(2j * angles[:, 1]).mean()  # Doubling makes opposite directions one.
    traits = {
        "rise of the line": (x * y).mean() * spread[1] / spread[0],
        "slant": orientation.imag,
        "flatness": orientation.real,
        "weight to one side": (x**3).mean() / 3,
        "weight above or below": (y**3).mean() / 3,
    }
    return {name: float(value) for name, value in traits.items()}
