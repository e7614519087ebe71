"""Why two documents are alike: their cosine similarity is a sum, with one term for each shape."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice

import numpy as np

from rex.ink.find import UNITS_PER_SIZE, Ink
from rex.writers.embedding.codebook import FAMILIES
from rex.writers.embedding.model import shipped_model
from rex.writers.embedding.projection import Projection
from rex.writers.vectors import l2_normalize

MAX_INSTANCES = 12  # of a shape, that are shown on each page
SPOT_WIDTH = 2 * UNITS_PER_SIZE  # Only one instance is shown from each square of this width.

# Each shape's family and its row in that family's codebook, in the order of an embedding.
_SHAPES = [(name, row) for name, family in FAMILIES.items() for row in range(family.shape_count)]
# The column of an embedding at which each shape starts, and then the end of the last.
_SHAPE_STARTS = np.cumsum([0, *(FAMILIES[name].dimensions for name, _ in _SHAPES)])


@dataclass(frozen=True)
class Shape:
    """One shape of the codebook, as two documents write it.

    Attributes
    ----------
    family : str
    adds : float
        Its term in the cosine similarity. It is negative if the two write it in opposite ways.
    share : float
        The share of the collection that departs from the mean in the same direction, as far as
        both documents do. It is NaN where there is no collection.
    instances : list of list of (P, 2) ndarray
        For each of the two pages, stretches of contour in pixels, the clearest first.
    """

    family: str
    adds: float
    share: float
    instances: list[list[np.ndarray]]


@dataclass(frozen=True)
class Explanation:
    """The similarity of two documents, split by shape."""

    terms: np.ndarray  # one for every shape. Their sum is the cosine similarity.
    shared: list[Shape]  # the shapes that add most
    differing: list[Shape]  # the shapes that add least


def explain_in_collection(
    projection: Projection, vectors: np.ndarray, inks: list[Ink], shared: int, differing: int
) -> Explanation:
    """Split the similarity of two documents, in a collection's coordinates, by shape.

    Parameters
    ----------
    projection : Projection
    vectors : (2, EMBEDDING_LENGTH) ndarray of int8
        The two stored embeddings.
    inks : list of Ink
        The ink that each was made from.
    shared, differing : int
        The numbers of shapes of each kind to show.
    """
    centred = projection.centre(vectors)
    weights = np.array(
        [
            projection.similarity_weights(vectors[0], vectors[1]),
            projection.similarity_weights(vectors[1], vectors[0]),
        ]
    )

    def share_of_collection(columns: slice, direction: np.ndarray) -> float:
        departures = projection.centre(projection.fitted[:, columns], columns) @ direction
        lesser_departure = (centred[:, columns] @ direction).min()
        # The margin lets the two documents count themselves, whatever the rounding.
        return float((departures >= lesser_departure - 1e-7).mean())

    return explain(centred, weights, inks, shared, differing, share_of_collection)


def explain(
    centred: np.ndarray,
    weights: np.ndarray,
    inks: list[Ink],
    shared: int,
    differing: int,
    share_of_collection: Callable[[slice, np.ndarray], float] | None = None,
) -> Explanation:
    """Split a similarity by shape, and find instances of the telling shapes on both pages.

    Parameters
    ----------
    centred : (2, EMBEDDING_LENGTH) ndarray
        The two embeddings.
    weights : (2, EMBEDDING_LENGTH) ndarray
        The dot product of each row with the same row of `centred` is the similarity.
    inks : list of Ink
        The ink that each embedding was made from.
    shared, differing : int
        The numbers of shapes of each kind to show. A shape that either page lacks is skipped.
    share_of_collection : callable, optional
        It gives `Shape.share`, from a shape's columns and a direction in them.
    """
    terms = np.add.reduceat((centred * weights).mean(axis=0), _SHAPE_STARTS[:-1])
    first_page, second_page = (_AssignedPage(ink) for ink in inks)

    def describe_shape(index: int, is_shared: bool) -> Shape | None:
        family, row = _SHAPES[index]
        columns = slice(_SHAPE_STARTS[index], _SHAPE_STARTS[index + 1])
        common_direction = weights[:, columns].mean(axis=0)
        if is_shared:
            first_direction = second_direction = common_direction
        else:
            first_direction = centred[0, columns] - centred[1, columns]
            second_direction = -first_direction
        first_points, first_features = first_page.instances(family, row, first_direction)
        second_points, second_features = second_page.instances(family, row, second_direction)
        if not len(first_points) or not len(second_points):
            return None
        if is_shared:  # The two instances that are most alike come first.
            first_index, second_index = _closest_pair(first_features, second_features)
            first_points = np.roll(first_points, -first_index)
            second_points = np.roll(second_points, -second_index)
        instances = [
            [first_page.stretch_around(family, point) for point in first_points],
            [second_page.stretch_around(family, point) for point in second_points],
        ]
        share = share_of_collection(columns, common_direction) if share_of_collection else math.nan
        return Shape(family, float(terms[index]), share, instances)

    # These are lazy, so that only the shapes that are shown are looked for on the pages.
    order = np.argsort(-terms)
    adding_most = (describe_shape(index, is_shared=True) for index in order if terms[index] > 0)
    adding_least = (describe_shape(index, is_shared=False) for index in order[::-1])
    return Explanation(
        terms,
        shared=list(islice(filter(None, adding_most), shared)),
        differing=list(islice(filter(None, adding_least), differing)),
    )


def _closest_pair(first: np.ndarray, second: np.ndarray) -> tuple[int, int]:
    """Return the row of `first` and the row of `second` that are nearest to each other."""
    squared_distances = ((first[:, None] - second) ** 2).sum(axis=2)
    return divmod(int(squared_distances.argmin()), len(second))


class _AssignedPage:
    """A page's sampled points and their nearest shapes, just as its embedding was pooled."""

    def __init__(self, ink: Ink) -> None:
        self.ink = ink
        self.codebooks = shipped_model().codebooks
        self.assignments = {}
        for name, family in FAMILIES.items():
            points = family.sample_points(ink.contours)
            shapes, features = self.codebooks[name].assign(family.extract(ink.contours, points))
            self.assignments[name] = (points, shapes, features)

    def instances(
        self, family: str, shape: int, direction: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Find the instances of a shape that depart from it most nearly in one direction.

        Return their indices in the contour and their projected features. No two share a spot.
        """
        points, shapes, features = self.assignments[family]
        points = points[shapes == shape]
        features = features[shapes == shape]
        residuals = l2_normalize(features - self.codebooks[family].centres[shape])
        order = np.argsort(-residuals @ direction)
        spots = self.ink.contours.points[points[order]] // SPOT_WIDTH
        _, first_in_spot = np.unique(spots, axis=0, return_index=True)
        best = order[np.sort(first_in_spot)[:MAX_INSTANCES]]
        return points[best], features[best]

    def stretch_around(self, family: str, point: int) -> np.ndarray:
        """Return the stretch of contour that shows a point's shape, as (P, 2) pixels."""
        contours = self.ink.contours
        outline = np.searchsorted(contours.spans[:, 1], point, "right")
        start, end, _ = contours.spans[outline]
        length = end - start
        reach = min(FAMILIES[family].reach, length // 2)
        # An outline is closed, so the stretch wraps around its end.
        indices = start + (point - start + np.arange(-reach, reach + 1)) % length
        return self.ink.in_pixels(contours.points[indices])
