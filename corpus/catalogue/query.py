"""Which documents, in which order. Pages, API and exports all read the same parameters."""

import math
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import batched

import numpy as np

from corpus.catalogue.catalogue import Catalogue
from corpus.documents.fetching import MAX_IDS_PER_QUERY, documents_by_id
from corpus.documents.measurements import profile_of
from corpus.labels.label import clean_column, clean_text
from corpus.models import Document
from rex.descriptors import DESCRIPTORS
from rex.errors import InputError, chosen
from rex.site.accounts.access import parse_id

Range = tuple[float, float]
UNLIMITED: Range = (-math.inf, math.inf)
NO_LABEL = "(none)"  # The value of a filter that finds the documents without the label.


@dataclass
class Query:
    """Filters on a catalogue, and the order of the documents that pass them."""

    by: str | None = None  # a descriptor; without one, documents come in the order of their files
    descending: bool = False
    text: str = ""  # words that must all occur in a document's name, labels or transcription
    ranges: dict[str, Range] = field(default_factory=dict)  # by descriptor, ends included
    labels: dict[str, str] = field(default_factory=dict)  # the value that each label must have
    label_ranges: dict[str, Range] = field(default_factory=dict)  # for labels that are numbers

    @classmethod
    def parse(cls, parameters: Mapping[str, str], by: str | None = None) -> Query:
        """Read a query from parameters, ignoring blank and unknown ones.

        They are `by`, `order`, `q`, `min.DESCRIPTOR`, `max.DESCRIPTOR`, `is.LABEL`, `from.LABEL`
        and `to.LABEL`. The argument `by` is the default for that parameter.
        """
        filled = {key: clean_text(value) for key, value in parameters.items() if value.strip()}
        order = filled.get("order", "asc")
        if order not in ("asc", "desc"):
            raise InputError("The order must be asc or desc.")
        by = filled.get("by", by)
        if by:
            by = _descriptor_name(by)
        query = cls(by=by, descending=order == "desc", text=filled.get("q", ""))
        for key, value in filled.items():
            prefix, _, name = key.partition(".")
            if prefix == "is":
                query.labels[clean_column(name)] = value
            elif prefix in ("min", "max"):
                _set_limit(query.ranges, _descriptor_name(name), value, is_lower=prefix == "min")
            elif prefix in ("from", "to"):
                _set_limit(query.label_ranges, clean_column(name), value, is_lower=prefix == "from")
        return query

    @property
    def filters(self) -> bool:
        """Whether the query has any filter."""
        return bool(self.text or self.ranges or self.labels or self.label_ranges)

    def mask(self, catalogue: Catalogue) -> np.ndarray:
        """Compute whether each row of the catalogue passes every filter."""
        passes = np.ones(len(catalogue), bool)
        for name, (low, high) in self.ranges.items():
            values = catalogue.values[name]
            passes &= (values >= low) & (values <= high)
        for name, value in self.labels.items():
            column = catalogue.column(name)
            fallback_code = 0 if value == NO_LABEL else -1  # No row has the code -1.
            passes &= column.codes == column.code_of.get(value, fallback_code)
        for name, (low, high) in self.label_ranges.items():
            numbers = catalogue.column(name).numbers
            if numbers is None:
                raise InputError(f"The {name} is not a number, so it has no range.")
            passes &= (numbers >= low) & (numbers <= high)
        for word in self.text.split():
            passes &= catalogue.contains(word)
        return passes

    def rows(self, catalogue: Catalogue) -> np.ndarray:
        """List the rows that pass every filter, in the query's order."""
        passes = self.mask(catalogue)
        if self.by:
            ranking = catalogue.ranking(self.by, self.descending)
            return ranking[passes[ranking]]
        rows = np.flatnonzero(passes)
        return rows[::-1] if self.descending else rows


def documents_at(catalogue: Catalogue, rows: list[int]) -> list[Document]:
    """Fetch the rows' documents in order, leaving out any that has just been deleted."""
    documents = documents_by_id(catalogue.ids[rows].tolist())
    return [document for document in documents if document]


def profiles_at(catalogue: Catalogue, rows: np.ndarray) -> Iterator[list[float]]:
    """Yield each row's orientation profile, or an empty list if its document has none."""
    for ids in batched(catalogue.ids[rows].tolist(), MAX_IDS_PER_QUERY, strict=False):
        documents = Document.objects.only("pipeline", "profile").in_bulk(ids)
        for pk in ids:
            yield profile_of(documents[pk]) if pk in documents else []


def number(parameters: Mapping[str, str], name: str) -> float | None:
    """Read a parameter as a finite number. Return None if it is blank or absent."""
    text = parameters.get(name, "")
    return _parse_number(text, name) if text.strip() else None


def whole_number(parameters: Mapping[str, str], name: str) -> int | None:
    """Read a parameter as a whole number from 1. Return None if it is blank or absent."""
    text = parameters.get(name, "").strip()
    if not text:
        return None
    if not parse_id(text):
        raise InputError(f"The {name} must be a whole number from 1, and not {text}.")
    return int(text)


def _descriptor_name(typed: str) -> str:
    name = typed.lower()
    chosen("descriptor", name, DESCRIPTORS)  # This refuses an unknown name.
    return name


def _set_limit(ranges: dict[str, Range], name: str, text: str, is_lower: bool) -> None:
    limit = _parse_number(text, f"limit for {name}")
    low, high = ranges.get(name, UNLIMITED)
    ranges[name] = (limit, high) if is_lower else (low, limit)


def _parse_number(text: str, name: str) -> float:
    with suppress(ValueError):
        value = float(text.replace("−", "-"))
        if math.isfinite(value):
            return value
    raise InputError(f"The {name} must be a number such as 12.5, and not {text}.")
