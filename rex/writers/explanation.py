"""Why two documents are alike: their direct likeness is a sum, with one term to each shape."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice

import numpy as np

from rex.ink.find import UNITS_PER_SIZE, Ink
from rex.writers.model import shipped
from rex.writers.space import Space
from rex.writers.vectors import unit
from rex.writers.vocabulary import FAMILIES

INSTANCES = 12  # of a shape that are shown on each page

_NAMES = [(name, shape) for name, own in FAMILIES.items() for shape in range(own.shapes)]
_ENDS = np.cumsum([0, *(FAMILIES[name].numbers for name, _ in _NAMES)])


@dataclass(frozen=True)
class Shape:
    family: str
    adds: float  # to the direct likeness; negative if the two write it in opposite ways
    share: float  # of the collection that leans the same way as far as both of them do
    instances: list[list[np.ndarray]]  # on each page: stretches of contour in px, the best first


@dataclass(frozen=True)
class Explanation:
    terms: np.ndarray  # of every shape. Their sum is the direct likeness.
    shared: list[Shape]
    differing: list[Shape]  # those that add least


def explain_in(
    space: Space, vectors: np.ndarray, inks: list[Ink], shared: int, differing: int
) -> Explanation:
    """Of two stored vectors, and the ink that they were made from."""
    centred = space.centred(vectors)
    pulls = np.array([space.pull(vectors[0], vectors[1]), space.pull(vectors[1], vectors[0])])

    def share(own: slice, way: np.ndarray) -> float:
        crowd = space.centred(space.fitted[:, own], own) @ way
        return float((crowd >= (centred[:, own] @ way).min() - 1e-7).mean())

    return explain(centred, pulls, inks, shared, differing, share)


def explain(
    centred: np.ndarray,
    pulls: np.ndarray,
    inks: list[Ink],
    shared: int,
    differing: int,
    share: Callable[[slice, np.ndarray], float] = lambda own, way: math.nan,
) -> Explanation:
    """Of two vectors, and what each of their numbers adds to the likeness, per unit."""
    terms = np.add.reduceat((centred * pulls).mean(axis=0), _ENDS[:-1])
    pages = [_Page(ink) for ink in inks]

    def shape(number: int, alike: bool) -> Shape | None:
        name, centre = _NAMES[number]
        own = slice(_ENDS[number], _ENDS[number + 1])
        way, gap = pulls[:, own].mean(axis=0), centred[0, own] - centred[1, own]
        mine, here = pages[0].instances(name, centre, way if alike else gap)
        theirs, there = pages[1].instances(name, centre, way if alike else -gap)
        if not len(mine) or not len(theirs):
            return None
        if alike:  # The two that are most alike come first.
            first, second = divmod(((here[:, None] - there) ** 2).sum(axis=2).argmin(), len(there))
            mine, theirs = np.roll(mine, -first), np.roll(theirs, -second)
        instances = [pages[0].stretches(name, mine), pages[1].stretches(name, theirs)]
        return Shape(name, float(terms[number]), share(own, way), instances)

    order = np.argsort(-terms)
    most = filter(None, (shape(number, True) for number in order if terms[number] > 0))
    least = filter(None, (shape(number, False) for number in order[::-1]))
    return Explanation(terms, list(islice(most, shared)), list(islice(least, differing)))


class _Page:
    """The same points, and the same nearest shapes, that the handprint was pooled from."""

    def __init__(self, ink: Ink) -> None:
        self.ink, self.placed = ink, {}
        for name, family in FAMILIES.items():
            at = family.spread_over(ink.contours)
            self.placed[name] = at, *shipped().codebooks[name].place(family.look(ink.contours, at))

    def instances(self, name: str, centre: int, way: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The points of a shape that lean furthest one way, no two on the same spot."""
        at, shape, coordinates = self.placed[name]
        at, coordinates = at[shape == centre], coordinates[shape == centre]
        order = np.argsort(-unit(coordinates - shipped().codebooks[name].centres[centre]) @ way)
        spots = self.ink.contours.points[at[order]] // (2 * UNITS_PER_SIZE)
        best = order[np.sort(np.unique(spots, axis=0, return_index=True)[1])[:INSTANCES]]
        return at[best], coordinates[best]

    def stretches(self, name: str, points: np.ndarray) -> list[np.ndarray]:
        return [self._stretch(name, point) for point in points]

    def _stretch(self, name: str, point: int) -> np.ndarray:
        contours = self.ink.contours
        first, end, _ = contours.spans[np.searchsorted(contours.spans[:, 1], point, "right")]
        reach = min(FAMILIES[name].reach, (end - first) // 2)
        along = first + (point - first + np.arange(-reach, reach + 1)) % (end - first)
        return self.ink.in_pixels(contours.points[along])
