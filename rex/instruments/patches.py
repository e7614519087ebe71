"""Distributions by patch of the page, so that resampling the patches gives an uncertainty."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

PATCHES = 32
TILE = (6.0, 8.0)  # sizes: a word on two lines. Tiles are dealt out among the patches.
RESAMPLES = 64


def patch_at(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The patch of each place, given in sizes along and across the lines."""
    column, row = np.floor(x / TILE[0]).astype(np.int32), np.floor(y / TILE[1]).astype(np.int32)
    return (column + 7 * row) & (PATCHES - 1)


def resampling(amounts: np.ndarray) -> np.ndarray:
    """How often each patch is drawn: once in row 0, the page itself, and at random in the rest."""
    used = np.flatnonzero(amounts > 0.1 * amounts.max())
    draws = np.ones((RESAMPLES + 1, PATCHES))
    shares = np.full(len(used), 1 / len(used))
    draws[1:, used] = np.random.default_rng(0).multinomial(len(used), shares, RESAMPLES)
    return draws


def tally(
    patch: np.ndarray, bin_: np.ndarray, bins: int, weights: np.ndarray | None = None
) -> np.ndarray:
    return np.bincount(patch * bins + bin_, weights, PATCHES * bins).reshape(PATCHES, bins)


@dataclass(frozen=True)
class Lengths:
    """Histograms of lengths in sizes, one to a row, in bins that are even in the logarithm."""

    counts: np.ndarray

    BINS = 200
    SHORTEST = 0.01  # sizes
    WIDTH = 0.05  # of a bin, in natural logarithms
    LOGARITHMS = np.log(SHORTEST) + WIDTH * (np.arange(BINS) + 0.5)
    CENTRES = np.exp(LOGARITHMS)

    @classmethod
    def of(
        cls, x: np.ndarray, y: np.ndarray, lengths: np.ndarray, weights: np.ndarray | None = None
    ) -> Lengths:
        """One row for each patch, from lengths and the places where they were found."""
        bin_ = np.log(np.maximum(lengths / cls.SHORTEST, 1)) / cls.WIDTH
        bin_ = np.minimum(bin_.astype(np.int32), cls.BINS - 1)
        return cls(tally(patch_at(x, y), bin_, cls.BINS, weights))

    @cached_property
    def total(self) -> float:
        return float(self.counts[0].sum())

    def typical(self, weights: np.ndarray | float = 1.0) -> np.ndarray:
        """The geometric mean of each row, with a weight for each bin."""
        weighted = self.counts * weights
        return np.exp(weighted @ self.LOGARITHMS / weighted.sum(axis=1))

    def median(self, weights: np.ndarray | float = 1.0) -> np.ndarray:
        weighted = self.counts * weights
        running = weighted.cumsum(axis=1)
        half = running[:, -1] / 2
        rows, at = np.arange(len(half)), (running >= half[:, None]).argmax(axis=1)
        beyond = (running[rows, at] - half) / weighted[rows, at]
        return np.exp(self.LOGARITHMS[at] + self.WIDTH * (0.5 - beyond))

    def share_below(self, length: float) -> np.ndarray:
        return self.counts @ (length > self.CENTRES) / self.counts.sum(axis=1)
