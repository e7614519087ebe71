"""A collection's labels and values as arrays, so that ranking and filtering need no query."""

import math
import re
import uuid
from functools import cache, cached_property, lru_cache

import numpy as np

from corpus.models import Collection, Document, Suggestion, page_title
from corpus.words import Words, folded
from rex.descriptors import DESCRIPTORS
from rex.errors import InputError
from rex.version import PIPELINE

NUMBER = re.compile(r"[-+]?\d{1,15}(\.\d+|,\d\d?)?")  # 1,234 could be either, and stays text.
YEAR = re.compile(r"(?<!\d)\d{3,4}(?!\d)")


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

    def __init__(self, collection_id: int) -> None:
        fields = ("file", "page", "pk", "pages", "writer", "metadata", "pipeline", "values", "part")
        rows = Document.objects.filter(collection=collection_id).values_list(*fields)
        ordered = sorted(rows, key=lambda row: (reading_order(row[0]), *row[1:3]))
        files, pages, ids, counts, writers, metadata, pipelines, stored, parts = (
            zip(*ordered, strict=True) if ordered else [()] * len(fields)
        )
        self.ids = np.array(ids, int)
        self.files, self.pages, self.page_counts = files, pages, counts
        self.collection_id, self.parts = collection_id, parts
        self.labels = {"writer": Column("writer", list(writers))} | {
            name: Column(name, [own.get(name, "") for own in metadata])
            for name in sorted(set().union(*metadata))
        }
        blank = [(None, None)] * len(DESCRIPTORS)
        cells = [
            [own[name][:2] for name in DESCRIPTORS] if pipeline == PIPELINE else blank
            for pipeline, own in zip(pipelines, stored, strict=True)
        ]
        values, uncertainties = np.array(cells, float).reshape(-1, len(DESCRIPTORS), 2).T.copy()
        self.values = dict(zip(DESCRIPTORS, values, strict=True))  # NaN where not measured
        self.uncertainties = dict(zip(DESCRIPTORS, uncertainties, strict=True))
        suggested = Suggestion.objects.filter(
            document__collection=collection_id, document__writer="", state=Suggestion.State.OPEN
        )
        self.guesses = {own.document_id: own.guess for own in suggested}  # model-labelled
        self.ranking, self.ordered = cache(self._ranking), cache(self._ordered)

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def words(self) -> Words:
        """Of each document's name, labels and transcription."""
        read = Document.objects.filter(collection=self.collection_id).exclude(transcription="")
        written = dict(read.values_list("pk", "transcription"))
        columns = [
            (self.files, None),
            (self.parts, None),
            *((own.texts, own.codes) for own in self.labels.values()),
        ]
        return Words([*columns, ([written.get(pk, "") for pk in self.ids.tolist()], None)])

    def title_at(self, row: int) -> str:
        return page_title(self.files[row], self.pages[row], self.page_counts[row], self.parts[row])

    def column(self, name: str) -> Column:
        if name not in self.labels:
            raise InputError(f"No document has a {name}. Choose from {', '.join(self.labels)}.")
        return self.labels[name]

    def values_at(self, row: int, uncertainties: bool = False) -> dict[str, float | None]:
        columns = (self.uncertainties if uncertainties else self.values).items()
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


def catalogue_of(collection: Collection) -> Catalogue:
    return _load(collection.pk, collection.revision)


@lru_cache(maxsize=4)
def _load(collection_id: int, revision: uuid.UUID) -> Catalogue:
    return Catalogue(collection_id)


def reading_order(text: str) -> tuple[str, str]:
    """f2 comes before f10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(15), text.casefold()), text
