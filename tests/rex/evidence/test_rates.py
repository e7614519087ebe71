import numpy as np
import pytest
from scipy.stats import norm

from rex.evidence.calibration import balanced, fit_logistic
from rex.evidence.rates import cllr, equal_error_rate
from rex.evidence.scale import in_words


def test_two_normal_populations_have_their_known_error_rate_and_ratio():
    random = np.random.default_rng(0)
    true, false = random.normal(1, 1, 20_000), random.normal(-1, 1, 5_000)
    assert equal_error_rate(true, false) == pytest.approx(100 * norm.cdf(-1), abs=0.6)
    truth = np.arange(25_000) < 20_000
    line = fit_logistic(np.r_[true, false][:, None], truth, balanced(truth, 0 * truth), 0)
    assert line == pytest.approx([2 / np.log(10), 0], abs=0.04)
    assert cllr(0 * true, 0 * false) == 1


@pytest.mark.parametrize(
    ("ratio", "words"),
    [(0.2, "no support"), (0.9, "weak support that A"), (-1.5, "moderate support that B")],
)
def test_a_ratio_has_its_words(ratio, words):
    assert in_words(ratio, "A", "B").startswith(words)
