"""The handprints of one or more collections, in memory and ready to compare."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from corpus.catalogue.catalogue import Catalogue, catalogue_of
from corpus.catalogue.latest_cache import LatestCache
from corpus.catalogue.query import Query
from corpus.documents.fetching import documents_by_id, in_parts
from corpus.models import Collection, Document, StoredHandprint
from rex.errors import InputError
from rex.writers.embedding.handprint import Handprint
from rex.writers.hands import Hands

KEPT = 3  # indexes in memory, at about 11 kB to a document


class Index:
    """A row to each measured document, in the order in which they were imported."""

    def __init__(
        self, names: list[str], catalogues: list[Catalogue], earlier: Index | None
    ) -> None:
        self.names, self.catalogues = names, catalogues
        ids = np.concatenate([own.ids for own in catalogues])
        measured = np.flatnonzero(
            np.isfinite(np.concatenate([own.values["slant"] for own in catalogues]))
        )
        self._listed = measured[np.argsort(ids[measured])]  # each row's place in the catalogues
        self.ids = ids[self._listed]
        revisions = np.concatenate([own.stored.columns["revision"] for own in catalogues])
        # A change of labels changes nothing here, and an import only adds to the end.
        self.state: bytes = np.c_[self.ids, revisions[self._listed]].tobytes()
        held = earlier.hands if earlier and self.state.startswith(earlier.state) else None
        added = stored_handprints(self.ids[len(held or ()) :].tolist())
        handprints = (Handprint(bytes(row.data)) for row in added)
        self.hands: Hands = held.extended(handprints) if held else Hands(handprints)
        _ = self.hands.embeddings  # now, so that the next index can build on them

    @cached_property
    def writers(self) -> list[str]:
        return self.labels("writer")

    @cached_property
    def files(self) -> list[tuple[str, int]]:
        """Each row's file and page."""
        every = [pair for own in self.catalogues for pair in zip(own.files, own.pages, strict=True)]
        return [every[at] for at in self._listed]

    @cached_property
    def collections(self) -> list[str]:
        sizes = [len(own) for own in self.catalogues]
        return [self.names[at] for at in np.repeat(np.arange(len(sizes)), sizes)[self._listed]]

    def labels(self, name: str) -> list[str]:
        every = np.concatenate([own.stored.label(name) for own in self.catalogues])
        return every[self._listed].tolist()

    def row_of(self, document: Document) -> int | None:
        row = int(np.searchsorted(self.ids, document.pk))
        return row if row < len(self.ids) and self.ids[row] == document.pk else None

    def documents(self, rows: np.ndarray | list[int]) -> list[Document | None]:
        """None for one that has just been deleted."""
        return documents_by_id(self.ids[rows].tolist())

    def passing(self, query: Query) -> np.ndarray:
        """Whether each row passes the filters. Another collection may lack one of their labels."""
        first, *others = self.catalogues
        needed = {*query.labels, *query.label_ranges}
        chosen = [query.chosen(first)] + [
            query.chosen(own) if needed <= own.labels.keys() else np.zeros(len(own), bool)
            for own in others
        ]
        return np.concatenate(chosen)[self._listed]


_indexes = LatestCache[Index](KEPT)


def index_of(*collections: Collection) -> Index:
    """As they are now. Requests that waited together during an import share one renewal."""
    names, wanted = [own.name for own in collections], [*map(catalogue_of, collections)]

    def renew(held: Index | None) -> Index:
        if held and held.names == names:
            pairs = zip(held.catalogues, wanted, strict=True)
            if all(own.serial >= other.serial for own, other in pairs):
                return held
        return Index(names, [*map(catalogue_of, collections)], held)

    return _indexes.get(tuple((own.pk, own.created) for own in collections), renew)


def stored_handprints(ids: list[int]) -> Iterator[StoredHandprint]:
    for wanted in in_parts(ids):
        found = StoredHandprint.objects.in_bulk(wanted)
        if len(found) < len(wanted):
            raise InputError("A document was deleted just now. Try again.")
        yield from (found[pk] for pk in wanted)
