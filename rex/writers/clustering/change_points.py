"""Change-point detection: where the hand changes along a sequence of pages or lines.

A *step* is one page or line, and a *stint* is a run of steps in one hand. The segmentation is
bottom-up. Every step starts as a stint, and neighbouring stints are joined, the most similar
first, until each boundary that is left is a clear *drop*: the similarity across it falls well
short of the similarity within its two sides.
"""

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from rex.writers.comparison import shapes
from rex.writers.comparison.reference import built_in
from rex.writers.comparison.writing import POINTS_PER_WORD, attenuation
from rex.writers.vectors import l2_normalize

CHANGE_WINDOW = 8  # steps on each side of a boundary that are compared
DRIFT_WINDOW = 2  # the same, for the drift
PRIOR_SIMILARITY = 0.55  # of two steps of one hand, where the sequence is too short to tell
USUAL_QUANTILE = 0.7  # of the similarities of adjacent steps, that is taken as that of one hand
MIN_WITHIN_SIMILARITY = 0.1  # A drop is a ratio, and this keeps its divisor from zero.
MIN_DROP = 0.2  # between long stints. One hand drifts by less.
# This much more is required between two single pages, and more again between single lines.
CHANCE_DROP = 0.44


@dataclass(frozen=True)
class Change:
    """A boundary between two stints."""

    at: int  # the first step of the new stint
    strength: float  # from 0, no drop in similarity, to 1, nothing in common


class _Drop(NamedTuple):
    size: float
    threshold: float  # the least size that counts as a change of hand


class HandSequence:
    """The similarities among N pages or lines, in their order.

    Parameters
    ----------
    vectors : (N, EMBEDDING_LENGTH) ndarray
        Each step's embedding, not quantized.
    amounts : (N,) ndarray
        Each step's amount of writing, in points of contour.
    """

    def __init__(self, vectors: np.ndarray, amounts: np.ndarray) -> None:
        damped = shapes.damp_common(built_in().space, vectors.astype(np.float32))
        embeddings = l2_normalize(damped)
        self._similarities = embeddings @ embeddings.T
        self._attenuations = attenuation(amounts / POINTS_PER_WORD)
        # Chance shrinks the similarity of each pair by this factor.
        self._pair_attenuations = np.outer(self._attenuations, self._attenuations)
        adjacent = np.diag(self._similarities, 1) / np.diag(self._pair_attenuations, 1)
        self._usual_similarity = float(np.quantile([*adjacent, PRIOR_SIMILARITY], USUAL_QUANTILE))

    def drift(self) -> list[float]:
        """Return the drop at each of the N - 1 gaps, from a few steps on each side of it."""
        step_count = len(self._attenuations)
        drops = []
        for boundary in range(1, step_count):
            start = max(boundary - DRIFT_WINDOW, 0)
            end = min(boundary + DRIFT_WINDOW, step_count)
            drops.append(round(self._drop(start, boundary, end).size, 3))
        return drops

    def changes(self) -> list[Change]:
        """Return the changes of hand, in order."""
        # The ends of the stints. `drops[i]` is at `edges[i + 1]`, between the edges on each side.
        edges = list(range(len(self._attenuations) + 1))

        def drop_at(index: int) -> _Drop:
            return self._drop(edges[index], edges[index + 1], edges[index + 2])

        drops = [drop_at(index) for index in range(len(edges) - 2)]
        while drops:
            margins = [size - threshold for size, threshold in drops]
            if not min(margins) < 0:
                break
            weakest = int(np.argmin(margins))
            del edges[weakest + 1]
            del drops[weakest]
            for neighbour in (weakest - 1, weakest):
                if 0 <= neighbour < len(drops):
                    drops[neighbour] = drop_at(neighbour)
        return [
            Change(boundary, round(min(drop.size, 1), 2))
            for boundary, drop in zip(edges[1:], drops, strict=False)
        ]

    def _drop(self, start: int, boundary: int, end: int) -> _Drop:
        """Measure the drop between the steps from `start` to `boundary`, and those up to `end`.

        Each similarity is a least-squares estimate over pairs, corrected for their attenuation.
        """
        before = slice(max(start, boundary - CHANGE_WINDOW), boundary)
        after = slice(boundary, min(end, boundary + CHANGE_WINDOW))

        # The usual similarity counts as one more pair, so that a single step has an estimate too.
        within_weight = float(np.median(self._attenuations)) ** 4
        within_sum = self._usual_similarity * within_weight
        for side in (before, after):
            weights = np.triu(self._pair_attenuations[side, side], 1)
            within_sum += (self._similarities[side, side] * weights).sum()
            within_weight += (weights**2).sum()
        within = max(within_sum / within_weight, MIN_WITHIN_SIMILARITY)

        weights = self._pair_attenuations[before, after]
        across = (self._similarities[before, after] * weights).sum() / (weights**2).sum()

        variances = [1 / (self._attenuations[side] ** 2).sum() for side in (before, after)]
        threshold = MIN_DROP + CHANCE_DROP * np.sqrt(np.mean(variances))
        return _Drop(float(1 - across / within), float(threshold))


def stints(changes: list[Change], count: int) -> list[range]:
    """Split `count` steps at the changes, and return the steps of each stint."""
    edges = [0, *(change.at for change in changes), count]
    return [range(start, end) for start, end in pairwise(edges)]
