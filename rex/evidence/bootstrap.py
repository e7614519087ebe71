"""The cluster bootstrap over writers.

One writer's trials are not independent of each other, so whole writers are resampled.
"""

from collections.abc import Sequence

import numpy as np

INTERVAL_QUANTILES = (0.025, 0.975)  # the ends of a 95% interval


def resample_writers(writer_count: int, resample_count: int) -> np.ndarray:
    """Draw writers with replacement. The draws are the same in every run.

    Returns
    -------
    draws : (resample_count, writer_count) ndarray of int
        Each row holds the indices of the writers in one resample.
    """
    return np.random.default_rng(0).integers(writer_count, size=(resample_count, writer_count))


def percentile_interval(estimates: Sequence[float] | np.ndarray) -> list[float]:
    """Return the 95% percentile interval of a statistic.

    Parameters
    ----------
    estimates : (R,) array_like
        The statistic in each resample.

    Returns
    -------
    interval : list of float
        Its two ends. It is empty if they are equal, as with one writer or with no error, because
        such agreement is no sign of certainty.
    """
    low, high = np.quantile(estimates, INTERVAL_QUANTILES).tolist()
    return [low, high] if low < high else []
