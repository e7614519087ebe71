"""Average linkage (UPGMA) without the distance of every pair, which SciPy's needs.

The mean dot product between the rows of two clusters is the dot product of their means, so a
cluster needs only its mean. Each pass links every cluster to its nearest neighbours, and merges
along those links, the closest first. A cluster waits for the next pass as soon as some cluster
that it has no link to could be closer.
"""

import heapq

import numpy as np

from rex.writers.disjoint_sets import DisjointSets
from rex.writers.neighbours import nearest_neighbours

LINKS_PER_CLUSTER = 12  # in each pass
TOLERANCE = 0.005  # by which the dot product of a merge may fall short of a better one's
# Among more clusters than this, the tolerance grows as the square root of their number. That
# bounds the number of passes.
TOLERANCE_CLUSTERS = 500


def average_linkage(vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Cluster rows hierarchically by their mean dot product, to within about TOLERANCE.

    Parameters
    ----------
    vectors : (N, D) ndarray

    Returns
    -------
    merges : (N - 1, 2) ndarray of int
        The two nodes that each merge joins. As in SciPy, merge i makes node N + i.
    products : (N - 1,) ndarray
        The mean dot product across each merge, the highest first.
    """
    leaf_count = len(vectors)
    clusters = _Clusters(vectors)
    while len(clusters.merges) < leaf_count - 1:
        clusters.merge_along_links()
    # The passes merge out of order, so the merges are sorted and their nodes numbered again.
    products = np.array(clusters.node_products[leaf_count:])
    order = np.argsort(-products, kind="stable")
    new_numbers = np.r_[np.arange(leaf_count), leaf_count + np.argsort(order)]
    merges = new_numbers[np.array(clusters.merges, int).reshape(-1, 2)]
    return np.sort(merges[order]), products[order]


class _Clusters:
    """The clusters so far. Each is known by its lowest row, which holds its mean, size and node."""

    def __init__(self, vectors: np.ndarray) -> None:
        count = len(vectors)
        self.members = DisjointSets(count)
        self.means = vectors.copy()
        self.sizes = [1] * count
        self.nodes = list(range(count))
        self.merges: list[tuple[int, int]] = []
        self.node_products = [np.inf] * count  # A node's is never above those of its two parts.
        # For each cluster, the product below which it may have a better match that is not linked.
        self.unseen_bounds: dict[int, float] = {}

    def merge_along_links(self) -> None:
        """Make one pass."""
        clusters = np.array(self.members.representatives())
        neighbours, products = nearest_neighbours(self.means[clusters], LINKS_PER_CLUSTER)
        bounds = dict(zip(clusters.tolist(), products[:, -1].tolist(), strict=True))
        self.unseen_bounds = bounds
        tolerance = TOLERANCE * max(len(clusters) / TOLERANCE_CLUSTERS, 1) ** 0.5

        # A sorted list is a heap. It gives its lowest item first, so the products are negated.
        sources = np.repeat(clusters, neighbours.shape[1]).tolist()
        targets = clusters[neighbours].ravel().tolist()
        links = sorted(zip((-products).ravel().tolist(), sources, targets, strict=True))
        while links:
            negated_product, source, target = heapq.heappop(links)
            first, second = sorted((self.members.find(source), self.members.find(target)))
            if first == second:
                continue
            product = float(self.means[first] @ self.means[second])
            if product < max(bounds[first], bounds[second]) - tolerance:
                # The link is put off to the next pass, so no weaker link may merge either end.
                bounds[first] = max(bounds[first], product)
                bounds[second] = max(bounds[second], product)
            elif product < -negated_product - tolerance:
                # One of the two has grown since they were linked, so the link queues again.
                heapq.heappush(links, (-product, first, second))
            else:
                self._merge(first, second, product)

    def _merge(self, kept: int, absorbed: int, product: float) -> None:
        """Merge two clusters, of which `kept` has the lower row."""
        self.members.merge(kept, absorbed)
        self.sizes[kept] += self.sizes[absorbed]
        share = self.sizes[absorbed] / self.sizes[kept]
        self.means[kept] += share * (self.means[absorbed] - self.means[kept])
        bounds = self.unseen_bounds
        bounds[kept] += share * (bounds[absorbed] - bounds[kept])

        left, right = self.nodes[kept], self.nodes[absorbed]
        self.merges.append((left, right))
        self.nodes[kept] = len(self.node_products)
        self.node_products.append(min(product, self.node_products[left], self.node_products[right]))
