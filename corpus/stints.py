"""Where the hand changes, along a collection's pages or one page's lines, and naming the stints."""

from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import Any

import cv2
import numpy as np

from corpus.catalogue import catalogue_of
from corpus.editing.history import editing
from corpus.editing.pages import draw
from corpus.folios import in_book_order
from corpus.index import stored_handprints
from corpus.labels.label import clean_text
from corpus.models import HALVES, Collection, Document
from corpus.pictures.sheet import sheet_of
from corpus.query import Query
from rex import measures
from rex.boxes import Box
from rex.errors import InputError, about
from rex.writers.changes import Change, Sequence, stints
from rex.writers.handprint import QUANTUM, RECORD
from rex.writers.lines import lines_of

MOST_STEPS = 3000


@dataclass(frozen=True)
class Step:
    name: str
    document: int
    writer: str
    box: Box | None = None  # of a line


@dataclass(frozen=True)
class Course:
    steps: list[Step]
    values: dict[str, np.ndarray]  # by descriptor, NaN where it is not measured
    sequence: Sequence

    @cached_property
    def changes(self) -> list[Change]:
        return self.sequence.changes()

    @cached_property
    def stints(self) -> list[range]:
        return stints(self.changes, len(self.steps))


def along_pages(collection: Collection, query: Query) -> Course:
    catalogue = catalogue_of(collection)
    whole = np.array([own in ("", *HALVES) for own in catalogue.parts], bool)
    rows = np.flatnonzero(query.chosen(catalogue) & np.isfinite(catalogue.values["slant"]) & whole)
    if not 2 <= len(rows) <= MOST_STEPS:
        raise InputError(
            f"Choose from 2 to {MOST_STEPS:,} pages with the filters, such as one shelfmark."
        )
    ordered, labels = in_book_order(catalogue, rows), catalogue.labels
    ids = catalogue.ids[ordered].tolist()
    records = np.frombuffer(b"".join(own.data for own in stored_handprints(ids)), RECORD)
    folios = labels.get("folio")
    steps = [
        Step(
            (folios and folios.text_at(row)) or catalogue.title_at(row),
            pk,
            labels["writer"].text_at(row),
        )
        for row, pk in zip(ordered, ids, strict=True)
    ]
    values = {name: own[ordered] for name, own in catalogue.values.items()}
    return Course(
        steps, values, Sequence(records["vector"] * np.float32(QUANTUM), records["amount"])
    )


def along_lines(document: Document) -> Course:
    return _lines(document)[0]


def proposals(course: Course) -> list[dict[str, Any]]:
    """Each stint, with a name to offer: its one writer's, unless the stint before has that."""
    taken = {own.writer for own in course.steps}
    fresh = (name for at in count(1) if (name := f"Hand {at}") not in taken)
    shown: list[dict[str, Any]] = []
    for stint, change in zip(course.stints, [None, *course.changes], strict=True):
        steps = [course.steps[at] for at in stint]
        writers = sorted({own.writer for own in steps} - {""})
        inherited = change and (steps[0].box or shown[-1]["name"] in writers)
        shown.append(
            {
                "first": steps[0],
                "last": steps[-1],
                "change": change,
                "steps": list(stint) if steps[0].box else [own.document for own in steps],
                "name": writers[0] if len(writers) == 1 and not inherited else next(fresh),
                "writers": writers,
            }
        )
    return shown


def name_pages(collection: Collection, named: list[tuple[list[int], str]]) -> None:
    """Each list of documents gets its writer, in place of any that it had."""
    with editing(
        collection, f"Named the stints of {' and '.join(name for _, name in named)}"
    ) as editor:
        for ids, name in named:
            for document in collection.documents.in_bulk(ids).values():
                editor.change(document, writer=clean_text(name))


def name_lines(document: Document, named: list[tuple[list[int], str]]) -> None:
    """The stint with the first line keeps the page, and any other becomes a unit of its own."""
    course, points = _lines(document)
    if not all(0 <= line < len(course.steps) for lines, _ in named for line in lines):
        raise InputError("The page has changed. Reload it, and look again.")
    with editing(document.collection, f"Named the stints on {document.title}") as editor:
        document.refresh_from_db()
        for lines, name in named:
            if 0 in lines:
                editor.change(document, writer=clean_text(name))
                continue
            outline = cv2.convexHull(
                np.concatenate([points[line] for line in lines]).astype(np.float32)
            )
            corners = cv2.approxPolyDP(outline, 0.002, True)[:, 0]
            draw(editor, document, "unit", corners.astype(float), f"lines by {name}"[:150], name)


def _lines(document: Document) -> tuple[Course, list[np.ndarray]]:
    """Also each line's contour, in shares of the page."""
    sheet = sheet_of(document)
    with about(document.title, "."):
        lines = lines_of(sheet.ink())
    if len(lines.points) < 2:
        raise InputError(f"{document.title} has only one line.")
    points = [sheet.on_page(own) / sheet.size() for own in lines.points]
    boxes = (np.r_[own.min(axis=0), own.max(axis=0)].clip(0, 1).round(4).tolist() for own in points)
    steps = [
        Step(f"line {at}", document.pk, document.writer, tuple(box))
        for at, box in enumerate(boxes, 1)
    ]
    return Course(steps, measures.of_profiles(lines.profiles), lines.sequence), points
