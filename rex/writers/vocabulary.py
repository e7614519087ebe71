"""The stroke shapes that Rex knows, and how a page's points are pooled by them (VLAD)."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from rex.ink.contours import Contours
from rex.instruments.chords import chords
from rex.instruments.surroundings import surroundings
from rex.kernel import kernel
from rex.writers.vectors import unit


@dataclass(frozen=True)
class Family:
    """One way to look at a point of the contour."""

    look: Callable[[Contours, np.ndarray], np.ndarray]
    shapes: int
    numbers: int  # to a shape
    points: int  # looked at on a page, at most
    reach: int  # steps of contour on each side of the point that show its shape

    def spread_over(self, contours: Contours) -> np.ndarray:
        count = min(self.points, total := len(contours.points))
        return np.arange(count) * total // count


FAMILIES = {
    "curves": Family(partial(chords, steps=(1, 2, 4, 6, 9, 13)), 96, 24, 8_000, 13),
    "strokes": Family(partial(chords, steps=(3, 6, 10, 15, 22, 32)), 96, 24, 8_000, 32),
    "surroundings": Family(lambda own, at: surroundings(own, own.points[at]), 64, 40, 4_000, 12),
}
# The first two follow one stroke's edge, and the third sees what lies near: two views of a hand.
_LENGTHS = np.cumsum([family.shapes * family.numbers for family in FAMILIES.values()])
LENGTH = int(_LENGTHS[-1])
VIEWS = (slice(0, int(_LENGTHS[1])), slice(int(_LENGTHS[1]), LENGTH))


@dataclass(frozen=True)
class Codebook:
    """A family's shapes, in coordinates that are partly whitened."""

    projection: np.ndarray  # (the family's own numbers, numbers)
    centres: np.ndarray  # (shapes, numbers)

    def place(self, looks: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each point's nearest shape, and its own coordinates."""
        coordinates = looks @ self.projection
        nearness = coordinates @ self.centres.T
        nearness -= self._half_squares
        return nearness.argmax(axis=1), coordinates

    def pool(self, looks: np.ndarray) -> np.ndarray:
        """How the page's instances of each shape differ from it. Every shape weighs the same."""
        return _evened(self._sums(looks, 0)[0])

    def pool_halves(self, looks: np.ndarray, second: np.ndarray) -> np.ndarray:
        """The same for all the points, for those that are not `second`, and for those that are."""
        one, other = self._sums(looks, second)
        return np.array([_evened(own) for own in (one + other, one, other)])

    def _sums(self, looks: np.ndarray, second: np.ndarray | int) -> np.ndarray:
        sums = np.zeros((2 * len(self.centres), self.centres.shape[1]), np.float32)
        shape, coordinates = self.place(looks)
        coordinates -= self.centres.take(shape, axis=0)
        squares = np.einsum("ij,ij->i", coordinates, coordinates)
        _add_directions(coordinates, squares, shape + len(self.centres) * second, sums)
        return sums.reshape(2, *self.centres.shape)

    @cached_property
    def _half_squares(self) -> np.ndarray:
        return (self.centres**2).sum(axis=1) / 2


def _evened(sums: np.ndarray) -> np.ndarray:
    return unit(unit(np.sign(sums) * np.sqrt(np.abs(sums))).ravel())


@kernel
def _add_directions(
    offsets: np.ndarray, squares: np.ndarray, shape: np.ndarray, sums: np.ndarray
) -> None:
    for point in range(len(offsets)):
        own, total = offsets[point], sums[shape[point]]
        scale = np.float32(1 / np.sqrt(squares[point] + 1e-9))
        for number in range(len(own)):
            total[number] += own[number] * scale
