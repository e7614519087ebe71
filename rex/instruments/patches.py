"""Distributions by patch of the page, so that a block bootstrap of patches gives an uncertainty.

The page is cut into tiles, which are dealt out among a fixed number of patches.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

PATCHES = 32  # a power of two, so that a bit mask gives the remainder
TILE_WIDTH, TILE_HEIGHT = 6.0, 8.0  # sizes: a word on each of two lines
ROW_SHIFT = 7  # patches by which each row of tiles is shifted, so that its neighbours differ
RESAMPLES = 64
MIN_PATCH_SHARE = 0.1  # of the fullest patch. An emptier one is kept once in every resample.


def patch_at(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Look up the patch that each place belongs to.

    Parameters
    ----------
    x, y : (n,) ndarray
        In sizes along and across the lines.

    Returns
    -------
    (n,) ndarray of int32
        From 0 to `PATCHES` - 1.
    """
    column = np.floor(x / TILE_WIDTH).astype(np.int32)
    row = np.floor(y / TILE_HEIGHT).astype(np.int32)
    return (column + ROW_SHIFT * row) & (PATCHES - 1)


def bootstrap_draws(amounts: np.ndarray) -> np.ndarray:
    """Draw the patches of a page with replacement. The seed is fixed, so results repeat.

    Parameters
    ----------
    amounts : (PATCHES,) ndarray
        How much writing each patch holds.

    Returns
    -------
    (1 + RESAMPLES, PATCHES) ndarray of float
        How often each patch is drawn. Row 0 is the page itself, with each patch once.
    """
    filled = np.flatnonzero(amounts > MIN_PATCH_SHARE * amounts.max())
    chances = np.full(len(filled), 1 / len(filled))
    draws = np.ones((RESAMPLES + 1, PATCHES))
    draws[1:, filled] = np.random.default_rng(0).multinomial(len(filled), chances, RESAMPLES)
    return draws


def histograms_by_patch(
    patches: np.ndarray, bins: np.ndarray, bin_count: int, weights: np.ndarray | None = None
) -> np.ndarray:
    """Count observations by patch and by bin.

    Parameters
    ----------
    patches, bins : (n,) ndarray of int
        The patch and the bin of each observation.
    bin_count : int
    weights : (n,) ndarray, optional

    Returns
    -------
    (PATCHES, bin_count) ndarray
    """
    counts = np.bincount(patches * bin_count + bins, weights, PATCHES * bin_count)
    return counts.reshape(PATCHES, bin_count)


@dataclass(frozen=True)
class LengthHistograms:
    """Histograms of lengths in sizes, with bins that are evenly spaced on a logarithmic scale.

    Attributes
    ----------
    counts : (n_rows, BINS) ndarray
        One histogram for each patch, or for each resample. Each statistic has one value for each.
    """

    counts: np.ndarray

    BINS = 200
    MIN_LENGTH = 0.01  # sizes
    BIN_WIDTH = 0.05  # in natural logarithms
    LOG_CENTRES = np.log(MIN_LENGTH) + BIN_WIDTH * (np.arange(BINS) + 0.5)
    CENTRES = np.exp(LOG_CENTRES)

    @classmethod
    def of(
        cls, x: np.ndarray, y: np.ndarray, lengths: np.ndarray, weights: np.ndarray | None = None
    ) -> LengthHistograms:
        """Count lengths, with one row for each patch. Those out of range go in the outermost bins.

        Parameters
        ----------
        x, y : (n,) ndarray
            Where each length was measured, in sizes along and across the lines.
        lengths : (n,) ndarray
            In sizes.
        weights : (n,) ndarray, optional
        """
        position = np.log(np.maximum(lengths / cls.MIN_LENGTH, 1)) / cls.BIN_WIDTH
        bins = np.minimum(position.astype(np.int32), cls.BINS - 1)
        return cls(histograms_by_patch(patch_at(x, y), bins, cls.BINS, weights))

    @cached_property
    def total(self) -> float:
        """The total of row 0, which among resamples is the page itself."""
        return float(self.counts[0].sum())

    def geometric_mean(self, weights: np.ndarray | float = 1.0) -> np.ndarray:
        """Return each row's geometric mean in sizes, with optional (BINS,) weights for the bins."""
        weighted = self.counts * weights
        return np.exp(weighted @ self.LOG_CENTRES / weighted.sum(axis=1))

    def median_below(self, max_length: float) -> np.ndarray:
        """Return each row's interpolated median of the lengths below `max_length`, in sizes."""
        counts = np.where(max_length > self.CENTRES, self.counts, 0)
        cumulative = counts.cumsum(axis=1)
        half = cumulative[:, -1] / 2
        rows = np.arange(len(counts))
        median_bin = (cumulative >= half[:, None]).argmax(axis=1)
        share_beyond = (cumulative[rows, median_bin] - half) / counts[rows, median_bin]
        return np.exp(self.LOG_CENTRES[median_bin] + self.BIN_WIDTH * (0.5 - share_beyond))

    def share_below(self, length: float) -> np.ndarray:
        """Return the share of each row that is below `length` sizes."""
        return self.counts @ (length > self.CENTRES) / self.counts.sum(axis=1)
