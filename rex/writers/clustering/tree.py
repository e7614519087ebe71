"""Hierarchical clustering of documents into hands, when the number of hands is unknown."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from statistics import median

import numpy as np

from rex.errors import InputError
from rex.parallel import in_parallel
from rex.writers.clustering.linkage import average_linkage
from rex.writers.embedding.handprint import SURELY_ONE_HAND, SURELY_TWO_HANDS, on_common_scale
from rex.writers.neighbours import NeighbourGraph, nearest_among
from rex.writers.vectors import sum_by_group

SEARCH_PASSES = 2  # for the best cut. The second looks around the best of the first.
CUTS_PER_PASS = 30
SILHOUETTE_SAMPLE = 2500  # documents whose silhouettes stand for all
SINGLETON_SILHOUETTE = 0.2  # the silhouette given to a document that is alone in its cluster
SINGLETON_FULL_COUNT = 50  # documents. Among fewer, that silhouette is less in proportion.
CLUSTER_SAMPLE = 8  # documents of a cluster that stand for it on the common scale
# The common scale judges a cut by the median of this many merges below it, and above it.
MERGES_BELOW_CUT = 5
MERGES_ABOVE_CUT = 3


@dataclass(frozen=True)
class Tree:
    """A dendrogram of N documents.

    Nodes are numbered as SciPy numbers them: the documents first, and then each merge.

    Attributes
    ----------
    merges : (N - 1, 2) ndarray of int
        The two nodes that each merge joins, the nearest pair first.
    heights : (N - 1,) ndarray
        The mean cosine distance across each merge.
    hands : int
        The number of clusters that fits best.
    """

    merges: np.ndarray
    heights: np.ndarray
    hands: int

    @property
    def size(self) -> int:
        """The number of documents."""
        return len(self.merges) + 1

    @cached_property
    def spans(self) -> np.ndarray:
        """The start and the end of each node's documents in `order`, as a (2N - 1, 2) array."""
        merges = self.merges.tolist()
        sizes = [1] * self.size
        for left, right in merges:
            sizes.append(sizes[left] + sizes[right])
        starts = [0] * len(sizes)
        for node in reversed(range(self.size, len(sizes))):
            left, right = merges[node - self.size]
            starts[left] = starts[node]
            starts[right] = starts[node] + sizes[left]
        return np.c_[starts, np.add(starts, sizes)]

    @cached_property
    def order(self) -> np.ndarray:
        """The N documents in the order of the leaves, so that each node's lie side by side."""
        return np.argsort(self.spans[: self.size, 0])

    def below(self, node: int) -> np.ndarray:
        """Return the rows of the documents below a node."""
        start, end = self.spans[node]
        return self.order[start:end]

    def cut(self, hands: int, split: Iterable[int] = ()) -> list[int]:
        """Cut the tree into clusters, and return their nodes in the order of the leaves.

        Parameters
        ----------
        hands : int
            The number of clusters.
        split : iterable of int
            Nodes to split further, each of which adds a cluster if the cut reaches it.
        """
        node_count = 2 * self.size - 1
        highest_merges = range(node_count - (hands - 1), node_count)
        undone = {*split, *highest_merges}
        clusters = []
        stack = [node_count - 1]  # the root
        while stack:
            node = stack.pop()
            if node in undone and node >= self.size:
                left, right = self.merges[node - self.size].tolist()
                stack += [right, left]
            else:
                clusters.append(node)
        return clusters

    def labels(self, hands: int | None = None) -> np.ndarray:
        """Return each document's cluster, from 0, as an (N,) array. The best cut is the default."""
        cluster_sizes = np.diff(self.spans[self.cut(hands or self.hands)]).ravel()
        label_of_leaf = np.repeat(np.arange(len(cluster_sizes)), cluster_sizes)
        leaf_of_document = self.spans[: self.size, 0]
        return label_of_leaf[leaf_of_document]


