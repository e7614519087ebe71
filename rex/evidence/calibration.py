"""Logistic regression whose output is a likelihood ratio, and the bounds of such a ratio."""

import numpy as np

BOUND_STEP = 0.01  # in log10, between the bounds that are tried


def balanced_weights(is_same: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Weigh trials so that every group, and both kinds of trial within it, count the same.

    Parameters
    ----------
    is_same : (N,) ndarray of bool
        Whether each is a same-writer trial.
    groups : (N,) ndarray of int

    Returns
    -------
    weights : (N,) ndarray
        They sum to 1.
    """
    cell_keys = 2 * groups + is_same.astype(int)
    _, cells, cell_sizes = np.unique(cell_keys, return_inverse=True, return_counts=True)
    return 1 / cell_sizes[cells] / len(cell_sizes)


def fit_logistic(
    features: np.ndarray,
    is_same: np.ndarray,
    weights: np.ndarray,
    penalty: float,
    prior: np.ndarray | None = None,
) -> np.ndarray:
    """Fit a logistic regression with an L2 penalty, and with no negative coefficient.

    The direction of each feature is known, and a coefficient that may point the other way learns
    the accidents of one data set.

    Parameters
    ----------
    features : (N, F) ndarray
        In each column, a higher value speaks for the same writer.
    is_same : (N,) ndarray of bool
    weights : (N,) ndarray
        If both kinds of trial weigh the same, the fitted odds are a likelihood ratio.
    penalty : float
        How strongly the coefficients of the standardised features are drawn toward `prior`.
    prior : (F + 1,) ndarray, optional
        Coefficients like those returned. Without it, they are drawn toward zero.

    Returns
    -------
    coefficients : (F + 1,) ndarray
        In log10, with the intercept last.
    """
    from scipy.optimize import minimize
    from scipy.special import expit

    trial_count, feature_count = features.shape
    signs = np.where(is_same, 1, -1)
    deviations = features.std(axis=0) + 1e-9
    design = np.c_[features / deviations, np.ones(trial_count)]
    # The fit is in natural logarithms, on standardised features. This converts to those units.
    scale = np.r_[deviations, 1] * np.log(10)

    # Each row is a combination of coefficients that the penalty holds. The intercept is free.
    penalised = np.diag(np.r_[np.ones(feature_count), 0])
    start = np.zeros(feature_count + 1)
    if prior is not None:
        start = prior * scale
        penalised[-1] = design.mean(axis=0)  # The ratio of an average trial is held too.

    def loss_and_gradient(coefficients: np.ndarray) -> tuple[float, np.ndarray]:
        margins = signs * (design @ coefficients)
        departures = penalised @ (coefficients - start)
        loss = weights @ np.logaddexp(0, -margins) + penalty * departures @ departures
        penalty_gradient = 2 * penalty * departures @ penalised
        return loss, penalty_gradient - design.T @ (weights * signs * expit(-margins))

    bounds = [(0, None)] * feature_count + [(None, None)]
    fitted = minimize(loss_and_gradient, start, jac=True, bounds=bounds, method="L-BFGS-B")
    return fitted.x / scale


def empirical_bounds(same: np.ndarray, different: np.ndarray) -> tuple[float, float]:
    """Find the empirical lower and upper bounds of a likelihood ratio (ELUB).

    Beyond them, acting on these ratios would do worse than ignoring them, had the very next trial
    of each kind been misleading. The method is that of Vergeer and others, 2016.

    Parameters
    ----------
    same : (S,) ndarray
        The log10 ratios of same-writer trials.
    different : (D,) ndarray
        Those of different-writer trials.

    Returns
    -------
    lower, upper : float
        In log10. The first is at most 0, and the second at least 0.
    """
    lowest = max(min(different.min(), same.min()), -np.log10(len(same) + 1))
    highest = min(max(same.max(), different.max()), np.log10(len(different) + 1))
    downward = -np.arange(0, max(-lowest, 0) + BOUND_STEP, BOUND_STEP)
    upward = np.arange(0, max(highest, 0) + BOUND_STEP, BOUND_STEP)
    return (
        _last_useful_threshold(downward, same, different),
        _last_useful_threshold(upward, same, different),
    )


def _last_useful_threshold(
    thresholds: np.ndarray, same: np.ndarray, different: np.ndarray
) -> float:
    """Walk the log10 thresholds away from 0, and stop before the ratios are worse than none."""
    # Each rate counts one more trial, which is misleading.
    miss_rate = (np.searchsorted(np.sort(same), thresholds, "right") + 1) / (len(same) + 1)
    rejected_count = np.searchsorted(np.sort(different), thresholds, "right")
    false_alarm_rate = 1 - rejected_count / (len(different) + 1)
    expected_cost = miss_rate + 10**thresholds * false_alarm_rate
    cost_without_ratios = np.minimum(10**thresholds, 1)
    is_useful = expected_cost <= cost_without_ratios
    useful_count = len(thresholds) if is_useful.all() else int(np.argmin(is_useful))
    return float(thresholds[max(useful_count - 1, 0)])
