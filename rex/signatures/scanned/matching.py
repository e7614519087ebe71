"""Compare two scanned signatures point by point, after bringing them to one size and place."""

from dataclasses import dataclass

import cv2
import numpy as np

from rex.ink.contours import resample
from rex.ink.find import CONTOUR_STEP
from rex.instruments.chords import chords
from rex.instruments.surroundings import surroundings
from rex.kernel import kernel
from rex.signatures.scanned.ink import SignatureInk
from rex.signatures.scanned.weight import weight_along
from rex.writers.vectors import unit

POINTS = 320  # that are matched
RADII = (40, 90, 200)  # units that the signature's radius is brought to: three scales of detail
FINE = 150  # the same, for the shape of the contour itself
LOOSE, TIGHT = 0.25, 1.0  # the cost of lying one radius apart, before and after aligning
STIFFNESS = 0.6  # radii over which the alignment may bend
BINS = 24  # of direction
FITS = 12  # steps of laying a suspected copy on its model
TRACED = 0.032  # radii within which nearly all of a copy then lies
IN_PIXELS = ("size", "width of pen")  # among the traits
WAYS = ("the forms of whole letters", "the forms of strokes", "fine detail", "the run of the edge")
WHOLES = (
    *("the placing of the parts", "the bending needed to fit", "the directions of strokes"),
    *(
        "thick and thin along the stroke",
        "heavy and light letters",
        "dark and pale along the stroke",
    ),
    *("the continuity of strokes", "how clearly the parts pair off"),
)
ASTRAY = 0.3  # radii. A partner that is further off than this is simply the wrong one.


@dataclass(frozen=True)
class Scan:
    ink: SignatureInk
    pixels: np.ndarray  # (POINTS, 2)
    places: np.ndarray  # the same, from the centre, in radii
    looks: list[np.ndarray]  # of each point, in several ways, as rows of about unit length
    directions: np.ndarray  # the roots of the shares of pairs of directions along the contour
    traits: dict[str, float]  # of the whole; those that cannot be negative, as logarithms
    smoothing: np.ndarray  # (POINTS, POINTS): the weight of each point near each other
    centre: np.ndarray  # px
    unit_length: np.ndarray  # px to a radius, across and down
    weight: np.ndarray  # (3, POINTS)


@dataclass(frozen=True)
class Match:
    """From one signature's points to another's."""

    costs: np.ndarray  # (ways, POINTS): how unlike its best partner each point looks
    moved: np.ndarray  # (POINTS, 2): its place, aligned to the other signature
    wholes: tuple[float, ...]  # as named in WHOLES


