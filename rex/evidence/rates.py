"""Error rates and costs, from the scores or the ratios of trials whose answers are known."""

import numpy as np

MIN_PROBABILITY = 1e-12  # It keeps a recalibrated ratio finite.


def error_curve(same: np.ndarray, different: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Compute both error rates at every threshold, from the lowest to the highest.

    Parameters
    ----------
    same : (S,) ndarray
        The scores of same-writer trials. A score that reaches the threshold is accepted.
    different : (D,) ndarray
        The scores of different-writer trials.

    Returns
    -------
    false_acceptance, false_rejection : (T,) ndarray
        In per cent, at each distinct score and then at infinity.
    """
    thresholds: np.ndarray = np.r_[np.unique(np.r_[same, different]), np.inf]
    false_acceptance = 100 - 100 * np.searchsorted(np.sort(different), thresholds) / len(different)
    false_rejection = 100 * np.searchsorted(np.sort(same), thresholds) / len(same)
    return false_acceptance, false_rejection


def equal_error_rate(same: np.ndarray, different: np.ndarray) -> float:
    """Compute the equal error rate (EER), at which false acceptance equals false rejection.

    Parameters
    ----------
    same, different : 1-D ndarray
        The scores of each kind of trial.

    Returns
    -------
    rate : float
        In per cent, interpolated between the two nearest thresholds.
    """
    false_acceptance, false_rejection = error_curve(same, different)
    return float(np.interp(0, false_rejection - false_acceptance, false_acceptance))


def cllr(same: np.ndarray, different: np.ndarray) -> float:
    """Compute the log-likelihood-ratio cost (Cllr).

    Parameters
    ----------
    same, different : 1-D ndarray
        The log10 ratios of each kind of trial.

    Returns
    -------
    cost : float
        In bits. 0 is perfect, and 1 is no better than always giving a ratio of 1.
    """
    return cross_entropy(same, different, log10_odds=0)


def recalibrate(same: np.ndarray, different: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Find the best ratios that keep the order of these, by pooling adjacent violators (PAV).

    Parameters
    ----------
    same : (S,) ndarray
        The scores, or the log10 ratios, of same-writer trials.
    different : (D,) ndarray
        Those of different-writer trials.

    Returns
    -------
    same : (S,) ndarray
    different : (D,) ndarray
        The recalibrated log10 ratios.
    """
    from scipy.optimize import isotonic_regression

    same_count = len(same)
    _, ranks = np.unique(np.r_[same, different], return_inverse=True)
    # Both kinds of trial weigh the same in all, so the posterior odds are a likelihood ratio.
    same_weights = np.full(same_count, 1 / same_count)
    different_weights = np.full(len(different), 1 / len(different))
    rank_weights = np.bincount(ranks, np.r_[same_weights, different_weights])
    same_shares = np.bincount(ranks[:same_count], same_weights, len(rank_weights)) / rank_weights
    monotonic_shares = isotonic_regression(same_shares, weights=rank_weights).x
    probabilities = monotonic_shares.clip(MIN_PROBABILITY, 1 - MIN_PROBABILITY)[ranks]
    ratios = np.log10(probabilities / (1 - probabilities))
    return ratios[:same_count], ratios[same_count:]


def cross_entropy(same: np.ndarray, different: np.ndarray, log10_odds: float) -> float:
    """Compute the empirical cross-entropy (ECE): what stays unknown once the ratios are given.

    Parameters
    ----------
    same, different : 1-D ndarray
        The log10 ratios of each kind of trial.
    log10_odds : float
        The prior odds of the same writer.

    Returns
    -------
    entropy : float
        In bits.
    """
    prior = 1 / (1 + 10.0**-log10_odds)
    same_cost = np.log2(1 + 10.0 ** -(same + log10_odds)).mean()
    different_cost = np.log2(1 + 10.0 ** (different + log10_odds)).mean()
    return float(prior * same_cost + (1 - prior) * different_cost)
