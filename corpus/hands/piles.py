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


@dataclass(frozen=True)
class Arrangement:
    """Piles are known by nodes of the tree. It is all in the address, and nothing is stored."""

    hands: int | None = None
    split: tuple[int, ...] = ()
    merged: tuple[tuple[int, ...], ...] = ()

    @classmethod
    def parse(cls, given: Mapping[str, str]) -> Arrangement:
        """`hands=12`, `split=51,60` and `merge=3-48,7-9`."""
        merged = tuple(filter(None, map(_numbers, given.get("merge", "").split(","))))
        return cls(whole_number(given, "hands"), _numbers(given.get("split", "")), merged)

    def as_parameters(self) -> dict[str, str]:
        parameters = {
            "hands": str(self.hands or ""),
            "split": ",".join(map(str, self.split)),
            "merge": ",".join("-".join(map(str, nodes)) for nodes in self.merged),
        }
        return {name: value for name, value in parameters.items() if value}

    def merging(self, *piles: Pile) -> Arrangement:
        nodes = tuple(node for pile in piles for node in pile.nodes)
        return Arrangement(self.hands, self.split, (*self._apart_from(nodes), nodes))

    def splitting(self, pile: Pile) -> Arrangement:
        """A merged pile falls back into its parts."""
        split = self.split if len(pile.nodes) > 1 else (*self.split, *pile.nodes)
        return Arrangement(self.hands, split, self._apart_from(pile.nodes))

    def _apart_from(self, nodes: tuple[int, ...]) -> tuple[tuple[int, ...], ...]:
        return tuple(own for own in self.merged if set(own).isdisjoint(nodes))


@dataclass(frozen=True)
class Pile:
    number: int
    nodes: tuple[int, ...]
    rows: np.ndarray
    writers: list[tuple[str, int]]  # the labels in it, commonest first


@dataclass(frozen=True)
class Misfit:
    document: Document
    writer: str  # whom it looks like
    likeness: float
    own_likeness: float  # to the other documents of its own writer
    nearest: Document  # of that other writer's


def piles_of(index: Index, arrangement: Arrangement) -> list[Pile]:
    """The largest first. Labels play no part in the sorting."""
    tree = index.hands.tree
    nodes = tree.cut(min(arrangement.hands or tree.hands, tree.size), arrangement.split)
    leader = {node: own[0] for own in arrangement.merged for node in own}
    groups: dict[int, list[int]] = {}
    for node in nodes:
        groups.setdefault(leader.get(node, node), []).append(node)
    members = [(own, np.concatenate([tree.below(node) for node in own])) for own in groups.values()]
    members.sort(key=lambda pair: -len(pair[1]))
    return [
        Pile(
            number,
            tuple(own),
            rows,
            Counter(filter(None, (index.writers[row] for row in rows))).most_common(),
        )
        for number, (own, rows) in enumerate(members, 1)
    ]


def name_pile(collection: Collection, ids: list[int], writer: str, was: str = "") -> int:
    """Give a writer to those of the documents that have none, or whose writer `was` another."""
    writer = clean_writer(writer)
    what = f"Renamed {was} to {writer} in a pile" if was else f"Named a pile {writer}"
    with editing(collection, what) as editor:
        return 0 if writer == was else editor.rename(ids, was, writer)


def pile_numbers(piles: list[Pile]) -> np.ndarray:
    """Each row's."""
    numbers = np.empty(sum(len(pile.rows) for pile in piles), int)
    for pile in piles:
        numbers[pile.rows] = pile.number
    return numbers


def misfits_of(index: Index) -> list[Misfit]:
    """Labelled documents that look more like another writer's than like their own writer's."""
    names, known = encode_writers(index.writers)
    places, found = index.hands.embeddings, []
    for row, writer, likeness, own in find_doubtful_labels(places, known):
        theirs = np.flatnonzero(known == writer)
        document, nearest = index.documents([row, theirs[(places[theirs] @ places[row]).argmax()]])
        if document and nearest:
            found.append(
                Misfit(document, names[writer], round(likeness, 4), round(own, 4), nearest)
            )
    return found


def _numbers(text: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d{1,9}", text)))
