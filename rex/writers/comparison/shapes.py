"""The default method: the likeness of two handprints, beside how alike each is to itself.

Each sample is measured whole and in two interleaved halves. The halves show how much likeness one
writer can be expected to reach with this script, this pen and this amount of writing. Whatever the
population has in common is damped first, so a shared rarity counts for more than a shared habit.
"""

import numpy as np

from rex.ink.contours import Contours
from rex.ink.find import UNITS_PER_SIZE, Ink
from rex.writers.model import shipped
from rex.writers.vectors import Arrays, principal, unit
from rex.writers.vocabulary import FAMILIES

LABEL = "Stroke shapes"
SQUARE = 3 * UNITS_PER_SIZE  # The halves are the two colours of a chessboard of such squares.
DIRECTIONS = 50  # that a population's hands most often lie in
SHAKY = 0.1  # keeps a ratio to a small expected likeness from being mere chance
FLOOR = 30  # times the mean variance. A direction with less than that is hardly damped.


def measure(ink: Ink, chosen: np.ndarray) -> np.ndarray:
    return measure_contours(ink.contours.of(chosen).packed())


def measure_contours(contours: Contours) -> np.ndarray:
    """(3, numbers): the whole, and its halves."""
    model, parts = shipped(), []
    for name, family in FAMILIES.items():
        at = family.spread_over(contours)
        second = (contours.points[at] // SQUARE).sum(axis=1) % 2 == 1
        parts.append(model.codebooks[name].pool_halves(family.look(contours, at), second))
    return model.steadied(np.hstack(parts)) - model.mean


def fit_space(vectors: np.ndarray) -> Arrays:
    """From (samples, 3, numbers) of a population. It needs no labels."""
    wholes = vectors[:, 0]
    squares, directions = principal(wholes, DIRECTIONS)
    floor = FLOOR * (wholes**2).sum() / wholes.shape[1]
    common = directions * np.sqrt(1 - np.sqrt(floor / (floor + squares)))
    return {"common": common.astype("f2"), "mean": unit(wholes.mean(axis=0)).astype("f2")}


def damped(space: Arrays, vectors: np.ndarray) -> np.ndarray:
    rows, common = vectors.reshape(-1, vectors.shape[-1]), space["common"].astype("f", copy=False)
    return (rows - rows @ common @ common.T).reshape(vectors.shape)


def evidence(space: Arrays, known: np.ndarray, questioned: np.ndarray) -> np.ndarray:
    """(known, questioned, 4): the likeness; that expected of one writer, and its square, both
    negated; and the first over the second."""
    one, other = (unit(damped(space, own)) for own in (known, questioned))
    expected = np.sqrt(np.outer(_consistency(one), _consistency(other)))
    likeness = one[:, 0] @ other[:, 0].T
    return np.dstack([likeness, -expected, -(expected**2), likeness / (expected + SHAKY)])


def familiarity(space: Arrays, vectors: np.ndarray) -> np.ndarray:
    """The share of each hand that the population accounts for, and less if it lies opposite to
    the population's mean. The halves are multiplied, so that chance drops out."""
    before, after = (
        (own[:, 1] * own[:, 2]).sum(axis=1) for own in (vectors, damped(space, vectors))
    )
    toward = vectors[:, 0] @ space["mean"] / np.sqrt(before.clip(0.05))
    return (1 - after / before.clip(1e-3)) * (1 + toward.clip(-1)) ** 2


def _consistency(vectors: np.ndarray) -> np.ndarray:
    """The likeness of the halves, raised to that of two wholes (Spearman and Brown)."""
    halves = (vectors[:, 1] * vectors[:, 2]).sum(axis=1).clip(0.01)
    return 2 * halves / (1 + halves)
