"""Why two documents are alike: their direct likeness is a sum, with one term to each shape."""

from dataclasses import dataclass
from itertools import islice

import numpy as np

from rex.ink.find import UNITS, Ink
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
    differing: list[Shape]


def explain(
    space: Space, vectors: np.ndarray, inks: list[Ink], shared: int, differing: int
) -> Explanation:
    """Of two stored vectors, and the ink that they were made from."""
    centred = space.centred(vectors)
    pulls = np.array([space.pull(vectors[0], vectors[1]), space.pull(vectors[1], vectors[0])])
    terms = np.add.reduceat((centred * pulls).mean(axis=0), _ENDS[:-1])
    pages = [_Page(ink) for ink in inks]

    def shape(number: int) -> Shape | None:
        name, centre = _NAMES[number]
        own = slice(_ENDS[number], _ENDS[number + 1])
        way = pulls[:, own].mean(axis=0)
        ways = (
            [way, way]
            if terms[number] > 0
            else [centred[0, own] - centred[1, own], centred[1, own] - centred[0, own]]
        )
        found = [
            page.instances(name, centre, own_way) for page, own_way in zip(pages, ways, strict=True)
        ]
        if not all(len(points) for points, _ in found):
            return None
        if terms[number] > 0:  # The two that are most alike come first.
            apart = ((found[0][1][:, None] - found[1][1]) ** 2).sum(axis=2)
            firsts = np.unravel_index(apart.argmin(), apart.shape)
            found = [
                (np.roll(points, -first), at)
                for (points, at), first in zip(found, firsts, strict=True)
            ]
        crowd = space.centred(space.fitted[:, own], own) @ way
        return Shape(
            name,
            float(terms[number]),
            float((crowd >= (centred[:, own] @ way).min() - 1e-7).mean()),
            [
                [page.stretch(name, at) for at in points]
                for page, (points, _) in zip(pages, found, strict=True)
            ],
        )

    order = np.argsort(-terms)
    alike = filter(None, (shape(own) for own in order if terms[own] > 0))
    unlike = filter(None, (shape(own) for own in order[::-1] if terms[own] < 0))
    return Explanation(terms, list(islice(alike, shared)), list(islice(unlike, differing)))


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
        spots = self.ink.contours.points[at[order]] // (2 * UNITS)
        best = order[np.sort(np.unique(spots, axis=0, return_index=True)[1])[:INSTANCES]]
        return at[best], coordinates[best]

    def stretch(self, name: str, point: int) -> np.ndarray:
        contours = self.ink.contours
        first, end, _ = contours.spans[np.searchsorted(contours.spans[:, 1], point, "right")]
        reach = min(FAMILIES[name].reach, (end - first) // 2)
        along = first + (point - first + np.arange(-reach, reach + 1)) % (end - first)
        return self.ink.in_pixels(contours.points[along])
