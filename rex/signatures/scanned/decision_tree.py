"""The alternating decision tree of Freund and Mason, on numeric features.

A tree is an array with a row to each rule: the node that it hangs on, a feature, a threshold, and
what it adds below and above that. Node 0 is the root; rule r makes nodes 2r + 1 and 2r + 2.
"""

import numpy as np

THRESHOLDS = 8  # quantiles that are tried on each feature


def grow(rows: np.ndarray, truth: np.ndarray, weights: np.ndarray, rule_count: int) -> np.ndarray:
    """Fit an alternating decision tree by boosting, one rule to a round.

    Parameters
    ----------
    rows : (n, features) ndarray
    truth : (n,) ndarray of bool
    weights : (n,) ndarray
        They sum to 1, and half of that is on the true rows, so the root adds nothing.
    rule_count : int

    Returns
    -------
    (rule_count, 5) ndarray
        The tree, as the module describes it.
    """
    # A split is one threshold on one feature.
    thresholds = np.quantile(rows, np.arange(1, THRESHOLDS + 1) / (THRESHOLDS + 1), axis=0).T
    below = (rows[:, :, None] < thresholds).reshape(len(rows), -1).astype(np.float32)
    signs = np.where(truth, 1, -1)
    smoothing = 1 / len(rows)
    reaches = [np.ones(len(rows), bool)]  # which rows reach each node
    tree = []

    def prediction(true_weight: float, false_weight: float) -> float:
        return np.log((true_weight + smoothing) / (false_weight + smoothing)) / 2

    for _ in range(rule_count):
        node_weights = np.where(reaches, weights, 0)
        true_weights = np.where(truth, node_weights, 0)
        false_weights = np.where(truth, 0, node_weights)
        # These are all (nodes, splits).
        true_below = true_weights @ below
        false_below = false_weights @ below
        true_above = true_weights.sum(1)[:, None] - true_below
        false_above = false_weights.sum(1)[:, None] - false_below
        impurity = np.sqrt(true_below * false_below) + np.sqrt((true_above * false_above).clip(0))
        loss = 2 * impurity + 1 - node_weights.sum(1)[:, None]

        node, split = divmod(int(loss.argmin()), below.shape[1])
        if_below = prediction(true_below[node, split], false_below[node, split])
        if_above = prediction(true_above[node, split], false_above[node, split])
        tree.append([node, split // THRESHOLDS, thresholds.flat[split], if_below, if_above])
        added = _apply_rule(reaches, node, below[:, split] == 1, if_below, if_above)
        weights = weights * np.exp(-signs * added)
        weights /= weights.sum()
    return np.array(tree)


def margins(tree: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """Sum the predictions along every path of the tree that a row satisfies.

    Parameters
    ----------
    tree : (rules, 5) ndarray
    rows : (n, features) ndarray

    Returns
    -------
    (n,) ndarray
        A margin above zero classifies its row as true.
    """
    reaches = [np.ones(len(rows), bool)]
    totals = np.zeros(len(rows))
    for node, feature, threshold, if_below, if_above in tree:
        below = rows[:, int(feature)] < threshold
        totals += _apply_rule(reaches, int(node), below, if_below, if_above)
    return totals


def _apply_rule(
    reaches: list[np.ndarray], node: int, below: np.ndarray, if_below: float, if_above: float
) -> np.ndarray:
    """Append the rule's two nodes to `reaches`, and return what it adds to each row."""
    reaches.append(reaches[node] & below)
    reaches.append(reaches[node] & ~below)
    return np.where(reaches[node], np.where(below, if_below, if_above), 0)
