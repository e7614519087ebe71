"""Error rates, in per cent, from the scores of true and of false cases."""

import numpy as np

CERTAIN = 1e-12  # keeps a ratio finite


def curve(true: np.ndarray, false: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """False acceptances and false rejections at every threshold, from the lowest."""
    thresholds: np.ndarray = np.r_[np.unique(np.r_[true, false]), np.inf]
    accepted = 100 - 100 * np.searchsorted(np.sort(false), thresholds) / len(false)
    return accepted, 100 * np.searchsorted(np.sort(true), thresholds) / len(true)


def equal_error_rate(true: np.ndarray, false: np.ndarray) -> float:
    accepted, rejected = curve(true, false)
    return float(np.interp(0, rejected - accepted, accepted))


def cllr(true: np.ndarray, false: np.ndarray) -> float:
    """The cost of log10 likelihood ratios: 0 is perfect, and 1 is no better than silence."""
    return cross_entropy(true, false, 0)


def recalibrated(true: np.ndarray, false: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The best log10 ratios that keep the order of these, by pooling adjacent violators (PAV)."""
    from scipy.optimize import isotonic_regression

    _, level = np.unique(np.r_[true, false], return_inverse=True)
    weights = np.r_[np.full(len(true), 1 / len(true)), np.full(len(false), 1 / len(false))]
    totals = np.bincount(level, weights)
    shares = np.bincount(level[: len(true)], weights[: len(true)], len(totals)) / totals
    chances = isotonic_regression(shares, weights=totals).x.clip(CERTAIN, 1 - CERTAIN)[level]
    ratios = np.log10(chances / (1 - chances))
    return ratios[: len(true)], ratios[len(true) :]


def cross_entropy(true: np.ndarray, false: np.ndarray, log10_odds: float) -> float:
    """ECE, in bits: what stays unknown after these ratios, from those prior odds."""
    chance = 1 / (1 + 10.0**-log10_odds)
    missed = np.log2(1 + 10.0 ** -(true + log10_odds)).mean()
    return float(chance * missed + (1 - chance) * np.log2(1 + 10.0 ** (false + log10_odds)).mean())
