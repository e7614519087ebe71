"""A collection in piles by hand, as Rex cut it and as a person has merged and split it since."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from corpus.catalogue.query import whole_number
from corpus.editing.history import editing
from corpus.labels.label import clean_writer
from corpus.models import Collection, Document
from corpus.search.index import Index
from rex.writers.clustering.doubtful_labels import find_doubtful_labels
from rex.writers.identification.suggestions import encode_writers

LIKENESS_DECIMALS = 4


@dataclass(frozen=True)
class Arrangement:
    """How the clustering tree is cut into piles, each of which is known by its nodes.

    An arrangement is held entirely in the page's address, and is never stored.
    """

    hands: int | None = None  # the number of piles to cut into, or None for Rex's estimate
    split: tuple[int, ...] = ()  # nodes that are cut further
    merged: tuple[tuple[int, ...], ...] = ()  # groups of nodes that form one pile each

    @classmethod
    def parse(cls, parameters: Mapping[str, str]) -> Arrangement:
        """Read parameters such as `hands=12`, `split=51,60` and `merge=3-48,7-9`."""
        groups = [_parse_nodes(text) for text in parameters.get("merge", "").split(",")]
        return cls(
            hands=whole_number(parameters, "hands"),
            split=_parse_nodes(parameters.get("split", "")),
            merged=tuple(nodes for nodes in groups if nodes),
        )

    def as_parameters(self) -> dict[str, str]:
        """Write the parameters that `parse` reads, leaving out the empty ones."""
        parameters = {
            "hands": str(self.hands or ""),
            "split": ",".join(map(str, self.split)),
            "merge": ",".join("-".join(map(str, nodes)) for nodes in self.merged),
        }
        return {name: value for name, value in parameters.items() if value}

    def merging(self, *piles: Pile) -> Arrangement:
        """Make the arrangement in which these piles are one."""
        nodes = tuple(node for pile in piles for node in pile.nodes)
        return Arrangement(self.hands, self.split, (*self._merges_without(nodes), nodes))

    def splitting(self, pile: Pile) -> Arrangement:
        """Make the arrangement in which a pile is split. A merged one falls back into its parts."""
        was_merged = len(pile.nodes) > 1
        split = self.split if was_merged else (*self.split, *pile.nodes)
        return Arrangement(self.hands, split, self._merges_without(pile.nodes))

    def _merges_without(self, nodes: tuple[int, ...]) -> tuple[tuple[int, ...], ...]:
        return tuple(group for group in self.merged if set(group).isdisjoint(nodes))


@dataclass(frozen=True)
class Pile:
    """A cluster of documents that seem to be in one hand."""

    number: int  # from 1, by size
    nodes: tuple[int, ...]  # of the tree
    rows: np.ndarray  # of the index
    writers: list[tuple[str, int]]  # the labels in it with their counts, the commonest first


@dataclass(frozen=True)
class Misfit:
    """A labelled document that looks more like the work of another writer."""

    document: Document
    writer: str  # that other writer
    likeness: float  # to that other writer
    own_likeness: float  # to the other documents of the writer on its label
    nearest: Document  # the most similar of the other writer's documents


def piles_of(index: Index, arrangement: Arrangement) -> list[Pile]:
    """Cut the index's tree into piles, the largest first. Labels play no part in that."""
    tree = index.hands.tree
    pile_count = min(arrangement.hands or tree.hands, tree.size)
    # A group of merged nodes is known by its first node.
    representative = {node: group[0] for group in arrangement.merged for node in group}
    groups: dict[int, list[int]] = {}
    for node in tree.cut(pile_count, arrangement.split):
        groups.setdefault(representative.get(node, node), []).append(node)

    rows_by_nodes = {}
    for group in groups.values():
        rows_by_nodes[tuple(group)] = np.concatenate([tree.below(node) for node in group])
    largest_first = sorted(rows_by_nodes, key=lambda nodes: -len(rows_by_nodes[nodes]))

    piles = []
    for number, nodes in enumerate(largest_first, 1):
        rows = rows_by_nodes[nodes]
        writers = Counter(index.writers[row] for row in rows)
        del writers[""]
        piles.append(Pile(number, nodes, rows, writers.most_common()))
    return piles


def name_pile(collection: Collection, ids: list[int], writer: str, was: str = "") -> int:
    """Give a writer to those of the documents whose writer is `was`, and count them.

    By default those are the documents without a writer.
    """
    writer = clean_writer(writer)
    summary = f"Renamed {was} to {writer} in a pile" if was else f"Named a pile {writer}"
    with editing(collection, summary) as editor:
        return 0 if writer == was else editor.rename(ids, was, writer)


def pile_numbers(piles: list[Pile]) -> np.ndarray:
    """Give the number of its pile for each row of the index."""
    numbers = np.empty(sum(len(pile.rows) for pile in piles), int)
    for pile in piles:
        numbers[pile.rows] = pile.number
    return numbers


def misfits_of(index: Index) -> list[Misfit]:
    """Find the labelled documents that look more like another writer's than like their writer's."""
    names, writer_codes = encode_writers(index.writers)
    embeddings = index.hands.embeddings
    misfits = []
    for row, other_writer, likeness, own_likeness in find_doubtful_labels(embeddings, writer_codes):
        other_rows = np.flatnonzero(writer_codes == other_writer)
        similarities = embeddings[other_rows] @ embeddings[row]
        document, nearest = index.documents([row, other_rows[similarities.argmax()]])
        if document and nearest:
            misfit = Misfit(
                document=document,
                writer=names[other_writer],
                likeness=round(likeness, LIKENESS_DECIMALS),
                own_likeness=round(own_likeness, LIKENESS_DECIMALS),
                nearest=nearest,
            )
            misfits.append(misfit)
    return misfits


def _parse_nodes(text: str) -> tuple[int, ...]:
    return tuple(int(digits) for digits in re.findall(r"\d{1,9}", text))
