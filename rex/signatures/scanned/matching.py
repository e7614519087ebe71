"""Compare two scanned signatures point by point, after an elastic alignment."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from rex.kernel import kernel
from rex.signatures.scanned.features import POINTS, Scan, squared_distances

# The cost of lying one radius from a partner, which is added to the descriptors' squared distance.
ALIGNING_POSITION_COST = 0.25
ALIGNED_POSITION_COST = 1.0
ALIGNMENT_ROUNDS = 2
AFFINE_RIDGE = 0.02  # of the total weight. It holds the affine part near the identity.
MAX_STRAY = 0.3  # radii. A partner that is further off than this is simply the wrong one.

# The test for a copy.
MAX_COPY_DISTANCE = 0.032  # radii within which nearly all of a copy lies, once laid on its model
COPY_QUANTILE = 0.85  # is what "nearly all" means
MAX_COPY_ITERATIONS = 12
MAX_COPY_POINTS = 2000  # of the model's contour
STALLED = 0.95  # of the last distance. An iteration that leaves more has stopped converging.

# The names that a user sees. A local distance has a value at each point, and there is one to each
# of `Scan.descriptors`. A global distance has one value for the whole signature.
LOCAL_DISTANCES = (
    "the forms of whole letters",
    "the forms of strokes",
    "fine detail",
    "the run of the edge",
)
GLOBAL_DISTANCES = (
    "the placing of the parts",
    "the bending needed to fit",
    "the directions of strokes",
    "thick and thin along the stroke",
    "heavy and light letters",
    "dark and pale along the stroke",
    "the continuity of strokes",
    "how clearly the parts pair off",
)


@dataclass(frozen=True)
class Match:
    """The distances from the points of one signature to those of another."""

    costs: np.ndarray  # (LOCAL_DISTANCES, POINTS): how unlike its best partner each point is
    aligned_positions: np.ndarray  # (POINTS, 2): where each lies on the other signature, in radii
    global_distances: tuple[float, ...]  # as named in GLOBAL_DISTANCES


def match(first: Scan, second: Scan) -> tuple[Match, Match]:
    """Align each signature to the other, and pair each point with its most similar one nearby.

    Parameters
    ----------
    first, second : Scan

    Returns
    -------
    forward, backward : Match
        The costs at the points of `first`, and at those of `second`.
    """
    pairs = zip(first.descriptors, second.descriptors, strict=True)
    distances = [squared_distances(*pair) for pair in pairs]
    transposed = [np.asarray(cv2.transpose(matrix)) for matrix in distances]
    forward, forward_partners = _match_one_way(first, second, transposed)
    backward, backward_partners = _match_one_way(second, first, distances)
    return (
        _with_partner_distances(first, second, forward, forward_partners, backward_partners),
        _with_partner_distances(second, first, backward, backward_partners, forward_partners),
    )


def is_copy(suspect: Scan, model: Scan) -> bool:
    """Test whether an affine map lays one signature exactly on another.

    The map is found by iterative closest points. Only positions are compared, so it does not
    matter what a scanner did to the edges.

    Parameters
    ----------
    suspect, model : Scan

    Returns
    -------
    bool
    """
    outline = model.ink.contours.points
    outline = outline[:: len(outline) // MAX_COPY_POINTS + 1]
    targets = ((outline - model.centre) / model.unit_length).astype(np.float32)
    # In homogeneous coordinates, the largest product with these belongs to the nearest target.
    lifted_targets = np.c_[targets, -(targets**2).sum(axis=1) / 2].T.copy()

    points = _roughly_laid_on(suspect, model)
    ones = np.ones(len(points), np.float32)
    basis = np.c_[points, ones]
    least_squares = np.linalg.pinv(basis)
    distance = np.inf
    for _ in range(MAX_COPY_ITERATIONS):
        nearest = targets[(np.c_[points, ones] @ lifted_targets).argmax(axis=1)]
        points = basis @ (least_squares @ nearest)
        last_distance = distance
        distance = np.sort(np.hypot(*(points - nearest).T))[int(COPY_QUANTILE * len(points))]
        if distance < MAX_COPY_DISTANCE or distance > STALLED * last_distance:
            break
    return bool(distance < MAX_COPY_DISTANCE)


def _roughly_laid_on(suspect: Scan, model: Scan) -> np.ndarray:
    """Turn every third point onto the model's principal axis, and scale them to its spread."""
    suspect_points = (suspect.pixels - suspect.centre) @ (1, 1j)
    model_points = (model.pixels - model.centre) @ (1, 1j)
    doubled_angle = np.angle((model_points**2).sum() * (suspect_points**2).sum().conjugate())
    turned = suspect_points[::3] * np.exp(0.5j * doubled_angle)
    points = np.c_[turned.real, turned.imag]
    return (points * model.positions.std(axis=0) / (points.std(axis=0) + 1e-6)).astype(np.float32)


