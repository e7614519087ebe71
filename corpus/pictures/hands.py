"""A collection's hands, drawn as a tree and as a map."""

from typing import Any

import numpy as np

from corpus.hands.piles import Pile, pile_numbers
from corpus.search.index import Index
from rex.writers.clustering.tree import Tree

TREE = (1000, 150)  # units of its SVG
MAX_BRANCHES = 5000  # the highest. Lower ones would only blacken its foot.
MAP = (1000, 640)
THUMBNAIL = (84, 56)


def drawn_tree(tree: Tree, count: int) -> dict[str, Any]:
    """The branches above and below the cut, as SVG paths, and the height of each merge."""
    x = (tree.spans[: tree.size, 0] + 0.5) * TREE[0] / tree.size
    y = TREE[1] * (1 - np.r_[np.zeros(tree.size), tree.heights] / (1.05 * tree.heights[-1] + 1e-6))
    places, branches = x.tolist(), []
    for node, (one, other) in enumerate(tree.merges.tolist(), tree.size):
        places.append((places[one] + places[other]) / 2)
        branches.append(
            f"M{places[one]:.1f} {y[one]:.1f}V{y[node]:.1f}H{places[other]:.1f}V{y[other]:.1f}"
        )
    levels = np.r_[TREE[1], y[tree.size :], 0]
    cuts = ((levels[:-1] + levels[1:]) / 2)[::-1].round(2).tolist()  # for 1, 2, ... piles
    made, lowest = tree.size - count, max(len(branches) - MAX_BRANCHES, 0)
    return {
        "below": "".join(branches[lowest:made]),
        "above": "".join(branches[max(made, lowest) :]),
        "cuts": cuts,
        "cut": cuts[count - 1],
    }


def map_marks(index: Index, piles: list[Pile]) -> list[dict[str, Any]]:
    """Every document is a dot, and has a thumbnail too if there is room for it."""
    rows, flat = index.hands.map
    corners = (flat * np.subtract(MAP, THUMBNAIL)).round()
    numbers, marks = pile_numbers(piles)[rows], []
    taken = np.empty((0, 2))
    for corner, number, document in zip(corners, numbers, index.documents(rows), strict=True):
        room = not (np.abs(taken - corner) < THUMBNAIL).all(axis=1).any()
        taken = np.vstack([taken, corner]) if room else taken
        if document:
            marks.append(
                {"corner": corner.tolist(), "pile": number, "document": document, "room": room}
            )
    return sorted(marks, key=lambda mark: not mark["room"])
