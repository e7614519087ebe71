"""Use a labelled collection as a reference population, without the writers of the case."""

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

# No more than these are read, since more would change a ratio little.
MAX_WRITERS = 300
MAX_DOCUMENTS = 800
# A writer whose similarity to the known writing leads all others by this much, on the common
# scale, is taken to be the known writer.
MIN_LOOKALIKE_LEAD = 0.15
MAX_CACHED_REFERENCES = 8  # in memory, one for each set of writers who are left out
DOCUMENTS_PER_REPORT = 20  # that are read between two reports of progress

Progress = Callable[[int, int], object]  # Is told how many are done, and of how many.


class CollectionPopulation:
    """A sample of a collection's labelled documents, each measured when it is first needed.

    Several threads may use it at once.
    """

    def __init__(self, collection: Collection, method: str) -> None:
        self.collection = collection
        self.method = method
        self.documents = _sample_documents(collection)
        if not self.documents:
            raise InputError(f"No document of {collection.name} has a writer. Label it first.")
        self._lock = threading.RLock()
        self._members: list[Member] = []
        self._progress: Progress | None = None
        self._cached_reference = lru_cache(MAX_CACHED_REFERENCES)(self._load_or_calibrate)

    def members(self, progress: Progress | None = None) -> list[Member]:
        """Return the measurements of every document. A call that was cancelled keeps its work."""
        with self._lock:
            unmeasured = self.documents[len(self._members) :]
            for member in in_parallel(self._measure, unmeasured):
                self._members.append(member)
                if progress and len(self._members) % DOCUMENTS_PER_REPORT == 0:
                    progress(len(self._members), len(self.documents))
            return self._members

    def reference(self, left_out: Iterable[str], progress: Progress | None = None) -> Reference:
        """Return the statistics and the calibration of the population without some writers."""
        with self._lock:
            self._progress = progress  # As an argument, it would be part of the cache's key.
            return self._cached_reference(tuple(sorted(left_out)))

    def writers_of_pages(self, digests: Iterable[str], writings: Sequence[Writing]) -> set[str]:
        """Return who wrote these pages, if the collection has their files or near-duplicates."""
        same_files = self.collection.documents.filter(digest__in=list(digests)).exclude(writer="")
        writers = set(same_files.values_list("writer", flat=True))
        for record in _handprint_records(writings):
            similarities = self._embeddings @ on_common_scale(record)
            nearest = int(similarities.argmax())
            if same_page(record["landmarks"], self._records[nearest]["landmarks"]):
                writers.add(self.documents[nearest].writer)
        return writers

    def lookalike_writer(self, known: Sequence[Writing]) -> set[str]:
        """Return the one writer who is far more like the known writing than the rest, or nobody.

        Such a writer is taken to be the known writer themselves.
        """
        records = _handprint_records(known)
        writers = [document.writer for document in self.documents]
        names, writer_codes = np.unique(writers, return_inverse=True)
        if not records or len(names) < 2:
            return set()
        known_embedding = on_common_scale(np.array(records)).mean(axis=0)
        similarities = self._embeddings @ known_embedding
        writer_means = np.bincount(writer_codes, similarities) / np.bincount(writer_codes)
        second_best, best = np.sort(writer_means)[-2:]
        if best > max(SURELY_ONE_HAND, second_best + MIN_LOOKALIKE_LEAD):
            return {str(names[writer_means.argmax()])}
        return set()

    def writers_named(self, name: str) -> set[str]:
        """Return the writers who have this name, in any letter case. An empty name means nobody.

        A name that is not there is refused, since such a slip would leave the writer in.
        """
        wanted = name.strip().casefold()
        writers = catalogue_of(self.collection).labels["writer"].texts[1:]  # The first is empty.
        matching = {writer for writer in writers if writer.casefold() == wanted}
        if wanted and not matching:
            raise InputError(f"{self.collection.name} has no writer {name} to leave out.")
        return matching

    @cached_property
    def _records(self) -> np.ndarray:
        """The stored handprint of each document, as a (documents,) array of RECORD."""
        handprints = stored_handprints([document.pk for document in self.documents])
        return np.frombuffer(b"".join(handprint.data for handprint in handprints), RECORD)

    @cached_property
    def _embeddings(self) -> np.ndarray:
        """The handprints on the common scale, as a (documents, dimensions) array."""
        return on_common_scale(self._records)

    def _load_or_calibrate(self, left_out: tuple[str, ...]) -> Reference:
        def calibrated_bytes() -> bytes:
            members = self.members(self._progress)
            remaining = [member for member in members if member.writer not in left_out]
            return calibrate(remaining, self.collection.name).as_bytes()

        data = storage.read_or_create(self._stored_name(left_out), calibrated_bytes)
        return Reference.from_bytes(data)

    def _stored_name(self, left_out: tuple[str, ...]) -> str:
        """Name a calibration's file by a hash of everything that it depends on."""
        documents = [
            (
                document.digest,
                document.page,
                document.preparation,
                document.given_dpi,
                document.writer,
                document.sheet_key,
            )
            for document in self.documents
        ]
        key = repr((documents, self.collection.name, self.method, left_out, PIPELINE, CALIBRATION))
        return f"{self.collection.derived_folder}/{hashlib.sha256(key.encode()).hexdigest()}.npz"

    def _measure(self, document: Document) -> Member:
        page = originals.page_of(document)
        return measure_member(
            page, document.box, self.method, document.writer, document.sheet_key, document.given_dpi
        )


def population_of(collection: Collection, method: str) -> CollectionPopulation:
    """Return a collection as a population. The latest is kept until its collection changes."""
    return _cached_population(collection, collection.revision, collection.name, method)


@lru_cache(maxsize=1)
def _cached_population(
    collection: Collection, revision: object, name: str, method: str
) -> CollectionPopulation:
    """`revision` and `name` serve only as parts of the cache's key."""
    return CollectionPopulation(collection, method)


def _sample_documents(collection: Collection) -> list[Document]:
    """Draw labelled documents that could be measured, evenly over writers and always the same."""
    catalogue = catalogue_of(collection)
    writer_codes = catalogue.labels["writer"].codes  # 0 for a document without a writer
    is_usable = (writer_codes != 0) & np.isfinite(catalogue.values["slant"])
    shuffled_rows = np.random.default_rng(0).permutation(np.flatnonzero(is_usable))
    rows_by_writer: dict[int, list[int]] = {}
    for row in shuffled_rows.tolist():
        rows_by_writer.setdefault(writer_codes[row], []).append(row)

    # Writers with one document come last, since they give no same-writer trials.
    groups = sorted(rows_by_writer.values(), key=lambda rows: len(rows) < 2)[:MAX_WRITERS]
    round_robin = [row for row in chain(*zip_longest(*groups)) if row is not None]
    return documents_at(catalogue, sorted(round_robin[:MAX_DOCUMENTS]))


def _handprint_records(writings: Sequence[Writing]) -> list[np.ndarray]:
    """Return the handprints of those samples that have enough writing to measure."""
    return [writing.record for writing in writings if writing.words]
