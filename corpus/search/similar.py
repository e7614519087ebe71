"""Similar hands: to a document, to a box on it, or to a file that is not stored."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from corpus.catalogue.query import Query, whole_number
from corpus.documents.fetching import fetch_by_parameter, reachable_by_id
from corpus.models import Collection, Document
from corpus.pictures.sheet import Sheet, sheet_of
from corpus.search.index import Index, index_of
from rex.boxes import WHOLE_PAGE, Box, parse_box
from rex.description import Description
from rex.errors import InputError, about
from rex.writers.embedding.handprint import Handprint, handprint_of
from rex.writers.retrieval.explanation import Explanation

DEFAULT_TOP = 24  # matches that are listed
MAX_TOP = 1000
PAGES_PER_WRITER = 40  # matches that are looked through for each writer who is to be listed
SPARE_MATCHES = 8  # beyond those asked for, in case some are near-duplicates
SCORE_DECIMALS = 4


@dataclass
class Subject:
    """The handwriting that is searched for. `boxed` says that it is only a part of its page."""

    title: str
    sheet: Sheet
    document: Document | None = None
    boxed: bool = False

    @classmethod
    def of_document(cls, document: Document, box: Box | None = None) -> Subject:
        return cls(document.title, sheet_of(document, box), document, boxed=box is not None)

    @classmethod
    def of_file(cls, name: str, path: Path, page: int = 1, box: Box | None = None) -> Subject:
        return cls(name, Sheet(path, page, box or WHOLE_PAGE), boxed=box is not None)

    @property
    def description(self) -> Description:
        return self.sheet.description(self.document.given_dpi if self.document else None)

    @cached_property
    def handprint(self) -> Handprint:
        name_in_errors = f"The box on {self.title}" if self.boxed else self.title
        with about(name_in_errors, "."):
            return handprint_of(self.sheet.ink(), self.description.profile)


@dataclass(frozen=True)
class Match:
    """A document that resembles the subject."""

    row: int  # in the index
    document: Document
    score: float  # after re-ranking
    direct: float  # the cosine similarity, before re-ranking
    duplicate: bool  # whether it is a second scan of the subject's page


class Search:
    """A search for one subject among the documents of some collections that pass the filters."""

    def __init__(
        self,
        subject: Subject,
        collections: list[Collection],
        filters: Query,
        method: str = "handprint",
    ) -> None:
        self.subject = subject
        self.method = method
        self.index: Index = index_of(*collections)
        subject_row = self.index.row_of(subject.document) if subject.document else None
        # A whole document that is in the index is given by its row, and need not be measured.
        self.query = subject.handprint if subject_row is None or subject.boxed else subject_row
        self.candidates = self.index.mask(filters)
        other_count = len(self.candidates)
        if subject_row is not None:
            self.candidates[subject_row] = False
            other_count -= 1
        if not other_count:
            raise InputError("There is only this document. Import others to compare it with.")

    def nearest(self, top: int, among: np.ndarray | None = None) -> list[Match]:
        """Find the best matches, near-duplicates included. `among` replaces the filters' mask."""
        among = self.candidates if among is None else among
        ranking = self.index.hands.similar(self.query, top, self.method, among)
        documents = self.index.documents(ranking.rows)
        return [
            Match(
                row=int(ranking.rows[rank]),
                document=document,
                score=round(float(ranking.scores[rank]), SCORE_DECIMALS),
                direct=round(float(ranking.direct[rank]), SCORE_DECIMALS),
                duplicate=bool(ranking.duplicate[rank]),
            )
            for rank, document in enumerate(documents)
            if document
        ]

    def top_documents(self, top: int) -> tuple[list[Match], list[Match]]:
        """Return the best matches, and apart from them any near-duplicates of the subject."""
        nearest = self.nearest(top + SPARE_MATCHES)
        matches = [match for match in nearest if not match.duplicate]
        duplicates = [match for match in nearest if match.duplicate]
        return matches[:top], duplicates

    def top_writers(self, top: int) -> tuple[list[Match], list[Match]]:
        """Return the best match of each of the nearest writers, and any near-duplicates."""
        has_writer = np.array([bool(writer) for writer in self.index.writers])
        nearest = self.nearest(top * PAGES_PER_WRITER + SPARE_MATCHES, self.candidates & has_writer)
        best_by_writer: dict[str, Match] = {}
        for match in nearest:
            if not match.duplicate:
                best_by_writer.setdefault(match.document.writer, match)
        # A near-duplicate may have no writer, so those are sought among all candidates.
        duplicates = [match for match in self.nearest(SPARE_MATCHES) if match.duplicate]
        return list(best_by_writer.values())[:top], duplicates

    def stands_out(self, match: Match) -> bool:
        """Whether the match is much nearer to the subject than is usual in the collection."""
        return self.index.hands.stands_out(self.query, match.row)

    def explain(self, match: Match) -> Explanation:
        """Find what makes the two hands alike. This reads the ink of both pages."""
        inks = [self.subject.sheet.ink(), sheet_of(match.document).ink()]
        return self.index.hands.explain(self.query, match.row, inks)


@dataclass(frozen=True)
class Answer:
    """The result of a search, as the page and the API show it."""

    search: Search
    matches: list[Match]
    duplicates: list[Match]
    by_writer: bool
    chosen: Match | None  # the match that is to be explained

    @property
    def stands_out(self) -> bool:
        """Whether the best match stands out from the rest of the collection."""
        return bool(self.matches) and self.search.stands_out(self.matches[0])


def parse_subject(parameters: Mapping[str, str], upload: tuple[str, Path] | None) -> Subject | None:
    """Read the subject from the parameters `document`, `box` and `sheet` (a page of the upload).

    An upload is a file's name and its path, and takes precedence over a document.
    """
    box = parse_box(parameters["box"]) if parameters.get("box") else None
    if upload:
        name, path = upload
        return Subject.of_file(name, path, whole_number(parameters, "sheet") or 1, box)
    document = fetch_by_parameter(Document, parameters, "document")
    return Subject.of_document(document, box) if document else None


def search_similar(
    subject: Subject, collection: Collection, parameters: Mapping[str, str], also: list[str]
) -> Answer:
    """Search as the parameters `method`, `list`, `top` and `match` and the filters ask.

    `also` holds the ids of further collections to search in.
    """
    others = [other for other in reachable_by_id(Collection, sorted(also)) if other != collection]
    method = parameters.get("method") or "handprint"
    search = Search(subject, [collection, *others], Query.parse(parameters), method)
    top = min(whole_number(parameters, "top") or DEFAULT_TOP, MAX_TOP)
    by_writer = parameters.get("list") == "writers"
    matches, duplicates = search.top_writers(top) if by_writer else search.top_documents(top)
    chosen_id = whole_number(parameters, "match")
    chosen = next((match for match in matches + duplicates if match.document.pk == chosen_id), None)
    return Answer(search, matches, duplicates, by_writer, chosen)
