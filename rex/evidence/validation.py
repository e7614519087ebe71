"""How far likelihood ratios can be trusted: the same figures for handwriting and for signatures."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from rex.evidence import rates
from rex.evidence.bootstrap import percentile_interval, resample_writers

STRONG_LOG10_LR = 2  # A ratio this large is strongly misleading if it points the wrong way.
RESAMPLES = 200
CURVE_POINTS = 60
CURVE_MARGIN = 0.05  # in log10, by which a curve reaches past the lowest and the highest ratio
DET_OFFSET = 0.1  # per cent, added to each error rate so that its logarithm is finite
LOG10_PRIOR_ODDS = np.linspace(-3, 3, 25)  # at which the cross-entropy is plotted
TRIAL = np.dtype([("writer", int), ("same", bool), ("score", float), ("ratio", float)])
# What users read for each of the figures that `performance_metrics` gives.
METRIC_LABELS = {
    "same": "Same-writer trials",
    "different": "Different-writer trials",
    "eer": "Equal error rate, %",
    "cllr": "Cllr",
    "cllr_min": "Least possible Cllr",
    "misleading_same": "Same writer, ratio below 1, %",
    "misleading_different": "Different writers, ratio above 1, %",
    "strongly_misleading": "Misleading by 100 times or more, % (a bound below 100 rules it out)",
}


def trial_table(writer: Any, same: np.ndarray, score: np.ndarray, ratio: np.ndarray) -> np.ndarray:
    """Pack the outcomes of N trials into one array.

    Parameters
    ----------
    writer : int or (N,) array_like of int
        The writer of the known side.
    same : (N,) ndarray of bool
        Whether that writer also wrote the questioned side.
    score : (N,) ndarray
        Higher is more similar.
    ratio : (N,) ndarray
        The log10 likelihood ratio that was reported, or 0 for an abstention.

    Returns
    -------
    trials : (N,) ndarray of TRIAL
    """
    trials = np.empty(len(same), TRIAL)
    trials["writer"] = writer
    trials["same"] = same
    trials["score"] = score
    trials["ratio"] = ratio
    return trials


def performance_metrics(trials: np.ndarray) -> dict[str, float]:
    """Compute the equal error rate, the Cllr and the rates of misleading evidence.

    Parameters
    ----------
    trials : (N,) ndarray of TRIAL

    Returns
    -------
    metrics : dict of float
        By the keys of METRIC_LABELS. Rates are in per cent, and costs in bits. It is empty unless
        there are trials of both kinds.
    """
    same, different = _split_by_truth(trials, "ratio")
    if not len(same) or not len(different):
        return {}
    strong_same = np.mean(same <= -STRONG_LOG10_LR)
    strong_different = np.mean(different >= STRONG_LOG10_LR)
    return {
        "same": len(same),
        "different": len(different),
        "eer": rates.equal_error_rate(*_split_by_truth(trials, "score")),
        "cllr": rates.cllr(same, different),
        "cllr_min": rates.cllr(*rates.recalibrate(same, different)),
        "misleading_same": 100 * float(np.mean(same < 0)),
        "misleading_different": 100 * float(np.mean(different > 0)),
        "strongly_misleading": 100 * float((strong_same + strong_different) / 2),
    }


def bootstrap_metrics(
    trials: np.ndarray, metrics_of: Callable[[np.ndarray], Mapping[str, float]]
) -> dict[str, list[float]]:
    """Compute metrics, each with its 95% interval by the bootstrap over writers.

    Parameters
    ----------
    trials : (N,) structured ndarray
        It has a field `writer`.
    metrics_of : callable
        It gives the metrics of some trials by name, or nothing if they allow none.

    Returns
    -------
    metrics : dict of list of float
        Each value, followed by the two ends of its interval. There is no interval if the
        resamples agree, as with one writer or with no error. Costs are rounded to three decimals,
        and the rest to one.
    """
    metrics = metrics_of(trials)
    by_writer = [trials[trials["writer"] == writer] for writer in np.unique(trials["writer"])]
    resampled_metrics = []
    if metrics and len(by_writer) > 1:
        for draw in resample_writers(len(by_writer), RESAMPLES):
            resampled_trials = np.concatenate([by_writer[writer] for writer in draw])
            resampled_metrics.append(metrics_of(resampled_trials))
    summaries = {}
    for name, value in metrics.items():
        figures = [value]
        if resampled_metrics:
            estimates = [resample[name] for resample in resampled_metrics if resample]
            figures += percentile_interval(estimates)
        decimals = 3 if "cllr" in name else 1
        summaries[name] = np.round(figures, decimals).tolist()
    return summaries


def validate_groups(groups: Mapping[str, np.ndarray]) -> list[dict[str, Any]]:
    """Compute the metrics and the curves of each group of trials, such as an amount of writing.

    Parameters
    ----------
    groups : mapping of str to ndarray of TRIAL

    Returns
    -------
    results : list of dict
        For each group that has trials of both kinds: its name as `amount`, its `figures` with
        their intervals, and its `curves` as lists of (x, y) points.
    """
    results = []
    for name, trials in groups.items():
        figures = bootstrap_metrics(trials, performance_metrics)
        if figures:
            results.append({"amount": name, "figures": figures, "curves": _curves(trials)})
    return results


def det_curve(same: np.ndarray, different: np.ndarray) -> list[list[float]]:
    """Sample the detection error trade-off (DET) curve.

    Parameters
    ----------
    same, different : 1-D ndarray
        The scores of each kind of trial.

    Returns
    -------
    points : list of [float, float]
        Up to CURVE_POINTS pairs of false acceptance and false rejection, in per cent. They are
        closer together where errors are rare, as the axes of a DET plot are.
    """
    false_acceptance, false_rejection = rates.error_curve(same, different)
    positions = np.log((false_rejection + DET_OFFSET) / (false_acceptance + DET_OFFSET))
    even_positions = np.linspace(positions[0], positions[-1], CURVE_POINTS)
    kept = np.unique(np.searchsorted(positions, even_positions).clip(max=len(positions) - 1))
    return np.c_[false_acceptance, false_rejection][kept].round(2).tolist()


def _curves(trials: np.ndarray) -> dict[str, list[list[float]]]:
    """Return the points of the Tippett, PAV, ECE and DET plots."""
    same, different = _split_by_truth(trials, "ratio")
    best_same, best_different = rates.recalibrate(same, different)
    ratios, first_with_ratio = np.unique(np.r_[same, different], return_index=True)
    best_ratios = np.r_[best_same, best_different][first_with_ratio]
    axis = np.linspace(ratios[0] - CURVE_MARGIN, ratios[-1] + CURVE_MARGIN, CURVE_POINTS)
    neutral = np.zeros(1)  # a system that always gives a ratio of 1
    curves = {
        "same": _tippett_curve(same, axis),
        "different": _tippett_curve(different, axis),
        "pav": np.c_[axis, np.interp(axis, ratios, best_ratios)],
        "ece": _ece_curve(same, different),
        "ece_min": _ece_curve(best_same, best_different),
        "ece_none": _ece_curve(neutral, neutral),
    }
    rounded = {name: points.round(4).tolist() for name, points in curves.items()}
    return rounded | {"det": det_curve(*_split_by_truth(trials, "score"))}


def _tippett_curve(ratios: np.ndarray, axis: np.ndarray) -> np.ndarray:
    """Pair each log10 ratio on the axis with the per cent of the ratios that reach it."""
    return np.c_[axis, 100 * (ratios >= axis[:, None]).mean(axis=1)]


def _ece_curve(same: np.ndarray, different: np.ndarray) -> np.ndarray:
    entropies = [rates.cross_entropy(same, different, odds) for odds in LOG10_PRIOR_ODDS]
    return np.c_[LOG10_PRIOR_ODDS, entropies]


def _split_by_truth(trials: np.ndarray, field: str) -> tuple[np.ndarray, np.ndarray]:
    """Return one field of the same-writer trials, and of the different-writer trials."""
    is_same = trials["same"]
    return trials[field][is_same], trials[field][~is_same]
