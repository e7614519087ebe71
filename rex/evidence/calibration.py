"""Logistic regression whose output is a likelihood ratio, and the bounds of such a ratio."""

import numpy as np

STEP = 0.01  # in log10, between the bounds that are tried


def balanced(truth: np.ndarray, group: np.ndarray) -> np.ndarray:
    """Weights under which every group, and both answers within it, count the same."""
    _, cell, counts = np.unique(2 * group + truth, return_inverse=True, return_counts=True)
    return 1 / counts[cell] / len(counts)


def fit_logistic(
    features: np.ndarray,
    truth: np.ndarray,
    weights: np.ndarray,
    penalty: float,
    prior: np.ndarray | None = None,
) -> np.ndarray:
    """Coefficients in log10, the constant last. None is negative: the direction of each feature is
    known, and one that is allowed to point the other way learns a set's accidents. The
    penalty draws them toward `prior`, or else toward nothing."""
    from scipy.optimize import minimize
    from scipy.special import expit

    spread, sign = features.std(axis=0) + 1e-9, 2 * truth - 1
    rows, scale = np.c_[features / spread, np.ones(len(features))], np.r_[spread, 1] * np.log(10)
    start, drawn = np.zeros(len(scale)), np.diag(np.r_[np.ones(len(spread)), 0])
    if prior is not None:  # The ratio of an average case is held too.
        start, drawn[-1] = prior * scale, rows.mean(axis=0)

    def loss(tried: np.ndarray) -> tuple[float, np.ndarray]:
        margins, held = sign * (rows @ tried), drawn @ (tried - start)
        slope = 2 * penalty * held @ drawn - rows.T @ (weights * sign * expit(-margins))
        return weights @ np.logaddexp(0, -margins) + penalty * held @ held, slope

    bounds = [(0, None)] * features.shape[1] + [(None, None)]
    best = minimize(loss, start, jac=True, bounds=bounds, method="L-BFGS-B").x
    return best / scale


def empirical_bounds(true: np.ndarray, false: np.ndarray) -> tuple[float, float]:
    """ELUB (Vergeer and others, 2016): the log10 ratios beyond which acting on these would do
    worse than ignoring them, had the very next case of each kind been misleading."""
    ends = (
        max(min(false.min(), true.min()), -np.log10(len(true) + 1)),
        min(max(true.max(), false.max()), np.log10(len(false) + 1)),
    )
    bounds = []
    for side, end in zip((-1, 1), ends, strict=True):
        tried = side * np.arange(0, max(side * end, 0) + STEP, STEP)
        missed = (np.searchsorted(np.sort(true), tried, "right") + 1) / (len(true) + 1)
        passed = 1 - np.searchsorted(np.sort(false), tried, "right") / (len(false) + 1)
        useful = missed + 10**tried * passed <= np.minimum(10**tried, 1)
        bounds.append(float(tried[max(int(np.argmin([*useful, False])) - 1, 0)]))
    return bounds[0], bounds[1]
