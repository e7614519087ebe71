"""Logistic regression whose output is a likelihood ratio."""

import numpy as np


def balanced(truth: np.ndarray, group: np.ndarray) -> np.ndarray:
    """Weights under which every group, and both answers within it, count the same."""
    _, cell, counts = np.unique(2 * group + truth, return_inverse=True, return_counts=True)
    return 1 / counts[cell] / len(counts)


def fit_logistic(
    features: np.ndarray, truth: np.ndarray, weights: np.ndarray, penalty: float
) -> np.ndarray:
    """Coefficients in log10, the constant last. None is negative: the direction of each feature is
    known, and one that is allowed to point the other way learns a set's accidents."""
    from scipy.optimize import minimize
    from scipy.special import expit

    spread, sign = features.std(axis=0) + 1e-9, 2 * truth - 1
    rows = np.c_[features / spread, np.ones(len(features))]

    def loss(tried: np.ndarray) -> tuple[float, np.ndarray]:
        margins, held = sign * (rows @ tried), np.r_[tried[:-1], 0]
        slope = 2 * penalty * held - rows.T @ (weights * sign * expit(-margins))
        return weights @ np.logaddexp(0, -margins) + penalty * held @ held, slope

    bounds = [(0, None)] * features.shape[1] + [(None, None)]
    best = minimize(loss, np.zeros(rows.shape[1]), jac=True, bounds=bounds, method="L-BFGS-B").x
    return best / np.r_[spread, 1] / np.log(10)
