"""Local features of the contour, and their pooling into one vector by a codebook (VLAD).

A codebook holds typical stroke shapes. Each point of a page's contour is assigned to the nearest
shape, and the page's embedding records how its instances of each shape depart from that shape.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from rex.ink.contours import Contours
from rex.instruments.chords import chords
from rex.instruments.surroundings import surroundings
from rex.kernel import kernel
from rex.writers.vectors import l2_normalize


@dataclass(frozen=True)
class FeatureFamily:
    """One kind of local feature, taken at points of the contour."""

    extract: Callable[[Contours, np.ndarray], np.ndarray]  # gives a row for each point's index
    shape_count: int  # in its codebook
    dimensions: int  # of a feature, once it is projected
    max_points: int  # that are sampled on a page
    reach: int  # steps of contour, on each side of a point, that show its shape

    def sample_points(self, contours: Contours) -> np.ndarray:
        """Return the indices of up to `max_points` points, spread evenly along the contour."""
        total = len(contours.points)
        count = min(self.max_points, total)
        return np.arange(count) * total // count


def _surroundings_at(contours: Contours, indices: np.ndarray) -> np.ndarray:
    return surroundings(contours, contours.points[indices])


FAMILIES = {
    "curves": FeatureFamily(
        partial(chords, steps=(1, 2, 4, 6, 9, 13)),
        shape_count=96,
        dimensions=24,
        max_points=8_000,
        reach=13,
    ),
    "strokes": FeatureFamily(
        partial(chords, steps=(3, 6, 10, 15, 22, 32)),
        shape_count=96,
        dimensions=24,
        max_points=8_000,
        reach=32,
    ),
    "surroundings": FeatureFamily(
        _surroundings_at, shape_count=64, dimensions=40, max_points=4_000, reach=12
    ),
}
_FAMILY_ENDS = np.cumsum([family.shape_count * family.dimensions for family in FAMILIES.values()])
EMBEDDING_LENGTH = int(_FAMILY_ENDS[-1])
# The first two families follow the edge of one stroke, and the third sees what lies near it.
# Those are two views of a hand, and these are their columns in an embedding.
VIEWS = (slice(0, int(_FAMILY_ENDS[1])), slice(int(_FAMILY_ENDS[1]), EMBEDDING_LENGTH))


@dataclass(frozen=True)
class Codebook:
    """The shapes of one family of features, in coordinates that are partly whitened.

    Attributes
    ----------
    projection : (F, D) ndarray
        From the F numbers of a raw feature to the family's D dimensions.
    centres : (S, D) ndarray
        The k-means centre of each shape.
    """

    projection: np.ndarray
    centres: np.ndarray

    def assign(self, features: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Assign each local feature to the nearest shape, by Euclidean distance.

        Parameters
        ----------
        features : (N, F) ndarray

        Returns
        -------
        shapes : (N,) ndarray of int
        coordinates : (N, D) ndarray
            The projected features.
        """
        coordinates = features @ self.projection
        # The nearest centre c to a point x is the one with the highest x.c - c.c / 2.
        nearness = coordinates @ self.centres.T
        nearness -= self._half_squared_norms
        return nearness.argmax(axis=1), coordinates

    def pool(self, features: np.ndarray) -> np.ndarray:
        """Pool local features into a VLAD vector, in which every shape weighs the same.

        Parameters
        ----------
        features : (N, F) ndarray

        Returns
        -------
        vlad : (S * D,) ndarray of float32
            Of unit length.
        """
        sums, _ = self._residual_sums(features, halves=0)
        return _normalize_vlad(sums)

    def pool_halves(self, features: np.ndarray, halves: np.ndarray) -> np.ndarray:
        """Pool all of the features, and each of two halves of them.

        Parameters
        ----------
        features : (N, F) ndarray
        halves : (N,) ndarray of int
            The half that each feature belongs to, 0 or 1.

        Returns
        -------
        vlads : (3, S * D) ndarray of float32
            The whole, the first half and the second half.
        """
        first, second = self._residual_sums(features, halves)
        return np.array([_normalize_vlad(sums) for sums in (first + second, first, second)])

    def _residual_sums(self, features: np.ndarray, halves: np.ndarray | int) -> np.ndarray:
        """Sum the unit residuals from each shape in each half, as a (2, S, D) array."""
        shape_count, dimensions = self.centres.shape
        shapes, residuals = self.assign(features)
        residuals -= self.centres.take(shapes, axis=0)
        squared_norms = np.einsum("ij,ij->i", residuals, residuals)
        sums = np.zeros((2 * shape_count, dimensions), np.float32)
        _add_unit_residuals(residuals, squared_norms, shapes + shape_count * halves, sums)
        return sums.reshape(2, shape_count, dimensions)

    @cached_property
    def _half_squared_norms(self) -> np.ndarray:
        return (self.centres**2).sum(axis=1) / 2


def _normalize_vlad(sums: np.ndarray) -> np.ndarray:
    """Take signed square roots, normalise each shape (intra-normalisation), and then the whole."""
    roots = np.sign(sums) * np.sqrt(np.abs(sums))
    return l2_normalize(l2_normalize(roots).ravel())


@kernel
def _add_unit_residuals(
    residuals: np.ndarray, squared_norms: np.ndarray, target_rows: np.ndarray, sums: np.ndarray
) -> None:
    for point in range(len(residuals)):
        residual = residuals[point]
        total = sums[target_rows[point]]
        scale = np.float32(1 / np.sqrt(squared_norms[point] + 1e-9))
        for dimension in range(len(residual)):
            total[dimension] += residual[dimension] * scale
