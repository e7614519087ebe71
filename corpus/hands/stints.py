"""Where the hand changes, along a collection's pages or one page's lines, and naming the stints."""

from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import Any

import cv2
import numpy as np

from corpus.catalogue.catalogue import catalogue_of
from corpus.catalogue.folios import in_book_order
from corpus.catalogue.query import Query
from corpus.editing.history import editing
from corpus.editing.pages import draw
from corpus.labels.label import clean_text
from corpus.models import HALVES, Collection, Document
from corpus.pictures.sheet import sheet_of
from corpus.search.index import stored_handprints
from rex import measures
from rex.boxes import Box
from rex.errors import InputError, about
from rex.writers.clustering.change_points import Change, HandSequence, stints
from rex.writers.clustering.lines import measure_lines
from rex.writers.embedding.handprint import QUANTIZATION_STEP, RECORD

MAX_STEPS = 3000
SAME_LINE = 0.02  # of a page's height, by which a line's middle may move when it is measured again
PAGE_CHANGED = "The page has changed. Reload it, and look again."


@dataclass(frozen=True)
class Step:
    name: str
    document: int
    writer: str
    box: Box | None = None  # of a line
    continues_hand: bool = False  # A person has dismissed a change of hand before it.
    line: int | None = None  # from 0


@dataclass(frozen=True)
class NamedStint:
    steps: list[int]  # ids of documents, or lines from 0
    writer: str
    was: list[str] | None = None  # its writers, as the person saw them

    def check_unchanged(self, document: Document) -> None:
        if self.was is not None and document.writer not in ("", self.writer, *self.was):
            raise InputError(
                f"Nothing was saved: {document.title} has been labelled {document.writer} "
                "meanwhile. Reload the page to see that."
            )


@dataclass(frozen=True)
class Course:
    steps: list[Step]
    values: dict[str, np.ndarray]  # by descriptor, NaN where it is not measured
    sequence: HandSequence
    writers: frozenset[str]  # of the whole collection

    @cached_property
    def _detected(self) -> list[Change]:
        return self.sequence.changes()

    @cached_property
    def changes(self) -> list[Change]:
        """Those that are proposed or accepted."""
        return [change for change in self._detected if change not in self.dismissed]

    @cached_property
    def dismissed(self) -> list[Change]:
        return [change for change in self._detected if self.steps[change.at].continues_hand]

    def is_accepted(self, change: Change) -> bool:
        """Whether the labels on its two sides name two writers."""
        before, after = self.steps[change.at - 1].writer, self.steps[change.at].writer
        return bool(before and after and before != after)

    @cached_property
    def stints(self) -> list[range]:
        return stints(self.changes, len(self.steps))


def along_pages(collection: Collection, query: Query) -> Course:
    catalogue = catalogue_of(collection)
    whole = np.array([own in ("", *HALVES) for own in catalogue.parts], bool)
    rows = np.flatnonzero(query.chosen(catalogue) & np.isfinite(catalogue.values["slant"]) & whole)
    if not 2 <= len(rows) <= MAX_STEPS:
        raise InputError(
            f"Choose from 2 to {MAX_STEPS:,} pages with the filters, such as one shelfmark."
        )
    ordered, labels = in_book_order(catalogue, rows), catalogue.labels
    ids = catalogue.ids[ordered].tolist()
    records = np.frombuffer(b"".join(own.data for own in stored_handprints(ids)), RECORD)
    folios = labels.get("folio")
    continuing = set(collection.documents.filter(continues_hand=True).values_list("pk", flat=True))
    steps = [
        Step(
            (folios and folios.text_at(row)) or catalogue.title_at(row),
            pk,
            labels["writer"].text_at(row),
            continues_hand=pk in continuing,
        )
        for row, pk in zip(ordered, ids, strict=True)
    ]
    values = {name: own[ordered] for name, own in catalogue.values.items()}
    sequence = HandSequence(records["vector"] * np.float32(QUANTIZATION_STEP), records["amount"])
    return Course(steps, values, sequence, _writers_in(collection))


def along_lines(document: Document) -> Course:
    return _lines(document)[0]


