"""Which documents, in which order. Pages, API and exports all read the same parameters."""

import math
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np

from corpus.catalogue.catalogue import Catalogue
from corpus.documents.fetching import documents_by_id, in_parts
from corpus.documents.measurements import profile_of
from corpus.labels.label import clean_column, clean_text
from corpus.models import Document
from rex.descriptors import DESCRIPTORS
from rex.errors import InputError, chosen
from rex.site.accounts.access import parse_id

Range = tuple[float, float]
UNLIMITED: Range = (-math.inf, math.inf)
NO_LABEL = "(none)"  # as a filter's value


@dataclass
class Query:
    by: str | None = None  # a descriptor; without one, documents come in the order of their files
    descending: bool = False
    text: str = ""
    ranges: dict[str, Range] = field(default_factory=dict)
    labels: dict[str, str] = field(default_factory=dict)
    label_ranges: dict[str, Range] = field(default_factory=dict)

    @classmethod
    def parse(cls, parameters: Mapping[str, str], by: str | None = None) -> Query:
        """by, order, q, min.DESCRIPTOR, max.DESCRIPTOR, is.LABEL, from.LABEL and to.LABEL."""
        given = {key: clean_text(value) for key, value in parameters.items() if value.strip()}
        if given.get("order", "asc") not in ("asc", "desc"):
            raise InputError("The order must be asc or desc.")
        by = given.get("by", by)
        query = cls(by and descriptor_named(by), given.get("order") == "desc", given.get("q", ""))
        for key, value in given.items():
            kind, _, name = key.partition(".")
            if kind == "is":
                query.labels[clean_column(name)] = value
            elif kind in ("min", "max"):
                _limit(query.ranges, descriptor_named(name), kind == "min", value)
            elif kind in ("from", "to"):
                _limit(query.label_ranges, clean_column(name), kind == "from", value)
        return query

    @property
    def filters(self) -> bool:
        return bool(self.text or self.ranges or self.labels or self.label_ranges)

    def chosen(self, catalogue: Catalogue) -> np.ndarray:
        """Whether each row passes every filter."""
        chosen = np.ones(len(catalogue), bool)
        for name, (low, high) in self.ranges.items():
            chosen &= (catalogue.values[name] >= low) & (catalogue.values[name] <= high)
        for name, value in self.labels.items():
            column = catalogue.column(name)
            chosen &= column.codes == column.code_of.get(value, 0 if value == NO_LABEL else -1)
        for name, (low, high) in self.label_ranges.items():
            if (numbers := catalogue.column(name).numbers) is None:
                raise InputError(f"The {name} is not a number, so it has no range.")
            chosen &= (numbers >= low) & (numbers <= high)
        for word in self.text.split():
            chosen &= catalogue.having(word)
        return chosen

    def rows(self, catalogue: Catalogue) -> np.ndarray:
        chosen = self.chosen(catalogue)
        if not self.by:
            return np.flatnonzero(chosen)[:: -1 if self.descending else 1]
        ranking = catalogue.ranking(self.by, self.descending)
        return ranking[chosen[ranking]]


def documents_at(catalogue: Catalogue, rows: list[int]) -> list[Document]:
    """In the same order, without any that has just been deleted."""
    return list(filter(None, documents_by_id(catalogue.ids[rows].tolist())))


def profiles_at(catalogue: Catalogue, rows: np.ndarray) -> Iterator[list[float]]:
    """One to a row, read a part at a time. It is empty if the document has none."""
    for ids in in_parts(catalogue.ids[rows].tolist()):
        found = Document.objects.only("pipeline", "profile").in_bulk(ids)
        yield from (profile_of(found[pk]) if pk in found else [] for pk in ids)


def descriptor_named(name: str) -> str:
    chosen("descriptor", name.lower(), DESCRIPTORS)
    return name.lower()


def _limit(ranges: dict[str, Range], name: str, lower: bool, text: str) -> None:
    limit, (low, high) = _number(text, f"limit for {name}"), ranges.get(name, UNLIMITED)
    ranges[name] = (limit, high) if lower else (low, limit)


def number(parameters: Mapping[str, str], name: str) -> float | None:
    return _number(parameters[name], name) if parameters.get(name, "").strip() else None


def _number(text: str, name: str) -> float:
    with suppress(ValueError):
        if math.isfinite(found := float(text.replace("−", "-"))):
            return found
    raise InputError(f"The {name} must be a number such as 12.5, and not {text}.")


def whole_number(parameters: Mapping[str, str], name: str) -> int | None:
    text = parameters.get(name, "").strip()
    if text and not parse_id(text):
        raise InputError(f"The {name} must be a whole number from 1, and not {text}.")
    return int(text) if text else None
