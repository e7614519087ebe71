import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from rex.signatures.pen.warping import warp

SERIES = arrays(float, st.tuples(st.integers(1, 9), st.just(2)), elements=st.integers(-5, 5))


@given(SERIES, SERIES, st.sampled_from([0, 0.5]))
def test_warping_agrees_with_the_plain_recurrence(first, second, stall_penalty):
    costs = np.linalg.norm(first[:, None] - second, axis=2)
    least = {(-1, -1): 0}
    for (row, column), cost in np.ndenumerate(costs):
        least[row, column] = cost + min(
            least.get((row - 1, column - 1), np.inf),
            least.get((row - 1, column), np.inf) + stall_penalty,
            least.get((row, column - 1), np.inf) + stall_penalty,
        )
    total, path = warp(first, second, stall_penalty)
    assert total == pytest.approx(least[len(first) - 1, len(second) - 1], abs=1e-3)
    stalls = (np.diff(path, axis=0).sum(axis=1) == 1).sum()
    assert costs[*path.T].sum() + stall_penalty * stalls == pytest.approx(total, abs=1e-3)
