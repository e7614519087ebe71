"""A labelled collection as a reference population, without the case's own documents and writer."""

import hashlib
import threading
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import chain, zip_longest

import numpy as np

from corpus.catalogue.catalogue import catalogue_of
from corpus.catalogue.query import documents_at
from corpus.documents import originals
from corpus.models import Collection, Document
from corpus.search.index import stored_handprints
from rex.errors import InputError
from rex.parallel import in_parallel
from rex.site.data import storage
from rex.version import CALIBRATION, PIPELINE
from rex.writers.comparison.calibration import calibrate
from rex.writers.comparison.reference import Reference
from rex.writers.comparison.trials import Member, measure_member
from rex.writers.comparison.writing import Writing
from rex.writers.duplicates import same_page
from rex.writers.embedding.handprint import RECORD, SURELY_ONE_HAND, on_common_scale

MAX_WRITERS, MAX_DOCUMENTS = 300, 800  # that are read. More would change a ratio little.
CLEAR_LEAD = 0.15  # on the common scale, over every other writer, of one who is the known writer

Progress = Callable[[int, int], object]


class Source:
    """The documents that stand for a collection, read when they are first needed."""

    def __init__(self, collection: Collection, method: str) -> None:
        self.collection, self.method, self._lock = collection, method, threading.RLock()
        self._members: list[Member] = []
        self._references = lru_cache(8)(self._reference)
        catalogue = catalogue_of(collection)
        codes = catalogue.labels["writer"].codes * np.isfinite(catalogue.values["slant"])
        by_writer: dict[int, list[int]] = {}
        for row in np.random.default_rng(0).permutation(np.flatnonzero(codes)).tolist():
            by_writer.setdefault(codes[row], []).append(row)
        writers = sorted(by_writer.values(), key=lambda own: len(own) < 2)[:MAX_WRITERS]
        dealt = [row for row in chain(*zip_longest(*writers)) if row is not None]
        self.documents = documents_at(catalogue, sorted(dealt[:MAX_DOCUMENTS]))
        if not self.documents:
            raise InputError(f"No document of {collection.name} has a writer. Label it first.")

    def members(self, progress: Progress = lambda done, total: None) -> list[Member]:
        with self._lock:
            for own in in_parallel(self._read, self.documents[len(self._members) :]):
                self._members.append(own)
                if len(self._members) % 20 == 0:
                    progress(len(self._members), len(self.documents))
            return self._members

    def reference(self, left_out: Iterable[str], progress: Progress | None = None) -> Reference:
        with self._lock:
            self._progress = progress or (lambda done, total: None)
            return self._references(tuple(sorted(left_out)))

    def writers_of(self, digests: Iterable[str], samples: Sequence[Writing]) -> set[str]:
        """Who wrote these very pages, if the collection has their files or other scans of them."""
        found = self.collection.documents.filter(digest__in=list(digests)).exclude(writer="")
        writers = set(found.values_list("writer", flat=True))
        for record in (own.record for own in samples if own.words):
            row = int((self._scaled @ on_common_scale(record)).argmax())
            if same_page(record["landmarks"], self._records[row]["landmarks"]):
                writers.add(self.documents[row].writer)
        return writers

    def lookalike(self, known: Sequence[Writing]) -> set[str]:
        """One writer who stands far above the rest is taken to be the known writer themselves."""
        records = [own.record for own in known if own.words]
        names, writer = np.unique([own.writer for own in self.documents], return_inverse=True)
        if not records or len(names) < 2:
            return set()
        likeness = self._scaled @ on_common_scale(np.array(records)).mean(axis=0)
        means = np.bincount(writer, likeness) / np.bincount(writer)
        second, best = np.sort(means)[-2:]
        return (
            {str(names[means.argmax()])}
            if best > max(SURELY_ONE_HAND, second + CLEAR_LEAD)
            else set()
        )

    def named(self, writer: str) -> set[str]:
        """In any letter case. A name that is not there is a slip, and would leave the writer in."""
        names = catalogue_of(self.collection).labels["writer"].texts[1:]
        found = {own for own in names if own.casefold() == writer.strip().casefold()}
        if writer.strip() and not found:
            raise InputError(f"{self.collection.name} has no writer {writer} to leave out.")
        return found

    @cached_property
    def _records(self) -> np.ndarray:
        stored = stored_handprints([own.pk for own in self.documents])
        return np.frombuffer(b"".join(own.data for own in stored), RECORD)

    @cached_property
    def _scaled(self) -> np.ndarray:
        return on_common_scale(self._records)

    def _reference(self, left_out: tuple[str, ...]) -> Reference:
        def make() -> bytes:
            members = [own for own in self.members(self._progress) if own.writer not in left_out]
            return calibrate(members, self.collection.name).as_bytes()

        state = [
            (own.digest, own.page, own.preparation, own.given_dpi, own.writer, own.sheet_key)
            for own in self.documents
        ]
        key = repr((state, self.collection.name, self.method, left_out, PIPELINE, CALIBRATION))
        name = f"{self.collection.derived_folder}/{hashlib.sha256(key.encode()).hexdigest()}.npz"
        return Reference.from_bytes(storage.kept_bytes(name, make))

    def _read(self, document: Document) -> Member:
        page = originals.page_of(document)
        return measure_member(
            page, document.box, self.method, document.writer, document.sheet_key, document.given_dpi
        )


def source_of(collection: Collection, method: str) -> Source:
    return _source(collection, collection.revision, collection.name, method)


@lru_cache(maxsize=1)
def _source(collection: Collection, revision: object, name: str, method: str) -> Source:
    return Source(collection, method)
