"""Find where the hand changes, along a collection's pages or one page's lines.

A stint is a run of pages or lines in one hand. People name the stints, or dismiss a change.
"""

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
from corpus.editing.pages import draw_region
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

MAX_STEPS = 3000  # pages in one course
# The middle of a line may move by this share of the page's height when it is measured again.
MAX_LINE_SHIFT = 0.02
SHARE_DECIMALS = 4  # of positions that are given as shares of the page
OUTLINE_TOLERANCE = 0.002  # share of the page by which a unit's simplified outline may deviate
MAX_UNIT_NAME_LENGTH = 150  # characters, which leaves room in the field for a number
PAGE_CHANGED = "The page has changed. Reload it, and look again."


@dataclass(frozen=True)
class Step:
    """One page or one line of a course."""

    name: str
    document: int  # its id
    writer: str
    box: Box | None = None  # of a line
    continues_hand: bool = False  # A person has dismissed a change of hand before it.
    line: int | None = None  # from 0


@dataclass(frozen=True)
class NamedStint:
    """A stint, with the writer that a person has given to it."""

    steps: list[int]  # ids of documents, or lines from 0
    writer: str
    was: list[str] | None = None  # its writers, as the person saw them

    def check_unchanged(self, document: Document) -> None:
        """Refuse to overwrite a writer that the person has not seen."""
        if self.was is not None and document.writer not in ("", self.writer, *self.was):
            raise InputError(
                f"Nothing was saved: {document.title} has been labelled {document.writer} "
                "meanwhile. Reload the page to see that."
            )


@dataclass(frozen=True)
class Course:
    """Pages or lines in reading order, with the changes of hand between them."""

    steps: list[Step]
    values: dict[str, np.ndarray]  # by descriptor, NaN where it is not measured
    sequence: HandSequence
    writers: frozenset[str]  # of the whole collection

    @cached_property
    def _detected(self) -> list[Change]:
        return self.sequence.changes()

    @cached_property
    def changes(self) -> list[Change]:
        """The changes of hand that are proposed or accepted."""
        return [change for change in self._detected if change not in self.dismissed]

    @cached_property
    def dismissed(self) -> list[Change]:
        """The detected changes that a person has dismissed."""
        return [change for change in self._detected if self.steps[change.at].continues_hand]

    def is_accepted(self, change: Change) -> bool:
        """Whether the labels on the two sides of a change name different writers."""
        before = self.steps[change.at - 1].writer
        after = self.steps[change.at].writer
        return bool(before and after and before != after)

    @cached_property
    def stints(self) -> list[range]:
        """The steps from each change of hand to the next."""
        return stints(self.changes, len(self.steps))


def along_pages(collection: Collection, query: Query) -> Course:
    """Make the course of the measured pages that pass the filters, in the order of their book."""
    catalogue = catalogue_of(collection)
    is_page = np.array([part in ("", *HALVES) for part in catalogue.parts], bool)
    passing_rows = np.flatnonzero(query.mask(catalogue) & catalogue.is_measured & is_page)
    if not 2 <= len(passing_rows) <= MAX_STEPS:
        raise InputError(
            f"Choose from 2 to {MAX_STEPS:,} pages with the filters, such as one shelfmark."
        )
    rows = in_book_order(catalogue, passing_rows)
    ids = catalogue.ids[rows].tolist()
    records = np.frombuffer(b"".join(stored.data for stored in stored_handprints(ids)), RECORD)

    continuing = set(collection.documents.filter(continues_hand=True).values_list("pk", flat=True))
    folios = catalogue.labels.get("folio")
    steps = []
    for row, pk in zip(rows, ids, strict=True):
        folio = folios.text_at(row) if folios else ""
        name = folio or catalogue.title_at(row)
        writer = catalogue.labels["writer"].text_at(row)
        steps.append(Step(name, pk, writer, continues_hand=pk in continuing))

    values = {descriptor: column[rows] for descriptor, column in catalogue.values.items()}
    sequence = HandSequence(records["vector"] * np.float32(QUANTIZATION_STEP), records["amount"])
    return Course(steps, values, sequence, _writers_in(collection))


def along_lines(document: Document) -> Course:
    """Make the course of one document's lines, from the top."""
    course, _ = _measure_lines(document)
    return course


def proposals(course: Course) -> list[dict[str, Any]]:
    """Describe each stint, with the change that begins it and a name to offer.

    A made-up name such as "Hand 1" is offered only where it would replace none. Pages that have
    several writers, or the same as the stint before, wait for a person to type one.
    """
    numbered_names = (f"Hand {number}" for number in count(1))
    unused_names = (name for name in numbered_names if name not in course.writers)
    described: list[dict[str, Any]] = []
    for stint, change in zip(course.stints, [None, *course.changes], strict=True):
        steps = [course.steps[index] for index in stint]
        is_lines = steps[0].box is not None
        writers = sorted({step.writer for step in steps} - {""})
        becomes_unit = is_lines and change is not None
        if not writers or becomes_unit:
            name = next(unused_names)
        elif len(writers) > 1 or (change and described[-1]["name"] == writers[0]):
            name = ""
        else:
            name = writers[0]
        described.append(
            {
                "first": steps[0],
                "last": steps[-1],
                "change": change,
                "accepted": course.is_accepted(change) if change else None,
                "steps": list(stint) if is_lines else [step.document for step in steps],
                "name": name,
                "writers": writers,
            }
        )
    return described


