"""The handprints of one or more collections, in memory and ready to compare."""

import datetime
import threading
import uuid
from collections.abc import Iterator
from functools import cached_property, lru_cache

import numpy as np

from corpus.catalogue import catalogue_of
from corpus.fetching import documents_by_id, in_parts
from corpus.models import Collection, Document, StoredHandprint
from corpus.query import Query
from rex.errors import InputError
from rex.writers.handprint import Handprint
from rex.writers.hands import Hands

_loading = threading.Lock()


class Index:
    """A row to each measured document, in the order in which they were imported."""

    def __init__(self, collections: tuple[Collection, ...]) -> None:
        self._names = [own.name for own in collections]
        self.catalogues = catalogues = [catalogue_of(own) for own in collections]
        ids = np.concatenate([own.ids for own in catalogues])
        measured = np.flatnonzero(
            np.isfinite(np.concatenate([own.values["slant"] for own in catalogues]))
        )
        self._listed = measured[np.argsort(ids[measured])]  # each row's place in the catalogues
        self.ids = ids[self._listed]
        slants = np.concatenate(
            [own.values["slant"] + own.values["roundness"] for own in catalogues]
        )
        self.hands = _hands(
            self.ids.tobytes(), slants[self._listed].tobytes(), collections[0].created
        )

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
        return [self._names[at] for at in np.repeat(np.arange(len(sizes)), sizes)[self._listed]]

    def labels(self, name: str) -> list[str]:
        every = [
            own.labels[name].text_at(row) if name in own.labels else ""
            for own in self.catalogues
            for row in range(len(own))
        ]
        return [every[at] for at in self._listed]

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


def index_of(*collections: Collection) -> Index:
    with _loading:
        return _index(collections, tuple(own.revision for own in collections))


def stored_handprints(ids: list[int]) -> Iterator[StoredHandprint]:
    for wanted in in_parts(ids):
        found = StoredHandprint.objects.in_bulk(wanted)
        if len(found) < len(wanted):
            raise InputError("A document was deleted just now. Try again.")
        yield from (found[pk] for pk in wanted)


@lru_cache(maxsize=2)
def _index(collections: tuple[Collection, ...], revisions: tuple[uuid.UUID, ...]) -> Index:
    return Index(collections)


@lru_cache(maxsize=2)
def _hands(ids: bytes, values: bytes, born: datetime.datetime) -> Hands:
    """Kept by the documents and their values, since a change of labels changes nothing here."""
    rows = stored_handprints(np.frombuffer(ids, int).tolist())
    return Hands(Handprint(bytes(row.data)) for row in rows)
