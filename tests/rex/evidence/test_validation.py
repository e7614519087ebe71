import numpy as np
import pytest

from rex.evidence import rates
from rex.evidence.calibration import empirical_bounds
from rex.evidence.validation import measured, trial_table, validated
from tests.needs import installed


@pytest.mark.parametrize("seed", range(12))
def test_the_metrics_agree_with_the_lir_package(seed):
    installed("lir")
    from lir import metrics
    from lir.algorithms.bayeserror import elub
    from lir.data.models import LLRData
    from lir.plotting.expected_calibration_error import calculate_ece

    random = np.random.default_rng(seed)
    gap, counts = random.uniform(0.5, 3), random.integers(20, 600, 2)
    true, false = (
        random.normal(side * gap, 1.2, count).round(2) + 0.003
        for side, count in zip((1, -1), counts, strict=True)
    )
    ratios, labels = np.r_[true, false], np.repeat([1, 0], counts)
    found = measured(trial_table(0, labels == 1, ratios, ratios))
    theirs = LLRData(features=ratios.copy(), hypothesis=labels)
    assert found["cllr"] == pytest.approx(metrics.cllr(theirs))
    assert found["cllr_min"] == pytest.approx(metrics.cllr_min(theirs), abs=1e-6)
    assert empirical_bounds(true, false) == pytest.approx(elub(theirs), abs=0.011)
    ece = calculate_ece(10**ratios, labels, np.array([0.1 / 1.1]))[0]
    assert rates.cross_entropy(true, false, -1) == pytest.approx(ece)


def test_misleading_evidence_is_counted_by_side_and_intervals_are_over_writers():
    ratios = np.array([3, 1, -0.5, -2.5, -3, -1, -2, 2.2] * 2)
    trials = trial_table(np.repeat([0, 1], 8), np.tile(np.arange(8) < 4, 2), ratios, ratios)
    [group] = validated({"all": trials, "none": trials[:0]})
    figures = group["figures"]
    assert figures["misleading_same"] == [50]  # Two writers who agree give no interval.
    assert (figures["misleading_different"][0], figures["strongly_misleading"][0]) == (25, 25)
    trials["ratio"][2:4] = 1
    assert validated({"all": trials})[0]["figures"]["misleading_same"] == [25, 0, 50]
