"""The handprints of one or more collections, in memory and ready to compare."""

from collections.abc import Iterator
from functools import cached_property
from itertools import batched

import numpy as np

from corpus.catalogue.catalogue import Catalogue, catalogue_of
from corpus.catalogue.latest_cache import LatestCache
from corpus.catalogue.query import Query
from corpus.documents.fetching import MAX_IDS_PER_QUERY, documents_by_id
from corpus.models import Collection, Document, StoredHandprint
from rex.errors import InputError
from rex.writers.embedding.handprint import Handprint
from rex.writers.hands import Hands

MAX_CACHED_INDEXES = 3  # Each takes about 11 kB of memory per document.


class Index:
    """The measured documents of some collections, one to a row in the order of their import.

    `hands` holds their handprints and `ids` their ids. `state` identifies exactly which
    measurements those are. An `earlier` index is extended if documents have only been added.
    """

    def __init__(
        self, names: list[str], catalogues: list[Catalogue], earlier: Index | None
    ) -> None:
        self.names = names
        self.catalogues = catalogues
        ids = np.concatenate([catalogue.ids for catalogue in catalogues])
        is_measured = np.concatenate([catalogue.is_measured for catalogue in catalogues])
        measured = np.flatnonzero(is_measured)
        # Each row's position in the catalogues, when those are laid end to end.
        self._positions = measured[np.argsort(ids[measured])]
        self.ids = ids[self._positions]

        revisions = self._gather([catalogue.stored.columns["revision"] for catalogue in catalogues])
        # A change of labels leaves the state as it is, and an import only appends to it.
        self.state: bytes = np.column_stack([self.ids, revisions]).tobytes()
        if earlier and earlier.hands and self.state.startswith(earlier.state):
            added_ids = self.ids[len(earlier.hands) :]
            self.hands: Hands = earlier.hands.extended(_read_handprints(added_ids))
        else:
            self.hands = Hands(_read_handprints(self.ids))
        _ = self.hands.embeddings  # Compute them at once, so that the next index can build on them.

    @cached_property
    def writers(self) -> list[str]:
        """Each row's writer, which is empty if it has none."""
        return self.labels("writer")

    @cached_property
    def files(self) -> list[tuple[str, int]]:
        """Each row's file and page."""
        files = self._gather([catalogue.files for catalogue in self.catalogues])
        pages = self._gather([catalogue.pages for catalogue in self.catalogues])
        return list(zip(files, pages, strict=True))

    @cached_property
    def collections(self) -> list[str]:
        """The name of each row's collection."""
        sizes = [len(catalogue) for catalogue in self.catalogues]
        catalogue_numbers = np.repeat(np.arange(len(sizes)), sizes)
        return [self.names[number] for number in catalogue_numbers[self._positions]]

    def labels(self, name: str) -> list[str]:
        """List each row's text for a label, which is empty where a document lacks it."""
        return self._gather(
            [catalogue.stored.label(name) for catalogue in self.catalogues]
        ).tolist()

    def row_of(self, document: Document) -> int | None:
        """Find a document's row. It has none if it is unmeasured or in another collection."""
        row = int(np.searchsorted(self.ids, document.pk))
        return row if row < len(self.ids) and self.ids[row] == document.pk else None

    def documents(self, rows: np.ndarray | list[int]) -> list[Document | None]:
        """Fetch the rows' documents, with None for one that has just been deleted."""
        return documents_by_id(self.ids[rows].tolist())

    def mask(self, query: Query) -> np.ndarray:
        """Compute whether each row passes the query's filters.

        A label that the first collection lacks is an error. If another lacks it, none of that
        collection's documents pass.
        """
        first, *others = self.catalogues
        needed_labels = {*query.labels, *query.label_ranges}
        masks = [query.mask(first)]
        for catalogue in others:
            if needed_labels <= catalogue.labels.keys():
                masks.append(query.mask(catalogue))
            else:
                masks.append(np.zeros(len(catalogue), bool))
        return self._gather(masks)

    def _gather(self, columns: list[np.ndarray]) -> np.ndarray:
        """Turn one column of each catalogue into a column of the index."""
        return np.concatenate(columns)[self._positions]


_indexes = LatestCache[Index](MAX_CACHED_INDEXES)


def index_of(*collections: Collection) -> Index:
    """Return an up-to-date index of the collections.

    Requests that wait together during an import share one renewal: an index is accepted if it is
    at least as recent as the catalogues were when the request began.
    """
    names = [collection.name for collection in collections]
    min_serials = [catalogue_of(collection).serial for collection in collections]

    def renew(cached: Index | None) -> Index:
        if cached and cached.names == names:
            pairs = zip(cached.catalogues, min_serials, strict=True)
            if all(catalogue.serial >= min_serial for catalogue, min_serial in pairs):
                return cached
        return Index(names, [catalogue_of(collection) for collection in collections], cached)

    key = tuple((collection.pk, collection.created) for collection in collections)
    return _indexes.get(key, renew)


def stored_handprints(ids: list[int]) -> Iterator[StoredHandprint]:
    """Yield the stored handprints of documents, in the order of their ids."""
    for batch in batched(ids, MAX_IDS_PER_QUERY, strict=False):
        handprints = StoredHandprint.objects.in_bulk(batch)
        if len(handprints) < len(batch):
            raise InputError("A document was deleted just now. Try again.")
        yield from (handprints[pk] for pk in batch)


def _read_handprints(ids: np.ndarray) -> Iterator[Handprint]:
    return (Handprint(bytes(stored.data)) for stored in stored_handprints(ids.tolist()))
