"""Where the hand changes along a sequence of pages or lines.

Stints that lie side by side are joined, the most alike first, until each boundary that is left is
a clear drop: the likeness across it, as a share of the likeness on its two sides.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from rex.writers.comparison import shapes
from rex.writers.comparison.reference import built_in
from rex.writers.comparison.writing import WORD, steadiness
from rex.writers.vectors import unit

REACH = 8  # steps on each side of a boundary that are compared
NEAR = 2  # the same, for the drift
USUAL = 0.55  # the likeness of two steps of one hand, where the sequence is too short to tell
LEAST_DROP = 0.2  # between long stints. One hand drifts by less.
DOUBT = 0.44  # more than that is asked between two single pages, and more again between lines


@dataclass(frozen=True)
class Change:
    at: int  # the first step of the new stint
    strength: float  # from 0, no drop in likeness, to 1, nothing in common


class Sequence:
    def __init__(self, vectors: np.ndarray, amounts: np.ndarray) -> None:
        """Handprints' vectors in order, and their points of contour."""
        self.steady = steadiness(amounts / WORD)
        rows = unit(shapes.damped(built_in().space, vectors.astype(np.float32)))
        self.products, self.weights = rows @ rows.T, np.outer(self.steady, self.steady)
        steps = np.diag(self.products, 1) / np.diag(self.weights, 1)
        self.usual = float(np.quantile([*steps, USUAL], 0.7))

    def drift(self) -> list[float]:
        """The drop at each gap, from a few steps on each side."""
        count = len(self.steady)
        return [
            round(self._drop(max(at - NEAR, 0), at, min(at + NEAR, count))[0], 3)
            for at in range(1, count)
        ]

    def changes(self) -> list[Change]:
        edges = list(range(len(self.steady) + 1))
        drops = [self._drop(*edges[at : at + 3]) for at in range(len(edges) - 2)]
        while drops and min(margins := [drop - needed for drop, needed in drops]) < 0:
            weakest = int(np.argmin(margins))
            del edges[weakest + 1], drops[weakest]
            for at in {max(weakest - 1, 0), weakest} & {*range(len(drops))}:
                drops[at] = self._drop(*edges[at : at + 3])
        return [
            Change(at, round(min(drop, 1), 2))
            for at, (drop, _) in zip(edges[1:], drops, strict=False)
        ]

    def _drop(self, first: int, at: int, end: int) -> tuple[float, float]:
        """And the least that counts as a change."""
        sides = slice(max(first, at - REACH), at), slice(at, min(end, at + REACH))
        within = self.usual * (weight := float(np.median(self.steady)) ** 4)
        for side in sides:
            weights = np.triu(self.weights[side, side], 1)
            within, weight = (
                within + (self.products[side, side] * weights).sum(),
                weight + (weights**2).sum(),
            )
        across = (self.products[sides] * self.weights[sides]).sum() / (
            self.weights[sides] ** 2
        ).sum()
        doubt = np.sqrt(np.mean([1 / (self.steady[side] ** 2).sum() for side in sides]))
        return float(1 - across / max(within / weight, 0.1)), float(LEAST_DROP + DOUBT * doubt)


def stints(changes: list[Change], count: int) -> list[range]:
    return [range(*ends) for ends in pairwise([0, *(own.at for own in changes), count])]