def proposals(course: Course) -> list[dict[str, Any]]:
    """Each stint, with the change that begins it and a name to offer.

    A made-up name such as "Hand 1" is offered only where it would replace none. Pages that have
    several writers, or the same as the stint before, wait for a person to type one.
    """
    made_up = (name for number in count(1) if (name := f"Hand {number}") not in course.writers)
    shown: list[dict[str, Any]] = []
    for stint, change in zip(course.stints, [None, *course.changes], strict=True):
        steps = [course.steps[index] for index in stint]
        of_lines = steps[0].box is not None
        writers = sorted({step.writer for step in steps} - {""})
        if not writers or (of_lines and change):  # Those lines would become a new unit.
            name = next(made_up)
        elif len(writers) > 1 or (change and shown[-1]["name"] == writers[0]):
            name = ""
        else:
            name = writers[0]
        shown.append(
            {
                "first": steps[0],
                "last": steps[-1],
                "change": change,
                "accepted": change and course.is_accepted(change),
                "steps": list(stint) if of_lines else [step.document for step in steps],
                "name": name,
                "writers": writers,
            }
        )
    return shown


def dismiss_at_page(collection: Collection, document_id: int, dismissed: bool) -> None:
    """Say that the hand does not change before this page, or take that back."""
    if not (document := collection.documents.filter(pk=document_id).first()):
        raise InputError("That page has been deleted. Reload, and look again.")
    with editing(collection, _dismissal(document.title, dismissed)) as editor:
        document.refresh_from_db()
        editor.change(document, continues_hand=dismissed)


def dismiss_at_line(document: Document, line: int, dismissed: bool) -> None:
    """Say that the hand does not change before this line, from 0, or take that back."""
    steps = along_lines(document).steps
    if line >= len(steps):
        raise InputError(PAGE_CHANGED)
    middles = [_middle(step.box) for step in steps if step.box]
    where = f"{steps[line].name} of {document.title}"
    with editing(document.collection, _dismissal(where, dismissed)) as editor:
        document.refresh_from_db()
        kept = [height for height in document.continuing_lines if _line_at(height, middles) != line]
        editor.change(document, continuing_lines=[*kept, middles[line]] if dismissed else kept)


def _dismissal(where: str, dismissed: bool) -> str:
    return f"{'Dismissed' if dismissed else 'Restored'} the change of hand at {where}"


def _middle(box: Box) -> float:
    return round((box[1] + box[3]) / 2, 4)


def _line_at(height: float, middles: list[float]) -> int | None:
    """The line whose middle is there. Its number changes when lines above it become a unit."""
    distances = np.abs(np.subtract(middles, height))
    return int(distances.argmin()) if distances.min() < SAME_LINE else None


def _writers_in(collection: Collection) -> frozenset[str]:
    return frozenset(catalogue_of(collection).labels["writer"].texts)


def name_pages(collection: Collection, named: list[NamedStint]) -> None:
    """Each list of documents gets its writer, in place of any that it had."""
    names = " and ".join(stint.writer for stint in named)
    with editing(collection, f"Named the stints of {names}") as editor:
        for stint in named:
            for document in collection.documents.in_bulk(stint.steps).values():
                stint.check_unchanged(document)
                editor.change(document, writer=clean_text(stint.writer))


def name_lines(document: Document, named: list[NamedStint]) -> None:
    """The stint with the first line keeps the page, and any other becomes a unit of its own."""
    course, points = _lines(document)
    if not all(0 <= line < len(course.steps) for stint in named for line in stint.steps):
        raise InputError(PAGE_CHANGED)
    with editing(document.collection, f"Named the stints on {document.title}") as editor:
        document.refresh_from_db()
        for stint in named:
            lines, name = stint.steps, stint.writer
            if 0 in lines:
                stint.check_unchanged(document)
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
        lines = measure_lines(sheet.ink())
    if len(lines.points) < 2:
        raise InputError(f"{document.title} has only one line.")
    points = [sheet.on_page(own) / sheet.size() for own in lines.points]
    boxes: list[Box] = [
        tuple(np.r_[line.min(axis=0), line.max(axis=0)].clip(0, 1).round(4).tolist())
        for line in points
    ]
    middles = [_middle(box) for box in boxes]
    continuing = {_line_at(height, middles) for height in document.continuing_lines}
    steps = [
        Step(f"line {index + 1}", document.pk, document.writer, box, index in continuing, index)
        for index, box in enumerate(boxes)
    ]
    values = measures.of_profiles(lines.profiles)
    return Course(steps, values, lines.sequence, _writers_in(document.collection)), points
