"""The alternating decision tree of Freund and Mason, on numeric features.

A tree is an array with a row to each rule: the node that it hangs on, a feature, a threshold, and
what it adds below and above that. Node 0 is the root; rule r makes nodes 2r + 1 and 2r + 2.
"""

import numpy as np

THRESHOLDS = 8  # tried on each feature


def grow(rows: np.ndarray, truth: np.ndarray, weights: np.ndarray, rules: int) -> np.ndarray:
    """`weights` sum to 1, and half of that is on true rows, so the root adds nothing."""
    cuts = np.quantile(rows, np.arange(1, THRESHOLDS + 1) / (THRESHOLDS + 1), axis=0).T
    below = (rows[:, :, None] < cuts).reshape(len(rows), -1).astype(np.float32)
    nodes, tree, smoothing = [np.ones(len(rows), bool)], [], 1 / len(rows)
    for _ in range(rules):
        within = np.array(nodes) * weights
        yes, no = within * truth, within * ~truth
        yes_below, no_below = yes @ below, no @ below
        yes_above, no_above = yes.sum(1)[:, None] - yes_below, no.sum(1)[:, None] - no_below
        mixed = np.sqrt(yes_below * no_below) + np.sqrt((yes_above * no_above).clip(0))
        node, cut = divmod(int((2 * mixed + 1 - within.sum(1)[:, None]).argmin()), below.shape[1])
        adds = [
            np.log((one[node, cut] + smoothing) / (other[node, cut] + smoothing)) / 2
            for one, other in ((yes_below, no_below), (yes_above, no_above))
        ]
        tree.append([node, cut // THRESHOLDS, cuts.flat[cut], *adds])
        nodes += [nodes[node] & (below[:, cut] == side) for side in (1, 0)]
        weights = weights * np.exp(-(2 * truth - 1) * (nodes[-2] * adds[0] + nodes[-1] * adds[1]))
        weights /= weights.sum()
    return np.array(tree)


def margins(tree: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """The sum along every path that each row satisfies. Above zero is true."""
    nodes, total = [np.ones(len(rows), bool)], np.zeros(len(rows))
    for node, feature, threshold, *adds in tree:
        below = rows[:, int(feature)] < threshold
        nodes += [nodes[int(node)] & below, nodes[int(node)] & ~below]
        total += nodes[-2] * adds[0] + nodes[-1] * adds[1]
    return total
