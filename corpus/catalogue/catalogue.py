"""A collection's labels and values as arrays, so that ranking and filtering need no query."""

import itertools
import math
import re
import threading
import uuid
from functools import cache, cached_property

import numpy as np
from django.db.models import QuerySet

from corpus.catalogue.latest_cache import LatestCache
from corpus.catalogue.rows import Rows, read_rows, reading_order
from corpus.catalogue.word_index import WordIndex, folded
from corpus.documents.fetching import MAX_IDS_PER_QUERY
from corpus.models import Change, Collection, Document, page_title
from rex.descriptors import DESCRIPTORS
from rex.errors import InputError

# The comma in 1,234 could mark decimals or thousands, so that stays text.
NUMBER = re.compile(r"[-+]?\d{1,15}(\.\d+|,\d\d?)?")
YEAR = re.compile(r"(?<!\d)\d{3,4}(?!\d)")
MAX_CACHED_CATALOGUES = 16  # Each takes about 1 kB of memory per document.

_serials = itertools.count()


class Column:
    """One label of all documents, as categorical data.

    `texts` holds its distinct values in reading order, and `codes` each row's index into them.
    Code 0 is the empty text of a document without the label.
    """

    def __init__(self, name: str, cells: list[str]) -> None:
        self.name = name
        self.texts = ["", *sorted(set(cells) - {""}, key=reading_order)]
        self.code_of = {text: code for code, text in enumerate(self.texts)}
        self.codes = np.array([self.code_of[cell] for cell in cells], int)

    def text_at(self, row: int) -> str:
        return self.texts[self.codes[row]]

    @cached_property
    def by_folded(self) -> dict[str, str]:
        """The label's values, keyed by their spelling without case, accents or hyphens."""
        return {" ".join(folded(text).replace("-", " ").split()): text for text in self.texts[1:]}

    @cached_property
    def numbers(self) -> np.ndarray | None:
        """Each row's label as a number or NaN, or None unless most of the labels are numbers.

        A date counts as its year. A writer is never a number.
        """
        if self.name == "writer":
            return None
        texts = self.texts
        if re.search(r"\bdate\b", self.name.replace("_", " ")):
            texts = [_first_year(text) for text in texts]
        numbers = np.array([_number_or_nan(text) for text in texts])[self.codes]
        mostly_numeric = 2 * np.isfinite(numbers).sum() > np.count_nonzero(self.codes)
        return numbers if mostly_numeric else None


