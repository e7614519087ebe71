"""How far likelihood ratios can be trusted: the same figures for handwriting and for signatures."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from rex.evidence import rates

STRONG = 2  # log10 of a ratio that is strongly misleading if it points the wrong way
RESAMPLES = 200
CURVE_POINTS = 60
PRIOR_ODDS = np.linspace(-3, 3, 25)  # log10
TRIAL = np.dtype([("writer", int), ("same", bool), ("score", float), ("ratio", float)])
RATES = {  # Shares are in per cent.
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
    """`writer` is the known one's. `ratio` is in log10, and 0 for an abstention."""
    table = np.empty(len(same), TRIAL)
    table["writer"], table["same"], table["score"], table["ratio"] = writer, same, score, ratio
    return table


def measured(trials: np.ndarray) -> dict[str, float]:
    """Empty, unless there are trials of both kinds."""
    true, false = _sides(trials, "ratio")
    if not len(true) or not len(false):
        return {}
    return {
        "same": len(true),
        "different": len(false),
        "eer": rates.equal_error_rate(*_sides(trials, "score")),
        "cllr": rates.cllr(true, false),
        "cllr_min": rates.cllr(*rates.recalibrated(true, false)),
        "misleading_same": 100 * float(np.mean(true < 0)),
        "misleading_different": 100 * float(np.mean(false > 0)),
        "strongly_misleading": 50 * float(np.mean(true <= -STRONG) + np.mean(false >= STRONG)),
    }


def with_intervals(
    trials: np.ndarray, figures: Callable[[np.ndarray], Mapping[str, float]]
) -> dict[str, list[float]]:
    """Each figure and its 95% interval, by resampling writers.

    There is none if every resampling agrees, as with one writer or no error: that is no certainty.
    """
    by_writer = [trials[trials["writer"] == own] for own in np.unique(trials["writer"])]
    found = {name: [value] for name, value in figures(trials).items()}
    if found and len(by_writer) > 1:
        draws = np.random.default_rng(0).integers(len(by_writer), size=(RESAMPLES, len(by_writer)))
        again = [figures(np.concatenate([by_writer[at] for at in draw])) for draw in draws]
        for name, own in found.items():
            own += ends_of([one[name] for one in again if one])
    return {name: np.round(own, 3 if "cllr" in name else 1).tolist() for name, own in found.items()}


def ends_of(resampled: Sequence[float] | np.ndarray) -> list[float]:
    low, high = np.quantile(resampled, (0.025, 0.975)).tolist()
    return [low, high] * (low < high)


def validated(groups: Mapping[str, np.ndarray]) -> list[dict[str, Any]]:
    """Figures and curves for each group of trials, such as an amount of writing."""
    return [
        {"amount": name, "figures": figures, "curves": _curves(trials)}
        for name, trials in groups.items()
        if (figures := with_intervals(trials, measured))
    ]


def det_curve(true: np.ndarray, false: np.ndarray) -> list[list[float]]:
    """Points are closer together where errors are rare, as a DET plot's axes are."""
    points = np.transpose(rates.curve(true, false))
    along = np.log((points[:, 1] + 0.1) / (points[:, 0] + 0.1))
    kept = np.searchsorted(along, np.linspace(along[0], along[-1], CURVE_POINTS))
    return points[np.unique(kept.clip(max=len(along) - 1))].round(2).tolist()


def _curves(trials: np.ndarray) -> dict[str, list[list[float]]]:
    true, false = _sides(trials, "ratio")
    best, silence = rates.recalibrated(true, false), np.zeros(1)
    ratios, first = np.unique(np.r_[true, false], return_index=True)
    across = np.linspace(ratios[0] - 0.05, ratios[-1] + 0.05, CURVE_POINTS)
    pooled = np.interp(across, ratios, np.concatenate(best)[first])
    curves = {
        "same": np.c_[across, 100 * (true >= across[:, None]).mean(axis=1)],
        "different": np.c_[across, 100 * (false >= across[:, None]).mean(axis=1)],
        "pav": np.c_[across, pooled],
    }
    for name, (one, other) in (
        ("ece", (true, false)),
        ("ece_min", best),
        ("ece_none", (silence, silence)),
    ):
        curves[name] = np.array(
            [(odds, rates.cross_entropy(one, other, odds)) for odds in PRIOR_ODDS]
        )
    found = {name: own.round(4).tolist() for name, own in curves.items()}
    return found | {"det": det_curve(*_sides(trials, "score"))}


def _sides(trials: np.ndarray, column: str) -> tuple[np.ndarray, np.ndarray]:
    return trials[column][trials["same"]], trials[column][~trials["same"]]
