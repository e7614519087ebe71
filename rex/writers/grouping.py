"""Sort documents into hands, their number unknown: a tree, a cut through it, and piles."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from statistics import median

import numpy as np

from rex.errors import InputError
from rex.parallel import in_parallel
from rex.writers.handprint import SURELY_ONE, SURELY_TWO, on_common_scale
from rex.writers.linkage import average_linkage
from rex.writers.nearest import Neighbours, nearest_among
from rex.writers.vectors import sums_by, unit

JUDGED = 2500  # documents whose silhouettes stand for all
CUTS_TRIED = 30  # in each of two passes, the second around the best of the first
LONE = 0.2  # the silhouette of a document alone in its pile, among 50 or more
SHOWN = 8  # documents of each pile that their likeness on the common scale is taken on


@dataclass(frozen=True)
class Tree:
    """Nodes are numbered as SciPy does: the documents first, and then each merge."""

    merges: np.ndarray  # (documents - 1, 2): the nodes that each joins, nearest first
    heights: np.ndarray
    hands: int  # the number that fits best

    @property
    def size(self) -> int:
        return len(self.merges) + 1

    @cached_property
    def spans(self) -> np.ndarray:
        """For each node, its first place in `order`, and the end."""
        sizes = [1] * self.size
        for one, other in self.merges.tolist():
            sizes.append(sizes[one] + sizes[other])
        firsts = [0] * len(sizes)
        for node, (one, other) in reversed(list(enumerate(self.merges.tolist(), self.size))):
            firsts[one], firsts[other] = firsts[node], firsts[node] + sizes[one]
        return np.c_[firsts, np.add(firsts, sizes)]

    @cached_property
    def order(self) -> np.ndarray:
        """The documents, with each node's own next to each other."""
        return np.argsort(self.spans[: self.size, 0])

    def below(self, node: int) -> np.ndarray:
        return self.order[slice(*self.spans[node])]

    def cut(self, hands: int, split: Iterable[int] = ()) -> list[int]:
        """The nodes of that many piles, in order, after splitting some of them further."""
        opened = {*split, *range(2 * self.size - hands, 2 * self.size - 1)}
        piles, waiting = [], [2 * self.size - 2]
        while waiting:
            if (node := waiting.pop()) in opened and node >= self.size:
                waiting += self.merges[node - self.size, ::-1].tolist()
            else:
                piles.append(node)
        return piles

    def labels(self, hands: int | None = None) -> np.ndarray:
        """Each document's pile, from 0."""
        sizes = np.diff(self.spans[self.cut(hands or self.hands)]).ravel()
        return np.repeat(np.arange(len(sizes)), sizes)[self.spans[: self.size, 0]]


def grow(places: np.ndarray, records: np.ndarray, first_scans: np.ndarray) -> Tree:
    """Average linkage, cut where the piles have the best silhouette. A page counts once in that."""
    if (count := len(places)) < 2:
        raise InputError("Sorting into hands needs at least two documents. Import some more.")
    pages, page = np.unique(first_scans, return_inverse=True)
    places = places[pages]
    merges, products = average_linkage(np.hstack([places, Neighbours(places).blend(places)])[page])
    tree = Tree(merges, (1 - products / 2).clip(0), 1)
    low, high, best = 2, len(pages) - 1, len(pages)
    for _ in range(2 * (len(pages) > 2)):
        tried = np.unique(np.geomspace(low, high, CUTS_TRIED).round().astype(int)).tolist()
        widths = in_parallel(lambda hands: _silhouette(places, tree.labels(hands)[pages]), tried)
        at = int(np.argmax(list(widths)))
        low, best, high = tried[max(at - 1, 0)], tried[at], tried[min(at + 1, len(tried) - 1)]
    merged = _within_reason(tree, records, count - best, count - len(pages))
    return Tree(tree.merges, tree.heights, count - merged)


def _silhouette(places: np.ndarray, labels: np.ndarray) -> float:
    sizes, rows = np.bincount(labels), np.random.default_rng(0).permutation(len(labels))[:JUDGED]
    sums, judged, own = sums_by(places, labels, len(sizes)), places[rows], labels[rows]
    inside = 1 - (np.vecdot(judged, sums[own]) - 1) / np.maximum(sizes[own] - 1, 1)
    sums /= np.maximum(sizes, 1)[:, None]
    piles, products = nearest_among(judged, sums, 2)
    outside = 1 - np.where(piles[:, 0] == own, products[:, -1], products[:, 0])
    widths = (outside - inside) / np.maximum(np.maximum(inside, outside), 1e-6)
    return float(np.where(sizes[own] > 1, widths, LONE * min(1, len(labels) / 50)).mean())


def _within_reason(tree: Tree, records: np.ndarray, merged: int, least: int) -> int:
    """A silhouette finds piles even in one hand's pages, or in a class with one page each."""

    @cache
    def likeness(merge: int) -> float:
        piles = (tree.below(node) for node in tree.merges[merge])
        one, other = (on_common_scale(records[own[:: len(own) // SHOWN + 1]]) for own in piles)
        return float(one.mean(axis=0) @ other.mean(axis=0))

    def usual(first: int, end: int) -> float:
        return median(map(likeness, range(max(first, least), min(end, len(tree.merges)))))

    while merged > least and usual(merged - 5, merged) < SURELY_TWO:
        merged -= 1
    while merged < len(tree.merges) and usual(merged, merged + 3) > SURELY_ONE:
        merged += 1
    return merged


def misfits(places: np.ndarray, known: np.ndarray) -> list[tuple[int, int, float, float]]:
    """Labelled rows that are more like another writer than their own, the clearest first.

    Each comes with that writer, the likeness to them, and the likeness to its own writer's rest.
    """
    rows = np.flatnonzero(known >= 0)
    if not len(rows) or not known.max():
        return []
    writer, places = known[rows], places[rows]
    if not (accompanied := np.bincount(writer)[writer] > 1).any():
        return []
    sums = sums_by(places, writer, known.max() + 1)
    own = np.vecdot(places, unit(sums[writer] - places))
    nearest, products = nearest_among(places, unit(sums), 2)
    at = np.arange(len(rows)), (nearest[:, 0] == writer) * 1
    other, best = nearest[at], products[at]
    odd = np.flatnonzero(accompanied & (best > own) & (best > 0.6 * np.median(own[accompanied])))
    odd = odd[np.argsort(own[odd] - best[odd])]
    return [(int(rows[i]), int(other[i]), float(best[i]), float(own[i])) for i in odd]
