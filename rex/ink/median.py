"""The weighted median, which gives the typical contrast, pen and height of the ink on a page."""

import numpy as np


def weighted_median(values: np.ndarray, weights: np.ndarray) -> float:
    """Return the smallest value at which the cumulative weight reaches half of the total.

    Parameters
    ----------
    values, weights : (n,) ndarray

    Returns
    -------
    float
        One of `values`. Nothing is interpolated.
    """
    order = np.argsort(values)
    cumulative = np.cumsum(weights[order])
    return float(values[order[np.searchsorted(cumulative, 0.5 * cumulative[-1])]])
