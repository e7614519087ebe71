"""Similar hands: to a document, to a box on it, or to a file that is not stored."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from corpus.catalogue.query import Query, whole_number
from corpus.documents.fetching import by_ids, named_in
from corpus.models import Collection, Document
from corpus.pictures.sheet import Sheet, sheet_of
from corpus.search.index import Index, index_of
from rex.boxes import WHOLE_PAGE, Box, parse_box
from rex.description import Description
from rex.errors import InputError, about
from rex.writers.embedding.handprint import Handprint, handprint_of
from rex.writers.retrieval.explanation import Explanation

USUAL_TOP, MAX_TOP = 24, 1000
PAGES_TO_A_WRITER = 40  # that are looked through, for each writer that is listed
SPARE = 8  # more than asked for, in case some are second scans


@dataclass
class Subject:
    """What is searched for."""

    title: str
    sheet: Sheet
    document: Document | None = None
    boxed: bool = False

    @classmethod
    def of_document(cls, document: Document, box: Box | None = None) -> Subject:
        return cls(document.title, sheet_of(document, box), document, box is not None)

    @classmethod
    def of_file(cls, name: str, path: Path, page: int = 1, box: Box | None = None) -> Subject:
        return cls(name, Sheet(path, page, box or WHOLE_PAGE), None, box is not None)

    @property
    def description(self) -> Description:
        return self.sheet.description(self.document.given_dpi if self.document else None)

    @cached_property
    def handprint(self) -> Handprint:
        with about(f"{'The box on ' * self.boxed}{self.title}", "."):
            return handprint_of(self.sheet.ink(), self.description.profile)


@dataclass(frozen=True)
class Match:
    row: int
    document: Document
    score: float
    direct: float
    duplicate: bool


class Search:
    def __init__(
        self,
        subject: Subject,
        collections: list[Collection],
        filters: Query,
        method: str = "handprint",
    ) -> None:
        self.subject, self.method = subject, method
        self.index: Index = index_of(*collections)
        own = self.index.row_of(subject.document) if subject.document else None
        self.query = subject.handprint if own is None or subject.boxed else own
        self.among = self.index.passing(filters)
        if own is not None:
            self.among[own] = False
        if len(self.among) == (own is not None):
            raise InputError("There is only this document. Import others to compare it with.")

    def nearest(self, top: int, among: np.ndarray | None = None) -> list[Match]:
        """Second scans of the subject's page included."""
        among = self.among if among is None else among
        found = self.index.hands.similar(self.query, top, self.method, among)
        documents = self.index.documents(found.rows)
        return [
            Match(int(row), document, round(float(score), 4), round(float(direct), 4), bool(twin))
            for row, document, score, direct, twin in zip(
                found.rows, documents, found.scores, found.direct, found.duplicate, strict=True
            )
            if document
        ]

    def listed(self, top: int, by_writer: bool) -> tuple[list[Match], list[Match]]:
        """The matches, and apart from them any second scans. A writer is shown by their nearest."""
        among = self.among
        if by_writer:
            among = among & np.array([bool(writer) for writer in self.index.writers])
        found = self.nearest(top * (PAGES_TO_A_WRITER if by_writer else 1) + SPARE, among)
        twins = [own for own in (self.nearest(SPARE) if by_writer else found) if own.duplicate]
        firsts: dict[object, Match] = {}
        for match in found:
            if not match.duplicate:
                firsts.setdefault(match.document.writer if by_writer else match.row, match)
        return list(firsts.values())[:top], twins

    def stands_out(self, match: Match) -> bool:
        return self.index.hands.stands_out(self.query, match.row)

    def explain(self, match: Match) -> Explanation:
        inks = [self.subject.sheet.ink(), sheet_of(match.document).ink()]
        return self.index.hands.explain(self.query, match.row, inks)


@dataclass(frozen=True)
class Answer:
    search: Search
    matches: list[Match]
    duplicates: list[Match]
    by_writer: bool
    chosen: Match | None  # the one that is to be explained

    @property
    def stands_out(self) -> bool:
        return bool(self.matches) and self.search.stands_out(self.matches[0])


def subject_in(given: Mapping[str, str], upload: tuple[str, Path] | None) -> Subject | None:
    """From `document`, `sheet` (a page of the upload) and `box`."""
    box = parse_box(given["box"]) if given.get("box") else None
    if upload:
        return Subject.of_file(*upload, whole_number(given, "sheet") or 1, box)
    document = named_in(Document, given, "document")
    return Subject.of_document(document, box) if document else None


def answer(
    subject: Subject, collection: Collection, given: Mapping[str, str], also: list[str]
) -> Answer:
    """From `method`, `list`, `top`, `match`, the filters, and the ids of further collections."""
    others = [own for own in by_ids(Collection, sorted(also)) if own != collection]
    search = Search(
        subject, [collection, *others], Query.parse(given), given.get("method") or "handprint"
    )
    by_writer = given.get("list") == "writers"
    matches, duplicates = search.listed(
        min(whole_number(given, "top") or USUAL_TOP, MAX_TOP), by_writer
    )
    wanted = whole_number(given, "match")
    chosen = next((own for own in matches + duplicates if own.document.pk == wanted), None)
    return Answer(search, matches, duplicates, by_writer, chosen)