def prepare(ink: SignatureInk) -> Scan:
    traced = resample(ink.contours, np.eye(2), 1.5)
    centre, spread = traced.points.mean(axis=0), traced.points.std(axis=0) + 1
    radius = float(np.sqrt(spread.prod()))
    at = np.arange(POINTS) * len(traced.points) // POINTS
    looks = []
    for wanted in RADII:
        scaled = resample(ink.contours, np.eye(2) * wanted / radius, CONTOUR_STEP)
        looks.append(surroundings(scaled, traced.points[at] * np.float32(wanted / radius)))
    fine = resample(ink.contours, np.eye(2) * FINE / radius, CONTOUR_STEP)
    every = np.arange(len(fine.points))
    nearest = every[:: len(every) // 3000 + 1]
    gaps = traced.points[at] * (FINE / radius) @ fine.points[nearest].T
    nearest = nearest[(gaps - (fine.points[nearest] ** 2).sum(axis=1) / 2).argmax(axis=1)]
    order = np.argsort(nearest)
    looks.append(
        chords(fine, nearest[order], (3, 6, 12, 20, 32))[np.argsort(order)] / np.float32(3)
    )

    legs = chords(fine, every, (2, 5, 12))
    angles = np.arctan2(legs[:, 1::2], legs[:, ::2])
    bins = np.rint(angles / (2 * np.pi) * BINS).astype(int) % BINS
    hinge = np.bincount(bins[:, 1] * BINS + bins[:, 4], minlength=BINS**2)
    turns = np.abs((angles[:, :3] - angles[:, 3:]) % (2 * np.pi) - np.pi)
    area, length = ink.contours.extents
    traits = {
        "size": radius,
        "proportion": spread[0] / spread[1],
        "width of pen": ink.contours.pen,
        "length": length.sum() / radius,
        "pieces": 2 + ((area > 0) & (length > 0.3 * radius)).sum(),
        "loops": 2 + (area < -0.002 * radius**2).sum(),
        "tremor": 0.01 + np.median(turns[:, 0]),
        "curvature": 0.01 + np.median(turns[:, 2]),
    }
    places = (traced.points[at] - centre) / (
        unit_length := np.sqrt(spread * radius).astype(np.float32)
    )
    near = np.exp(-_squares(places, places) / np.float32(2 * STIFFNESS**2))
    x, y = ((traced.points - centre) / spread).T
    leaning = np.exp(2j * angles[:, 1]).mean()
    signed = {
        "rise of the line": (x * y).mean() * spread[1] / spread[0],
        "slant": leaning.imag,
        "flatness": leaning.real,
        "weight to one side": (x**3).mean() / 3,
        "weight above or below": (y**3).mean() / 3,
    }
    logarithms = {name: float(np.log(value)) for name, value in traits.items()}
    logarithms |= {name: float(value) for name, value in signed.items()}
    return Scan(
        ink,
        traced.points[at],
        places,
        looks,
        unit(np.sqrt(hinge)),
        logarithms,
        near,
        centre,
        unit_length,
        weight_along(ink.grey, ink.mask(), traced.points[at], places, ink.contours.pen),
    )


def match(one: Scan, other: Scan) -> tuple[Match, Match]:
    """Both ways."""
    unlike = [_squares(mine, theirs) for mine, theirs in zip(one.looks, other.looks, strict=True)]
    turned = [np.asarray(cv2.transpose(own)) for own in unlike]
    there, back = _one_way(one, other, turned), _one_way(other, one, unlike)
    return _completed(one, other, *there, back[1]), _completed(other, one, *back, there[1])


def is_copy(one: Scan, other: Scan) -> bool:
    """Whether a uniform stretch lays one exactly on the other, whatever a scan did to the edges."""
    points = other.ink.contours.points
    dense = ((points[:: len(points) // 2000 + 1] - other.centre) / other.unit_length).astype("f")
    mine, theirs = ((own.pixels - own.centre) @ (1, 1j) for own in (one, other))
    turned = mine[::3] * np.exp(0.5j * np.angle((theirs**2).sum() * (mine**2).sum().conjugate()))
    moved = np.c_[turned.real, turned.imag]
    moved = (moved * other.places.std(axis=0) / (moved.std(axis=0) + 1e-6)).astype("f")
    basis = np.c_[moved, np.ones(len(moved), np.float32)]
    solver = np.linalg.pinv(basis)
    lifted, apart = np.c_[dense, -(dense**2).sum(axis=1) / 2].T.copy(), np.inf
    for _ in range(FITS):
        nearest = dense[(np.c_[moved, basis[:, 2]] @ lifted).argmax(axis=1)]
        moved = basis @ (solver @ nearest)
        before, apart = apart, np.sort(np.hypot(*(moved - nearest).T))[int(0.85 * len(moved))]
        if apart < TRACED or apart > 0.95 * before:
            break
    return bool(apart < TRACED)


def _one_way(one: Scan, other: Scan, unlike: list[np.ndarray]) -> tuple[Match, np.ndarray]:
    """`unlike` has a row to each of the other's points. Also gives partners, by each finer look."""
    rough, moved = (unlike[0] + unlike[1]) / np.float32(2), one.places
    basis = np.c_[one.places, np.ones(POINTS, np.float32)]
    for _ in range(2):
        cost, partner = _best(rough, moved, other.places, LOOSE)
        trust = np.exp(-3 * cost / (cost.mean() + np.float32(1e-6)))[:, None]
        shift, held = other.places[partner] - one.places, 0.02 * trust.sum() * np.eye(3, dtype="f")
        uniform = basis @ np.linalg.solve(
            basis.T @ (trust * basis) + held, basis.T @ (trust * shift)
        )
        bend = one.smoothing @ (trust * (shift - uniform)) / (one.smoothing @ trust + 1e-6)
        moved = one.places + uniform + bend
    costs, partners = zip(*(_best(own, moved, other.places, TIGHT) for own in unlike), strict=True)
    strain = float(np.median(np.hypot(*(other.places[partner] - moved).T)))
    directions = float(np.linalg.norm(one.directions - other.directions))
    wholes = (strain, float(np.hypot(*bend.T).mean()), directions)
    return Match(np.sqrt(costs), moved, wholes), np.array(partners[1:])


def _completed(
    one: Scan, other: Scan, found: Match, partners: np.ndarray, returning: np.ndarray
) -> Match:
    """With what the partners show: their weight, their order, and whether they point back."""
    weights = np.abs(one.weight[:, None] - other.weight.take(partners, axis=1)).mean(axis=(1, 2))
    mine, theirs, moved = (
        own.view(np.complex64)[:, 0] for own in (one.places, other.places, found.moved)
    )
    jumps = np.diff(theirs[partners] - moved)
    missed = mine[np.take_along_axis(returning, partners, 1)] - mine
    strays = [np.minimum(np.abs(own), ASTRAY).mean() for own in (jumps, missed)]
    return Match(found.costs, found.moved, (*found.wholes, *weights, *strays))


def _squares(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """The squared distance of every pair of rows."""
    squares = one @ (-2 * other.T)
    squares += np.einsum("ij,ij->i", one, one)[:, None]
    squares += np.einsum("ij,ij->i", other, other)
    return np.maximum(squares, 0, out=squares)


def _best(
    unlike: np.ndarray, mine: np.ndarray, theirs: np.ndarray, weight: float
) -> tuple[np.ndarray, np.ndarray]:
    """Each of my points' least cost, of look and place together, and the partner that gives it."""
    x, y = np.ascontiguousarray(mine.T, np.float32)
    costs, partners = np.full(len(x), np.inf, np.float32), np.zeros(len(x), np.int32)
    _seek(unlike, x, y, theirs, np.float32(weight), costs, partners)
    return costs, partners


@kernel
def _seek(
    unlike: np.ndarray,
    x: np.ndarray,
    y: np.ndarray,
    theirs: np.ndarray,
    weight: np.float32,
    costs: np.ndarray,
    partners: np.ndarray,
) -> None:
    for other in range(len(theirs)):
        row, there_x, there_y, index = (
            unlike[other],
            theirs[other, 0],
            theirs[other, 1],
            np.int32(other),
        )
        for at in range(len(x)):
            dx, dy = x[at] - there_x, y[at] - there_y
            cost, best = row[at] + weight * (dx * dx + dy * dy), costs[at]
            partners[at] = index if cost < best else partners[at]
            costs[at] = cost if cost < best else best