def dismiss_at_page(collection: Collection, document_id: int, dismissed: bool) -> None:
    """Say that the hand does not change before this page, or take that back."""
    document = collection.documents.filter(pk=document_id).first()
    if not document:
        raise InputError("That page has been deleted. Reload, and look again.")
    with editing(collection, _describe_dismissal(document.title, dismissed)) as editor:
        document.refresh_from_db()
        editor.change(document, continues_hand=dismissed)


def dismiss_at_line(document: Document, line: int, dismissed: bool) -> None:
    """Say that the hand does not change before this line, from 0, or take that back."""
    steps = along_lines(document).steps
    if line >= len(steps):
        raise InputError(PAGE_CHANGED)
    middles = [_middle_height(step.box) for step in steps if step.box]
    summary = _describe_dismissal(f"{steps[line].name} of {document.title}", dismissed)
    with editing(document.collection, summary) as editor:
        document.refresh_from_db()
        heights = [
            height for height in document.continuing_lines if _line_at(height, middles) != line
        ]
        if dismissed:
            heights.append(middles[line])
        editor.change(document, continuing_lines=heights)


def name_pages(collection: Collection, named: list[NamedStint]) -> None:
    """Give each stint's writer to its documents, in place of any that they had."""
    names = " and ".join(stint.writer for stint in named)
    with editing(collection, f"Named the stints of {names}") as editor:
        for stint in named:
            for document in collection.documents.in_bulk(stint.steps).values():
                stint.check_unchanged(document)
                editor.change(document, writer=clean_text(stint.writer))


def name_lines(document: Document, named: list[NamedStint]) -> None:
    """Name the stints on a page. The first line's stint keeps the page; others become units."""
    course, contours = _measure_lines(document)
    if not all(0 <= line < len(course.steps) for stint in named for line in stint.steps):
        raise InputError(PAGE_CHANGED)
    with editing(document.collection, f"Named the stints on {document.title}") as editor:
        document.refresh_from_db()
        for stint in named:
            if 0 in stint.steps:
                stint.check_unchanged(document)
                editor.change(document, writer=clean_text(stint.writer))
            else:
                corners = _convex_outline([contours[line] for line in stint.steps])
                part = f"lines by {stint.writer}"[:MAX_UNIT_NAME_LENGTH]
                draw_region(editor, document, "unit", corners, part, stint.writer)


def _measure_lines(document: Document) -> tuple[Course, list[np.ndarray]]:
    """Return the course of a document's lines, and each line's (N, 2) contour in page shares."""
    sheet = sheet_of(document)
    with about(document.title, "."):
        lines = measure_lines(sheet.ink())
    if len(lines.points) < 2:
        raise InputError(f"{document.title} has only one line.")
    contours = [sheet.on_page(points) / sheet.size() for points in lines.points]
    boxes = [_bounding_box(contour) for contour in contours]
    middles = [_middle_height(box) for box in boxes]
    continuing = {_line_at(height, middles) for height in document.continuing_lines}
    steps = [
        Step(
            name=f"line {line + 1}",
            document=document.pk,
            writer=document.writer,
            box=box,
            continues_hand=line in continuing,
            line=line,
        )
        for line, box in enumerate(boxes)
    ]
    values = measures.of_profiles(lines.profiles)
    return Course(steps, values, lines.sequence, _writers_in(document.collection)), contours


def _bounding_box(contour: np.ndarray) -> Box:
    edges = np.concatenate([contour.min(axis=0), contour.max(axis=0)])
    return tuple(edges.clip(0, 1).round(SHARE_DECIMALS).tolist())


def _convex_outline(contours: list[np.ndarray]) -> np.ndarray:
    """Compute the (N, 2) corners of a simplified convex hull around some lines."""
    hull = cv2.convexHull(np.concatenate(contours).astype(np.float32))
    return cv2.approxPolyDP(hull, OUTLINE_TOLERANCE, closed=True)[:, 0].astype(float)


def _middle_height(box: Box) -> float:
    _, top, _, bottom = box
    return round((top + bottom) / 2, SHARE_DECIMALS)


def _line_at(height: float, middles: list[float]) -> int | None:
    """Find the line whose middle is at this height, if there is one.

    Lines are stored by height, because their numbers change when lines above become a unit.
    """
    distances = np.abs(np.subtract(middles, height))
    return int(distances.argmin()) if distances.min() < MAX_LINE_SHIFT else None


def _describe_dismissal(where: str, dismissed: bool) -> str:
    verb = "Dismissed" if dismissed else "Restored"
    return f"{verb} the change of hand at {where}"


def _writers_in(collection: Collection) -> frozenset[str]:
    return frozenset(catalogue_of(collection).labels["writer"].texts)
