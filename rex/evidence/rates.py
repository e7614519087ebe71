"""Error rates, in per cent, from the scores of true and of false cases."""

import numpy as np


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
    return float(np.log2(1 + 10.0**-true).mean() + np.log2(1 + 10.0**false).mean()) / 2