def _match_one_way(
    source: Scan, target: Scan, distances: list[np.ndarray]
) -> tuple[Match, np.ndarray]:
    """Align `source` to `target` by an affine map and a smooth bend, and then pair the points.

    `distances` has a (target points, source points) matrix for each descriptor. The match has only
    the first three global distances. Beside it come the (3, POINTS) partners by each descriptor
    but the coarsest.
    """
    coarse_distances = (distances[0] + distances[1]) / np.float32(2)
    basis = np.c_[source.positions, np.ones(POINTS, np.float32)]
    aligned = source.positions
    for _ in range(ALIGNMENT_ROUNDS):
        cost, partner = _best_partners(coarse_distances, aligned, target, ALIGNING_POSITION_COST)
        trust = np.exp(-3 * cost / (cost.mean() + np.float32(1e-6)))[:, None]
        shift = target.positions[partner] - source.positions
        ridge = AFFINE_RIDGE * trust.sum() * np.eye(3, dtype=np.float32)
        affine = np.linalg.solve(basis.T @ (trust * basis) + ridge, basis.T @ (trust * shift))
        affine_shift = basis @ affine
        weighted_rest = trust * (shift - affine_shift)
        bend = source.smoothing @ weighted_rest / (source.smoothing @ trust + 1e-6)
        aligned = source.positions + affine_shift + bend

    best = [_best_partners(matrix, aligned, target, ALIGNED_POSITION_COST) for matrix in distances]
    costs, partners = zip(*best, strict=True)
    misplacement = float(np.median(np.hypot(*(target.positions[partner] - aligned).T)))
    bending = float(np.hypot(*bend.T).mean())
    hinge_distance = float(np.linalg.norm(source.hinge - target.hinge))
    global_distances = (misplacement, bending, hinge_distance)
    return Match(np.sqrt(costs), aligned, global_distances), np.array(partners[1:])


def _with_partner_distances(
    source: Scan, target: Scan, one_way: Match, partners: np.ndarray, partners_back: np.ndarray
) -> Match:
    """Add what the partners show: their weight, their order, and whether they point back."""
    partner_weight = target.weight.take(partners, axis=1)
    weight_distances = np.abs(source.weight[:, None] - partner_weight).mean(axis=(1, 2))

    source_points = _as_complex(source.positions)
    offsets = _as_complex(target.positions)[partners] - _as_complex(one_way.aligned_positions)
    jumps = np.diff(offsets)
    round_trips = source_points[np.take_along_axis(partners_back, partners, 1)] - source_points
    strays = [np.minimum(np.abs(errors), MAX_STRAY).mean() for errors in (jumps, round_trips)]
    global_distances = (*one_way.global_distances, *weight_distances, *strays)
    return replace(one_way, global_distances=global_distances)


def _as_complex(points: np.ndarray) -> np.ndarray:
    return points.view(np.complex64)[:, 0]


def _best_partners(
    distances: np.ndarray, points: np.ndarray, target: Scan, position_cost: float
) -> tuple[np.ndarray, np.ndarray]:
    """Return each point's least cost, of descriptor and position together, and its partner."""
    x, y = np.ascontiguousarray(points.T, np.float32)
    costs = np.full(len(x), np.inf, np.float32)
    partners = np.zeros(len(x), np.int32)
    _find_partners(distances, x, y, target.positions, np.float32(position_cost), costs, partners)
    return costs, partners


@kernel
def _find_partners(
    distances: np.ndarray,
    x: np.ndarray,
    y: np.ndarray,
    targets: np.ndarray,
    position_cost: np.float32,
    costs: np.ndarray,
    partners: np.ndarray,
) -> None:
    """Lower `costs` and set `partners`. The inner loop has no branch, so that it vectorises."""
    for target in range(len(targets)):
        row = distances[target]
        target_x = targets[target, 0]
        target_y = targets[target, 1]
        index = np.int32(target)
        for point in range(len(x)):
            dx = x[point] - target_x
            dy = y[point] - target_y
            cost = row[point] + position_cost * (dx * dx + dy * dy)
            best = costs[point]
            partners[point] = index if cost < best else partners[point]
            costs[point] = cost if cost < best else best
