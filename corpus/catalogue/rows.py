"""Read a collection's documents into columns, and merge changed documents into those."""

import re
from bisect import bisect
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import batched
from typing import Any

import numpy as np
import orjson
from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast

from corpus.documents.fetching import MAX_IDS_PER_QUERY
from corpus.models import Document, Suggestion
from rex.descriptors import DESCRIPTORS
from rex.version import PIPELINE

SORT_FIELDS = ("file", "page", "pk")
PLAIN_FIELDS = (*SORT_FIELDS, "pages", "part", "revision")  # These become columns as they are.
INTEGER_FIELDS = ("pk", "revision")  # The other columns hold Python objects.
PADDED_DIGITS = 15  # Numbers within names are compared as text of this width.


@dataclass(frozen=True)
class Rows:
    """Documents as arrays with one row each, sorted by file, page and id."""

    # Each of PLAIN_FIELDS, and `values`: (rows, descriptors, 2), a value and its uncertainty.
    columns: dict[str, np.ndarray]
    labels: dict[str, np.ndarray]  # the writer, and each label that some document has
    guesses: dict[int, tuple[str, float]]  # the suggested writer and its confidence, by id

    def __len__(self) -> int:
        return len(self.columns["pk"])

    def label(self, name: str) -> np.ndarray:
        """Return each row's text for a label, which is empty where a document lacks it."""
        return self.labels[name] if name in self.labels else np.full(len(self), "", object)

    def replacing(self, changed_ids: list[int], fresh: Rows) -> tuple[Rows, np.ndarray]:
        """Drop the changed documents, and insert the fresh rows in their sorted places.

        Return the new rows, and each old row's new number, which is -1 if it was dropped.
        """
        kept = np.flatnonzero(~np.isin(self.columns["pk"], changed_ids))
        fresh_keys = map(fresh._sort_key_at, range(len(fresh)))
        positions = np.array([bisect(kept, key, key=self._sort_key_at) for key in fresh_keys], int)

        def merge(old: np.ndarray, new: np.ndarray) -> np.ndarray:
            return np.insert(old[kept], positions, new, axis=0)

        columns = {name: merge(old, fresh.columns[name]) for name, old in self.columns.items()}
        labels = {}
        for name in self.labels | fresh.labels:
            texts = merge(self.label(name), fresh.label(name))
            if name == "writer" or any(texts):
                labels[name] = texts
        guesses = self.guesses.copy()
        for pk in changed_ids:
            guesses.pop(pk, None)

        rank_among_kept = np.arange(len(kept))
        inserted_before = positions.searchsorted(rank_among_kept, "right")
        new_row_of = np.full(len(self), -1)
        new_row_of[kept] = rank_among_kept + inserted_before
        return Rows(columns, labels, guesses | fresh.guesses), new_row_of

    def _sort_key_at(self, row: int) -> tuple[Any, ...]:
        return _sort_key([self.columns[name][row] for name in SORT_FIELDS])


def read_rows(collection_id: int, ids: list[int] | None = None) -> Rows:
    """Read all documents of a collection, or those among `ids` that it still has."""
    documents = Document.objects.filter(collection=collection_id)
    if ids is None:
        batches = [documents]
    else:
        id_batches = batched(ids, MAX_IDS_PER_QUERY, strict=False)
        batches = [documents.filter(pk__in=id_batch) for id_batch in id_batches]

    # The JSON fields are read as text, because orjson parses them faster than Django does.
    metadata_text = Cast("metadata", TextField())
    values_text = Cast("values", TextField())
    fields = (*PLAIN_FIELDS, "writer", metadata_text, "pipeline", values_text)
    records: list[Any] = []
    for batch in batches:
        records.extend(batch.values_list(*fields))
    records.sort(key=_sort_key)
    by_field = zip(*records, strict=True) if records else [()] * len(fields)
    *plain_cells, writers, metadata_json, pipelines, values_json = by_field

    columns = {
        name: np.array(cells, int if name in INTEGER_FIELDS else object)
        for name, cells in zip(PLAIN_FIELDS, plain_cells, strict=True)
    }
    columns["values"] = _parse_values(values_json, pipelines)
    labels = _parse_labels(metadata_json) | {"writer": np.array(writers, object)}
    return Rows(columns, labels, _read_guesses(batches))


def reading_order(text: str) -> tuple[str, str]:
    """Make a key for natural sorting, in which f2 comes before f10 and case is secondary."""
    padded = re.sub(r"\d+", lambda digits: digits[0].zfill(PADDED_DIGITS), text.casefold())
    return padded, text


def _sort_key(record: Sequence[Any]) -> tuple[Any, ...]:
    file, page, pk = record[:3]
    return reading_order(file), page, pk


def _parse_values(values_json: Sequence[str], pipelines: Sequence[int]) -> np.ndarray:
    """Make the (rows, descriptors, 2) array. What is missing or out of date becomes NaN."""
    blank_row = [None, None] * len(DESCRIPTORS)
    rows = []
    for text, pipeline in zip(values_json, pipelines, strict=True):
        if pipeline == PIPELINE:
            stored = orjson.loads(text)  # by descriptor: value, uncertainty, reason
            rows.append([number for name in DESCRIPTORS for number in stored[name][:2]])
        else:
            rows.append(blank_row)
    return np.array(rows, float).reshape(-1, len(DESCRIPTORS), 2)


def _parse_labels(metadata_json: Sequence[str]) -> dict[str, np.ndarray]:
    """Make a column of texts for each label that some document has."""
    metadata = [orjson.loads(text) for text in metadata_json]
    names = set().union(*metadata)
    return {name: np.array([labels.get(name, "") for labels in metadata], object) for name in names}


def _read_guesses(batches: Sequence[QuerySet[Document]]) -> dict[int, tuple[str, float]]:
    """Read the open suggestion of each document that has no writer."""
    suggestions = Suggestion.objects.filter(state=Suggestion.State.OPEN).defer("runners_up")
    guesses = {}
    for batch in batches:
        for suggestion in suggestions.filter(document__in=batch.filter(writer="")):
            guesses[suggestion.document_id] = suggestion.guess
    return guesses
