"""What a catalogue reads of its documents, as columns, and how changed rows take their places."""

import re
from bisect import bisect
from dataclasses import dataclass
from typing import Any

import numpy as np
import orjson
from django.db.models import TextField
from django.db.models.functions import Cast

from corpus.documents.fetching import in_parts
from corpus.models import Document, Suggestion
from rex.descriptors import DESCRIPTORS
from rex.version import PIPELINE

PLAIN = ("file", "page", "pk", "pages", "part", "revision")  # The first three give the order.


@dataclass(frozen=True)
class Rows:
    columns: dict[str, np.ndarray]  # PLAIN, and `values`: (rows, descriptors, value and error)
    labels: dict[str, np.ndarray]  # the writer, and each name that some document has
    guesses: dict[int, tuple[str, float]]

    def __len__(self) -> int:
        return len(self.columns["pk"])

    def replacing(self, changed: list[int], fresh: Rows) -> tuple[Rows, np.ndarray]:
        """Without the `changed` ids and with the `fresh` rows; and where each row went, or -1."""
        kept = np.flatnonzero(~np.isin(self.columns["pk"], changed))
        places = np.array(
            [bisect(kept, fresh._rank(row), key=self._rank) for row in range(len(fresh))], int
        )

        def merged(old: np.ndarray, new: np.ndarray) -> np.ndarray:
            return np.insert(old[kept], places, new, axis=0)

        columns = {name: merged(own, fresh.columns[name]) for name, own in self.columns.items()}
        labels = {
            name: merged(self.label(name), fresh.label(name)) for name in self.labels | fresh.labels
        }
        labels = {name: own for name, own in labels.items() if name == "writer" or any(own)}
        guesses = self.guesses.copy()
        for pk in changed:
            guesses.pop(pk, None)
        moved, stayed = np.full(len(self), -1), np.arange(len(kept))
        moved[kept] = stayed + places.searchsorted(stayed, "right")
        return Rows(columns, labels, guesses | fresh.guesses), moved

    def _rank(self, row: int) -> tuple[Any, ...]:
        return _rank([self.columns[name][row] for name in PLAIN])

    def label(self, name: str) -> np.ndarray:
        return self.labels[name] if name in self.labels else np.full(len(self), "", object)


def read_rows(collection_id: int, ids: list[int] | None = None) -> Rows:
    """Of all its documents, or of those among `ids` that it still has."""
    every = Document.objects.filter(collection=collection_id)
    parts = [every] if ids is None else [every.filter(pk__in=own) for own in in_parts(ids)]
    metadata_text, values_text = (Cast(own, TextField()) for own in ("metadata", "values"))
    fields = (*PLAIN, "writer", metadata_text, "pipeline", values_text)  # for a quicker parser
    rows = sorted((row for own in parts for row in own.values_list(*fields)), key=_rank)
    *plain, writers, labelled, pipelines, stored = (
        zip(*rows, strict=True) if rows else [()] * len(fields)
    )
    columns = {
        name: np.array(own, int if name in ("pk", "revision") else object)
        for name, own in zip(PLAIN, plain, strict=True)
    }
    blank = [None, None] * len(DESCRIPTORS)
    cells = [
        [number for name in DESCRIPTORS for number in own[name][:2]]
        if pipeline == PIPELINE
        else blank
        for pipeline, own in zip(pipelines, map(orjson.loads, stored), strict=True)
    ]
    columns["values"] = np.array(cells, float).reshape(-1, len(DESCRIPTORS), 2)
    metadata = [*map(orjson.loads, labelled)]
    labels = {
        name: np.array([own.get(name, "") for own in metadata], object)
        for name in set().union(*metadata)
    }
    suggested = Suggestion.objects.filter(state=Suggestion.State.OPEN).defer("runners_up")
    guesses = {
        own.document_id: own.guess
        for part in parts
        for own in suggested.filter(document__in=part.filter(writer=""))
    }
    return Rows(columns, labels | {"writer": np.array(writers, object)}, guesses)


def reading_order(text: str) -> tuple[str, str]:
    """f2 comes before f10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(15), text.casefold()), text


def _rank(row: Any) -> tuple[Any, ...]:
    return reading_order(row[0]), *row[1:3]
