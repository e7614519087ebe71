import numpy as np
import pytest

from rex.evidence import rates
from rex.evidence.calibration import empirical_bounds
from rex.evidence.validation import performance_metrics, trial_table, validate_groups
from tests.needs import installed


@pytest.mark.parametrize("seed", range(12))
def test_the_metrics_agree_with_the_lir_package(seed):
    installed("lir")
    from lir import metrics as lir_metrics
    from lir.algorithms.bayeserror import elub
    from lir.data.models import LLRData
    from lir.plotting.expected_calibration_error import calculate_ece

    random = np.random.default_rng(seed)
    gap = random.uniform(0.5, 3)
    same_count, different_count = random.integers(20, 600, 2)
    same = random.normal(gap, 1.2, same_count).round(2) + 0.003
    different = random.normal(-gap, 1.2, different_count).round(2) + 0.003
    ratios = np.r_[same, different]
    hypotheses = np.repeat([1, 0], [same_count, different_count])

    metrics = performance_metrics(trial_table(0, hypotheses == 1, ratios, ratios))
    lir_data = LLRData(features=ratios.copy(), hypothesis=hypotheses)
    assert metrics["cllr"] == pytest.approx(lir_metrics.cllr(lir_data))
    assert metrics["cllr_min"] == pytest.approx(lir_metrics.cllr_min(lir_data), abs=1e-6)
    assert empirical_bounds(same, different) == pytest.approx(elub(lir_data), abs=0.011)
    lir_ece = calculate_ece(10**ratios, hypotheses, np.array([0.1 / 1.1]))[0]
    assert rates.cross_entropy(same, different, log10_odds=-1) == pytest.approx(lir_ece)


def test_misleading_evidence_is_counted_by_side_and_intervals_are_over_writers():
    # Each of two writers has the same four same-writer and four different-writer trials.
    ratios = np.array([3, 1, -0.5, -2.5, -3, -1, -2, 2.2] * 2)
    is_same = np.tile(np.arange(8) < 4, 2)
    trials = trial_table(np.repeat([0, 1], 8), is_same, ratios, ratios)
    [group] = validate_groups({"all": trials, "none": trials[:0]})
    figures = group["figures"]
    assert figures["misleading_same"] == [50]  # Two writers who agree give no interval.
    assert figures["misleading_different"][0] == 25
    assert figures["strongly_misleading"][0] == 25

    trials["ratio"][2:4] = 1
    [group] = validate_groups({"all": trials})
    assert group["figures"]["misleading_same"] == [25, 0, 50]
