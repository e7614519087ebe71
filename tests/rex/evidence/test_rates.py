import numpy as np
import pytest
from scipy.stats import norm

from rex.evidence.calibration import balanced_weights, fit_logistic
from rex.evidence.rates import cllr, equal_error_rate


def test_two_normal_populations_have_their_known_error_rate_and_ratio():
    random = np.random.default_rng(0)
    same = random.normal(1, 1, 20_000)
    different = random.normal(-1, 1, 5_000)
    assert equal_error_rate(same, different) == pytest.approx(100 * norm.cdf(-1), abs=0.6)
    is_same = np.arange(25_000) < 20_000
    weights = balanced_weights(is_same, groups=np.zeros(25_000, int))
    coefficients = fit_logistic(np.r_[same, different][:, None], is_same, weights, penalty=0)
    assert coefficients == pytest.approx([2 / np.log(10), 0], abs=0.04)
    assert cllr(np.zeros_like(same), np.zeros_like(different)) == 1