class Catalogue:
    """One revision of a collection, with a row per document in reading order of file and page.

    `values` and `uncertainties` hold an array for each descriptor, with NaN where it was not
    measured. `labels` holds a column for each label, the writer first. `guesses` holds the
    model-labelled writer and its confidence, by document id.
    """

    def __init__(
        self,
        collection_id: int,
        revision: uuid.UUID,
        stored: Rows,
        word_index: WordIndex | None = None,
    ) -> None:
        self.collection_id = collection_id
        self.revision = revision
        self.stored = stored
        # Revisions are random. A catalogue with a higher serial is at least as recent.
        self.serial = next(_serials)
        self.ids = stored.columns["pk"]
        self.files = stored.columns["file"]
        self.pages = stored.columns["page"]
        self.parts = stored.columns["part"]
        label_names = ["writer", *sorted(stored.labels.keys() - {"writer"})]
        self.labels = {name: Column(name, stored.labels[name].tolist()) for name in label_names}
        values, uncertainties = stored.columns["values"].T.copy()
        self.values = dict(zip(DESCRIPTORS, values, strict=True))
        self.uncertainties = dict(zip(DESCRIPTORS, uncertainties, strict=True))
        self.guesses = stored.guesses
        self._word_index = word_index or WordIndex(len(self))
        self._word_index_lock = threading.Lock()
        # These caches belong to the instance, so that they are freed with it.
        self.ranking = cache(self._ranking)
        self.ordered = cache(self._ordered)

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def is_measured(self) -> np.ndarray:
        """Whether each row has current measurements. Every measured page has a slant."""
        return np.isfinite(self.values["slant"])

    def updated(self, revision: uuid.UUID, changed_ids: list[int]) -> Catalogue:
        """Make the catalogue of a later revision, by reading only the changed documents again."""
        fresh = read_rows(self.collection_id, changed_ids)
        stored, new_row_of = self.stored.replacing(changed_ids, fresh)
        word_index = self._word_index.renumbered(new_row_of, len(stored))
        return Catalogue(self.collection_id, revision, stored, word_index)

    def contains(self, fragment: str) -> np.ndarray:
        """Whether each row has the fragment in a word of its name, labels or transcription."""
        with self._word_index_lock:
            rows = self._word_index.unindexed_rows
            if len(rows):
                self._word_index = self._word_index.adding(rows, self._searchable_texts(rows))
        return self._word_index.contains(fragment)

    def title_at(self, row: int) -> str:
        page_count = self.stored.columns["pages"][row]
        return page_title(self.files[row], self.pages[row], page_count, self.parts[row])

    def column(self, name: str) -> Column:
        """Return the column of a label that a user has named, or say which there are."""
        if name not in self.labels:
            raise InputError(f"No document has a {name}. Choose from {', '.join(self.labels)}.")
        return self.labels[name]

    def values_at(self, row: int) -> dict[str, float | None]:
        """Return a row's value of each descriptor, or None where it was not measured."""
        return {
            name: None if math.isnan(values[row]) else float(values[row])
            for name, values in self.values.items()
        }

    def percentile(self, name: str, value: float) -> float | None:
        """Compute the percentage of the other documents whose descriptor is below this value.

        Ties count half. The result is None if there are no other documents.
        """
        values = self.ordered(name)
        other_count = len(values) - 1
        if other_count <= 0:
            return None
        lower_count = values.searchsorted(value)
        equal_count = int(values.searchsorted(value, "right") - lower_count)
        tie_count = max(equal_count - 1, 0)
        share = float((lower_count + tie_count / 2) / other_count)
        return round(100 * min(share, 1), 1)

    def _ordered(self, name: str) -> np.ndarray:
        """Sort the measured values of a descriptor, from the lowest."""
        values = self.values[name]
        return np.sort(values[np.isfinite(values)])

    def _ranking(self, name: str, descending: bool) -> np.ndarray:
        """Order the rows by a descriptor. Those without a value come last in either direction."""
        values = self.values[name]
        return np.argsort(-values if descending else values, kind="stable")

    def _searchable_texts(self, rows: np.ndarray) -> list[str]:
        """Join each row's file name, part, labels and transcription into one text."""
        ids = self.ids[rows].tolist()
        transcribed = Document.objects.exclude(transcription="")
        transcriptions: dict[int, str] = {}
        for batch in itertools.batched(ids, MAX_IDS_PER_QUERY, strict=False):
            transcriptions.update(
                transcribed.filter(pk__in=batch).values_list("pk", "transcription")
            )
        columns = [
            column[rows] for column in (self.files, self.parts, *self.stored.labels.values())
        ]
        row_transcriptions = [transcriptions.get(pk, "") for pk in ids]
        return [" ".join(cells) for cells in zip(*columns, row_transcriptions, strict=True)]


_catalogues = LatestCache[Catalogue](MAX_CACHED_CATALOGUES)


def catalogue_of(collection: Collection) -> Catalogue:
    """Return the collection's catalogue, at the revision of this instance or at a later one."""
    key = (collection.pk, collection.created)
    return _catalogues.get(key, lambda cached: _bring_up_to_date(collection, cached))


def _bring_up_to_date(collection: Collection, cached: Catalogue | None) -> Catalogue:
    """Follow the change log from the cached catalogue, or read everything where that fails."""
    if cached is not None and cached.revision == collection.revision:
        return cached
    log = [] if cached is None else list(_log_from(collection, cached.revision))
    if cached is None or not log:
        return Catalogue(collection.pk, collection.revision, read_rows(collection.pk))

    changes = log[1:]
    if all(change.revision != collection.revision for change in changes):
        return cached  # It is ahead of the revision that was asked for.
    latest_revision = changes[-1].revision
    changed_ids: set[int] = set()
    for change in changes:
        if change.documents is None:
            return Catalogue(collection.pk, latest_revision, read_rows(collection.pk))
        changed_ids.update(change.documents)
    return cached.updated(latest_revision, sorted(changed_ids))


def _log_from(collection: Collection, revision: uuid.UUID) -> QuerySet[Change]:
    """Select the change that made a revision and all later ones, or none if it has left the log."""
    first_id = collection.changes.filter(revision=revision).values("pk")[:1]
    return collection.changes.filter(pk__gte=first_id).order_by("pk")


def _first_year(text: str) -> str:
    match = YEAR.search(text)
    return match[0] if match else ""


def _number_or_nan(text: str) -> float:
    return float(text.replace(",", ".")) if NUMBER.fullmatch(text) else math.nan
