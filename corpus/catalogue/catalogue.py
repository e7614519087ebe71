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
from corpus.catalogue.word_index import Words, folded
from corpus.documents.fetching import in_parts
from corpus.models import Change, Collection, Document, page_title
from rex.descriptors import DESCRIPTORS
from rex.errors import InputError

NUMBER = re.compile(r"[-+]?\d{1,15}(\.\d+|,\d\d?)?")  # 1,234 could be either, and stays text.
YEAR = re.compile(r"(?<!\d)\d{3,4}(?!\d)")
KEPT = 16  # collections in memory, at about 1 kB to a document

_serials = itertools.count()


class Column:
    """One kind of label. `codes` index `texts`, which are in reading order; 0 is no label."""

    def __init__(self, name: str, cells: list[str]) -> None:
        self.name = name
        self.texts = ["", *sorted(set(cells) - {""}, key=reading_order)]
        self.code_of = {text: code for code, text in enumerate(self.texts)}
        self.codes = np.array([self.code_of[cell] for cell in cells], int)

    def text_at(self, row: int) -> str:
        return self.texts[self.codes[row]]

    @cached_property
    def by_folded(self) -> dict[str, str]:
        return {" ".join(folded(own).replace("-", " ").split()): own for own in self.texts[1:]}

    @cached_property
    def numbers(self) -> np.ndarray | None:
        """Each document's label as a number, or NaN, if most labels are. A date is its year."""
        texts = self.texts[1:]
        if re.search(r"\bdate\b", self.name.replace("_", " ")):
            texts = ["".join(YEAR.findall(text)[:1]) for text in texts]
        read = (own.replace(",", ".") if NUMBER.fullmatch(own) else "nan" for own in ["", *texts])
        numbers = np.array(list(map(float, read)))[self.codes]
        mostly = 2 * np.isfinite(numbers).sum() > np.count_nonzero(self.codes)
        return numbers if mostly and self.name != "writer" else None


class Catalogue:
    """One row to a document, in reading order of file and page."""

    def __init__(
        self, collection_id: int, revision: uuid.UUID, stored: Rows, words: Words | None = None
    ) -> None:
        self.collection_id, self.revision, self.stored = collection_id, revision, stored
        self.serial = next(_serials)  # A catalogue that was made later is no older.
        self.ids, self.files, self.pages, self.parts = (
            stored.columns[own] for own in ("pk", "file", "page", "part")
        )
        self.labels = {
            name: Column(name, stored.labels[name].tolist())
            for name in sorted(stored.labels, key=lambda name: (name != "writer", name))
        }
        values, uncertainties = stored.columns["values"].T.copy()
        self.values = dict(zip(DESCRIPTORS, values, strict=True))  # NaN where not measured
        self.uncertainties = dict(zip(DESCRIPTORS, uncertainties, strict=True))
        self.guesses = stored.guesses  # model-labelled, by document
        self._words, self._indexing = words or Words(len(self)), threading.Lock()
        self.ranking, self.ordered = cache(self._ranking), cache(self._ordered)

    def __len__(self) -> int:
        return len(self.ids)

    def after(self, revision: uuid.UUID, changed: list[int]) -> Catalogue:
        """With those documents read again."""
        stored, moved = self.stored.replacing(changed, read_rows(self.collection_id, changed))
        return Catalogue(
            self.collection_id, revision, stored, self._words.moved(moved, len(stored))
        )

    def having(self, word: str) -> np.ndarray:
        """Whether each row has that in a word of its name, its labels or its transcription."""
        with self._indexing:
            if len(rows := self._words.lacking):
                self._words = self._words.adding(rows, self._texts_at(rows))
        return self._words.having(word)

    def _texts_at(self, rows: np.ndarray) -> list[str]:
        ids, read = self.ids[rows].tolist(), Document.objects.exclude(transcription="")
        written = dict(
            own
            for part in in_parts(ids)
            for own in read.filter(pk__in=part).values_list("pk", "transcription")
        )
        columns = [own[rows] for own in (self.files, self.parts, *self.stored.labels.values())]
        cells = zip(*columns, (written.get(pk, "") for pk in ids), strict=True)
        return [*map(" ".join, cells)]

    def title_at(self, row: int) -> str:
        return page_title(
            self.files[row], self.pages[row], self.stored.columns["pages"][row], self.parts[row]
        )

    def column(self, name: str) -> Column:
        if name not in self.labels:
            raise InputError(f"No document has a {name}. Choose from {', '.join(self.labels)}.")
        return self.labels[name]

    def values_at(self, row: int) -> dict[str, float | None]:
        columns = self.values.items()
        return {name: None if math.isnan(own[row]) else float(own[row]) for name, own in columns}

    def percentile(self, name: str, value: float) -> float | None:
        """The share of the other documents that lie below; those that are equal count half."""
        values = self.ordered(name)
        first, end = values.searchsorted(value), values.searchsorted(value, "right")
        others, below = len(values) - 1, first + max(int(end - first) - 1, 0) / 2
        return round(100 * min(float(below / others), 1), 1) if others > 0 else None

    def _ordered(self, name: str) -> np.ndarray:
        """The values that were measured, from the lowest."""
        return np.sort(self.values[name][np.isfinite(self.values[name])])

    def _ranking(self, name: str, descending: bool) -> np.ndarray:
        """Documents without a value come last, either way."""
        return np.argsort(self.values[name] * (-1 if descending else 1), kind="stable")


_catalogues = LatestCache[Catalogue](KEPT)


def catalogue_of(collection: Collection) -> Catalogue:
    """At the collection's revision, or at a later one."""

    def renew(held: Catalogue | None) -> Catalogue:
        if held is not None and held.revision == collection.revision:
            return held
        changes = list(_changes_from(collection, held.revision)) if held is not None else []
        later = [own.revision for own in changes[1:]]
        if held is not None and changes and collection.revision not in later:
            return held  # It is ahead of what was asked for.
        revision = later[-1] if later else collection.revision
        if held is None or not changes or any(own.documents is None for own in changes[1:]):
            return Catalogue(collection.pk, revision, read_rows(collection.pk))
        changed = sorted({pk for own in changes[1:] for pk in own.documents or ()})
        return held.after(revision, changed)

    return _catalogues.get((collection.pk, collection.created), renew)


def _changes_from(collection: Collection, revision: uuid.UUID) -> QuerySet[Change]:
    """That revision's own and the later ones, or none if it is forgotten."""
    first = collection.changes.filter(revision=revision).values("pk")[:1]
    return collection.changes.filter(pk__gte=first).order_by("pk")
