"""A collection's hands, drawn as a dendrogram and as a map."""

from typing import Any

import numpy as np

from corpus.hands.piles import Pile, pile_numbers
from corpus.search.index import Index
from rex.writers.clustering.tree import Tree

# Sizes are in the units of the SVG that holds the drawing.
TREE_WIDTH = 1000
TREE_HEIGHT = 150
MAP_SIZE = (1000, 640)
THUMBNAIL_SIZE = (84, 56)
HEADROOM = 1.05  # times the height of the root, to leave room for a cut above it
MAX_BRANCHES = 5000  # The highest are drawn. Lower ones would only blacken the foot of the tree.


def draw_dendrogram(tree: Tree, pile_count: int) -> dict[str, Any]:
    """Draw the tree, cut into so many piles.

    `above` and `below` are SVG paths of the branches on each side of the cut, and `cut` is its y.
    `cuts` has the y of the cut for one pile, two piles, and so on.
    """
    leaf_count = tree.size
    node_heights = np.r_[np.zeros(leaf_count), tree.heights]
    full_height = HEADROOM * tree.heights[-1] + 1e-6  # never zero
    y = TREE_HEIGHT * (1 - node_heights / full_height)
    leaf_positions = tree.spans[:leaf_count, 0]
    x = ((leaf_positions + 0.5) * TREE_WIDTH / leaf_count).tolist()

    branches = []
    for node, (left, right) in enumerate(tree.merges.tolist(), leaf_count):
        x.append((x[left] + x[right]) / 2)
        branches.append(f"M{x[left]:.1f} {y[left]:.1f}V{y[node]:.1f}H{x[right]:.1f}V{y[right]:.1f}")

    # A cut lies halfway between two consecutive merges.
    levels = np.r_[TREE_HEIGHT, y[leaf_count:], 0]
    midpoints = (levels[:-1] + levels[1:]) / 2
    cuts = midpoints[::-1].round(2).tolist()

    first_drawn = max(len(branches) - MAX_BRANCHES, 0)
    first_above = max(leaf_count - pile_count, first_drawn)
    return {
        "below": "".join(branches[first_drawn:first_above]),
        "above": "".join(branches[first_above:]),
        "cuts": cuts,
        "cut": cuts[pile_count - 1],
    }


def map_marks(index: Index, piles: list[Pile]) -> list[dict[str, Any]]:
    """Place the documents on the map, those with a thumbnail first.

    Every document is a dot. It has `room` for a thumbnail too if that would cover no other.
    """
    rows, positions = index.hands.map
    corners = (positions * np.subtract(MAP_SIZE, THUMBNAIL_SIZE)).round()
    numbers = pile_numbers(piles)[rows]
    thumbnail_corners = np.empty((0, 2))
    marks = []
    for corner, number, document in zip(corners, numbers, index.documents(rows), strict=True):
        overlaps = (np.abs(thumbnail_corners - corner) < THUMBNAIL_SIZE).all(axis=1)
        has_room = not overlaps.any()
        if has_room:
            thumbnail_corners = np.vstack([thumbnail_corners, corner])
        if document:
            marks.append(
                {"corner": corner.tolist(), "pile": number, "document": document, "room": has_room}
            )
    return sorted(marks, key=lambda mark: not mark["room"])
