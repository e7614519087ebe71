"""Dynamic time warping (DTW).

Rex has a kernel for it because it needs the path and a penalty for stalling at speed:
`benchmarks.signatures` times it against dtaidistance and tslearn.
"""

import numpy as np

from rex.kernel import kernel


def warp(
    first: np.ndarray, second: np.ndarray, stall_penalty: float = 0
) -> tuple[float, np.ndarray]:
    """Align two time series by dynamic time warping, without a band.

    Parameters
    ----------
    first : (n, channels) ndarray
    second : (m, channels) ndarray
    stall_penalty : float
        The cost that is added for each step that advances only one of the series.

    Returns
    -------
    cost : float
        The least sum of Euclidean distances and penalties along any path.
    path : (steps, 2) ndarray of int
        The index into `first` and the index into `second` at each step of that path.
    """
    samples = np.ascontiguousarray(first, np.float32)
    channels = np.ascontiguousarray(second.T, np.float32)
    totals = np.empty((len(first) + 1, len(second) + 1), np.float32)
    path = np.empty((len(first) + len(second), 2), np.int64)
    start = _warp(samples, channels, np.float32(stall_penalty), totals, path)
    return float(totals[-1, -1]), path[start:]


@kernel
def _warp(
    samples: np.ndarray,
    channels: np.ndarray,
    stall_penalty: np.float32,
    totals: np.ndarray,
    path: np.ndarray,
) -> int:
    """Fill `totals` with the cumulative costs, and `path` from its end. Return where it starts.

    `samples` is the first series, and `channels` is the second one transposed. In each row, all
    that does not depend on the cell to the left is done first, in loops that vectorise.
    """
    width = channels.shape[1]
    costs = np.empty(width, np.float32)
    totals[0, :] = np.inf
    totals[0, 0] = 0
    for row in range(len(samples)):
        costs[:] = 0
        for channel in range(len(channels)):
            value = samples[row, channel]
            values = channels[channel]
            for column in range(width):
                costs[column] += (value - values[column]) * (value - values[column])
        diagonal = totals[row, :-1]
        above = totals[row, 1:]
        current = totals[row + 1, 1:]
        for column in range(width):
            distance = np.sqrt(costs[column])
            current[column] = distance + min(diagonal[column], above[column] + stall_penalty)
            costs[column] = distance + stall_penalty
        left = np.float32(np.inf)
        totals[row + 1, 0] = left
        for column in range(width):
            left = min(current[column], left + costs[column])
            current[column] = left

    row = len(samples)
    column = width
    start = len(path)
    while row and column:
        start -= 1
        path[start, 0] = row - 1
        path[start, 1] = column - 1
        from_above = totals[row - 1, column] + stall_penalty
        from_left = totals[row, column - 1] + stall_penalty
        if totals[row - 1, column - 1] <= min(from_above, from_left):
            row -= 1
            column -= 1
        elif from_above <= from_left:
            row -= 1
        else:
            column -= 1
    return start
