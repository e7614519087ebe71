"""Average linkage without the distance of every pair.

The mean product between the rows of two piles is the product of their means, so a pile needs only
its mean. Each pass finds every pile's nearest others, and merges along those links, the closest
first. A pile waits for the next pass as soon as some pile that it has no link to could be closer.
"""

import heapq

import numpy as np

from rex.writers.nearest import nearest_others

LINKS = 12  # to a pile, in each pass
SLACK = 0.005  # by which a merge may fall short of a better one, among FEW piles
FEW = 500  # Among more, the slack grows as their root. That bounds the number of passes.


def average_linkage(vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The nodes that each merge joins, as SciPy numbers them, and its mean product, falling."""
    piles = _Piles(vectors)
    while len(piles.merges) < len(vectors) - 1:
        piles.merge_along_links()
    order = np.argsort(-(levels := np.array(piles.levels[len(vectors) :])), kind="stable")
    renumbered = np.r_[np.arange(len(vectors)), len(vectors) + np.argsort(order)]
    return np.sort(renumbered[np.array(piles.merges, int).reshape(-1, 2)][order]), levels[order]


class _Piles:
    """A pile is kept in the row of one of its members, its leader."""

    def __init__(self, vectors: np.ndarray) -> None:
        count = len(vectors)
        self.means, self.sizes = vectors.copy(), [1] * count
        self.leaders, self.nodes = list(range(count)), list(range(count))
        self.merges: list[tuple[int, int]] = []
        self.levels = [np.inf] * count  # of each node, and never above those of its parts
        self.floors: dict[int, float] = {}  # below which a pile may have a better match, unseen

    def merge_along_links(self) -> None:
        alive = np.flatnonzero(np.arange(len(self.leaders)) == self.leaders)
        rows, products = nearest_others(self.means[alive], LINKS)
        floors = self.floors = dict(zip(alive.tolist(), products[:, -1].tolist(), strict=True))
        ends = np.repeat(alive, rows.shape[1]).tolist(), alive[rows].ravel().tolist()
        links = sorted(zip((-products).ravel().tolist(), *ends, strict=True))
        slack = SLACK * max(len(alive) / FEW, 1) ** 0.5
        while links:
            claimed, one, other = heapq.heappop(links)
            one, other = sorted((self._leader(one), self._leader(other)))
            if one == other:
                continue
            product = float(self.means[one] @ self.means[other])
            if product < max(floors[one], floors[other]) - slack:
                floors[one], floors[other] = max(floors[one], product), max(floors[other], product)
            elif product < -claimed - slack:  # One of them has grown since.
                heapq.heappush(links, (-product, one, other))
            else:
                self._merge(one, other, product)

    def _leader(self, row: int) -> int:
        while (above := self.leaders[row]) != row:
            self.leaders[row] = row = self.leaders[above]
        return row

    def _merge(self, one: int, other: int, product: float) -> None:
        parts = self.nodes[one], self.nodes[other]
        self.sizes[one] += self.sizes[other]
        share = self.sizes[other] / self.sizes[one]
        self.means[one] += share * (self.means[other] - self.means[one])
        self.floors[one] += share * (self.floors[other] - self.floors[one])
        self.leaders[other], self.nodes[one] = one, len(self.levels)
        self.levels.append(min(product, *(self.levels[own] for own in parts)))
        self.merges.append(parts)