def build_tree(embeddings: np.ndarray, records: np.ndarray, duplicate_of: np.ndarray) -> Tree:
    """Cluster documents by average linkage, and find the cut with the best mean silhouette.

    Parameters
    ----------
    embeddings : (N, D) ndarray
        Rows of unit length.
    records : (N,) ndarray of RECORD
        The same documents' handprints, by which the cut is checked on the common scale.
    duplicate_of : (N,) ndarray of int
        The first row that shows the same page as each. A page counts once in the silhouette.
    """
    document_count = len(embeddings)
    if document_count < 2:
        raise InputError("Sorting into hands needs at least two documents. Import some more.")
    originals, page_of_row = np.unique(duplicate_of, return_inverse=True)
    pages = embeddings[originals]
    # The dot product of two such rows is the sum of two cosines, so it is halved for the heights.
    with_neighbours = np.hstack([pages, NeighbourGraph(pages).blend(pages)])
    merges, products = average_linkage(with_neighbours[page_of_row])
    tree = Tree(merges, heights=(1 - products / 2).clip(0), hands=1)
    cluster_count = _best_cluster_count(tree, pages, originals)
    merge_count = _plausible_merge_count(
        tree,
        records,
        merge_count=document_count - cluster_count,
        min_merges=document_count - len(originals),
    )
    return Tree(tree.merges, tree.heights, hands=document_count - merge_count)


def _best_cluster_count(tree: Tree, pages: np.ndarray, page_rows: np.ndarray) -> int:
    """Search for the cut with the best silhouette, on a geometric grid and then on a finer one."""
    if len(pages) <= 2:
        return len(pages)

    def silhouette_of(cluster_count: int) -> float:
        return _mean_silhouette(pages, tree.labels(cluster_count)[page_rows])

    low, high = 2, len(pages) - 1
    for _ in range(SEARCH_PASSES):
        counts = np.unique(np.geomspace(low, high, CUTS_PER_PASS).round().astype(int)).tolist()
        best = int(np.argmax(list(in_parallel(silhouette_of, counts))))
        low = counts[max(best - 1, 0)]
        high = counts[min(best + 1, len(counts) - 1)]
    return counts[best]


def _mean_silhouette(embeddings: np.ndarray, labels: np.ndarray) -> float:
    """Return the mean silhouette by cosine distance, from the clusters' sums and not from pairs."""
    sizes = np.bincount(labels)
    sums = sum_by_group(embeddings, labels, len(sizes))
    rows = np.random.default_rng(0).permutation(len(labels))[:SILHOUETTE_SAMPLE]
    sample = embeddings[rows]
    clusters = labels[rows]

    # The 1 that is subtracted is each document's similarity to itself.
    total_within = np.vecdot(sample, sums[clusters]) - 1
    distance_within = 1 - total_within / np.maximum(sizes[clusters] - 1, 1)

    means = sums  # They are divided in place, which keeps their type and saves a copy.
    means /= np.maximum(sizes, 1)[:, None]
    nearest_clusters, similarities = nearest_among(sample, means, 2)
    nearest_is_home = nearest_clusters[:, 0] == clusters
    distance_between = 1 - np.where(nearest_is_home, similarities[:, -1], similarities[:, 0])

    larger_distance = np.maximum(np.maximum(distance_within, distance_between), 1e-6)
    silhouettes = (distance_between - distance_within) / larger_distance
    singleton_silhouette = SINGLETON_SILHOUETTE * min(1, len(labels) / SINGLETON_FULL_COUNT)
    return float(np.where(sizes[clusters] > 1, silhouettes, singleton_silhouette).mean())


def _plausible_merge_count(
    tree: Tree, records: np.ndarray, merge_count: int, min_merges: int
) -> int:
    """Move a cut until the common scale does not contradict it, and return the merges below it.

    A silhouette finds clusters even among one hand's pages, or in a class with one page each.
    The first `min_merges` join second scans, and are never undone.
    """

    def cluster_mean(node: int) -> np.ndarray:
        rows = tree.below(node)
        stride = len(rows) // CLUSTER_SAMPLE + 1
        return on_common_scale(records[rows[::stride]]).mean(axis=0)

    @cache
    def similarity_across(merge: int) -> float:
        left, right = tree.merges[merge]
        return float(cluster_mean(left) @ cluster_mean(right))

    def median_similarity(start: int, end: int) -> float:
        merges = range(max(start, min_merges), min(end, len(tree.merges)))
        return median(map(similarity_across, merges))

    while (
        merge_count > min_merges
        and median_similarity(merge_count - MERGES_BELOW_CUT, merge_count) < SURELY_TWO_HANDS
    ):
        merge_count -= 1
    while (
        merge_count < len(tree.merges)
        and median_similarity(merge_count, merge_count + MERGES_ABOVE_CUT) > SURELY_ONE_HAND
    ):
        merge_count += 1
    return merge_count
