"""Dynamic time warping."""

import numpy as np

from rex.kernel import kernel


def warp(one: np.ndarray, other: np.ndarray, stall: float = 0) -> tuple[float, np.ndarray]:
    """The least sum of Euclidean distances between two (samples, channels) series, and its path
    as (steps, 2). `stall` is added for each step that advances only one of them."""
    one, across = np.ascontiguousarray(one, np.float32), np.ascontiguousarray(other.T, np.float32)
    totals = np.empty((len(one) + 1, len(other) + 1), np.float32)
    path = np.empty((len(one) + len(other), 2), np.int64)
    first = _warp(one, across, np.float32(stall), totals, path)
    return float(totals[-1, -1]), path[first:]


@kernel
def _warp(
    one: np.ndarray, across: np.ndarray, stall: np.float32, totals: np.ndarray, path: np.ndarray
) -> int:
    """All that does not depend on the cell to the left is done first, in loops that vectorise."""
    count = across.shape[1]
    costs = np.empty(count, np.float32)
    totals[0, :], totals[0, 0] = np.inf, 0
    for row in range(len(one)):
        costs[:] = 0
        for channel in range(len(across)):
            value, values = one[row, channel], across[channel]
            for at in range(count):
                costs[at] += (value - values[at]) * (value - values[at])
        diagonal, above, own = totals[row, :-1], totals[row, 1:], totals[row + 1, 1:]
        for at in range(count):
            cost = np.sqrt(costs[at])
            own[at], costs[at] = cost + min(diagonal[at], above[at] + stall), cost + stall
        left = totals[row + 1, 0] = np.float32(np.inf)
        for at in range(count):
            left = own[at] = min(own[at], left + costs[at])
    row, column, first = len(one), count, len(path)
    while row and column:
        first -= 1
        path[first, 0], path[first, 1] = row - 1, column - 1
        up, back = totals[row - 1, column] + stall, totals[row, column - 1] + stall
        both = totals[row - 1, column - 1] <= min(up, back)
        row, column = row - (both or up <= back), column - (both or up > back)
    return first
