"""Turn pages, set their ink, split them, and draw regions on them."""

import zlib
from dataclasses import replace
from itertools import count
from typing import Any

import numpy as np

from corpus.catalogue.catalogue import catalogue_of
from corpus.catalogue.query import documents_at
from corpus.editing.history import Editor, editing
from corpus.labels.label import clean_text
from corpus.models import Document
from rex.boxes import Box
from rex.errors import InputError
from rex.limits import check_dpi
from rex.preparation import Polygon, Preparation, rectangle

MAX_REGIONS = 100  # on a page
MIN_REGION_SIDE = 0.003  # as a share of the page's width or height
MAX_STEM_LENGTH = 190  # characters of a unit's name, which leaves room in the field for a number
# How the summary of an edit begins, for each use of a region.
REGION_SUMMARIES = {
    "include": "Included a region of",
    "exclude": "Excluded a region of",
    "unit": "Made a unit on",
}


def adjusted(
    preparation: Preparation, turn: float | None = None, threshold: float | None = None
) -> Preparation:
    """Copy a preparation with another turn, in degrees, or threshold. None keeps either."""
    changes: dict[str, Any] = {}
    if turn is not None:
        changes["turn"] = turn % 360
    if threshold is not None:
        if not -1 <= threshold <= 1:
            raise InputError("The threshold must be from −1 to 1.")
        changes["threshold"] = threshold
    return replace(preparation, **changes)


def adjust(
    document: Document,
    last: Document | None = None,
    zones: list[str] | None = None,
    dpi: float | None = None,
    **changes: float,
) -> None:
    """Set the `turn`, `threshold`, zones or resolution, from this document to the `last`.

    A setting that is not passed stays as it is.
    """
    check_dpi(dpi)
    setting_names = list(changes)
    if zones is not None:
        setting_names.append("zones")
    if dpi:
        setting_names.append("resolution")
    summary = f"Set the {' and '.join(setting_names)} of {_range_title(document, last)}"
    with editing(document.collection, summary) as editor:
        for page in _documents_in_range(document, last):
            preparation = adjusted(page.prepared, **changes)
            if zones is not None:
                preparation = replace(preparation, zones=tuple(zones))
            editor.change(page, preparation=preparation.as_json(), given_dpi=dpi or page.given_dpi)


def split(
    document: Document, at: float, last: Document | None = None, right_first: bool = False
) -> None:
    """Split each opening from this document to the `last` into two, `at` a share of its width.

    The opening's document becomes the half that is read first. A document that is a part of a
    page already is passed over.
    """
    if document.part:
        raise InputError(f"{document.title} is a part of a page already.")
    boxes = {"left": (0, 0, at, 1), "right": (at, 0, 1, 1)}
    first, second = ("right", "left") if right_first else ("left", "right")
    with editing(document.collection, f"Split {_range_title(document, last)}") as editor:
        for opening in _documents_in_range(document, last):
            if not opening.size or opening.part:
                continue
            first_half = _framed(opening, boxes[first]).as_json()
            second_half = _framed(opening, boxes[second]).as_json()
            editor.create_unit(opening, writer=opening.writer, part=second, preparation=second_half)
            editor.change(opening, part=first, preparation=first_half)


def add_region(
    document: Document,
    use: str,
    corners: list[list[float]],
    last: Document | None = None,
    **unit: str,
) -> None:
    """Draw one region on each page from this document to the `last`, as `draw_region` does."""
    if np.ptp(corners, axis=0).min() < MIN_REGION_SIDE:
        raise InputError("That region has no area. Draw a larger one.")
    summary = f"{REGION_SUMMARIES[use]} {_range_title(document, last)}"
    with editing(document.collection, summary) as editor:
        for page in _documents_in_range(document, last):
            # A region that was drawn on a left half does not fit a right half.
            if page.size and page.part == document.part:
                draw_region(editor, page, use, corners, **unit)


def draw_region(
    editor: Editor, document: Document, use: str, corners: Any, part: str = "", writer: str = ""
) -> None:
    """Draw a region, whose (N, 2) corners are shares of the turned page, unless it is there.

    `use` is "include", "exclude" or "unit". A unit is excluded from this document, and becomes a
    new one with the name `part` and the `writer`.
    """
    preparation = document.prepared
    polygon = preparation.unturned(corners, document.size)
    field = "include" if use == "include" else "exclude"
    regions = getattr(preparation, field)
    is_drawn = polygon in regions
    if is_drawn and (use != "unit" or _has_unit(document, polygon)):
        return
    if len(preparation.include + preparation.exclude) >= MAX_REGIONS:
        raise InputError(f"A page holds {MAX_REGIONS} regions at most.")
    if use == "unit":
        editor.create_unit(
            document,
            part=_unused_part_name(document, clean_text(part)),
            writer=clean_text(writer),
            preparation=Preparation(preparation.turn, preparation.threshold, polygon).as_json(),
        )
    if not is_drawn:
        _set_regions(editor, document, field, (*regions, polygon))


def fingerprint(polygon: Polygon) -> str:
    """Compute a checksum that tells a region from the one that takes its number after it."""
    return f"{zlib.crc32(repr(polygon).encode()):08x}"


def remove_region(document: Document, use: str, number: int, was: str = "") -> None:
    """Remove one of the included or excluded regions, by its number from 0.

    `was` is the `fingerprint` of the region that the person saw under that number.
    """
    with editing(document.collection, f"Removed a region of {document.title}") as editor:
        document.refresh_from_db()
        regions = getattr(document.prepared, use)
        if not 0 <= number < len(regions) or was not in ("", fingerprint(regions[number])):
            raise InputError("That region has been removed already. Reload the page.")
        _set_regions(editor, document, use, regions[:number] + regions[number + 1 :])


def _set_regions(
    editor: Editor, document: Document, field: str, regions: tuple[Polygon, ...]
) -> None:
    changes: dict[str, Any] = {field: regions}
    editor.change(document, preparation=replace(document.prepared, **changes).as_json())


def _framed(document: Document, box: Box) -> Preparation:
    """Copy a document's preparation, with a box on the turned page as its frame."""
    preparation = document.prepared
    return replace(preparation, frame=preparation.unturned(rectangle(box), document.size))


def _has_unit(document: Document, polygon: Polygon) -> bool:
    return any(unit.prepared.frame == polygon for unit in document.units.all())


def _documents_in_range(first: Document, last: Document | None) -> list[Document]:
    """Read afresh the documents from one to the other in reading order, both included."""
    if not last:
        return list(Document.objects.filter(pk=first.pk))
    catalogue = catalogue_of(first.collection)
    if last.collection_id != first.collection_id:
        raise InputError(f"{last.title} is in another collection.")
    end_rows = [int(np.flatnonzero(catalogue.ids == end.pk)[0]) for end in (first, last)]
    return documents_at(catalogue, list(range(min(end_rows), max(end_rows) + 1)))


def _range_title(first: Document, last: Document | None) -> str:
    return f"{first.title} to {last.title}" if last and last != first else first.title


def _unused_part_name(document: Document, wanted: str) -> str:
    """Choose a name that no part of the page has: "gloss", "gloss 2", or by default "unit 1"."""
    same_page = document.collection.documents.filter(file=document.file, page=document.page)
    taken = set(same_page.values_list("part", flat=True))
    if wanted and wanted not in taken:
        return wanted
    stem = wanted[:MAX_STEM_LENGTH] or "unit"
    first_number = 2 if wanted else 1
    candidates = (f"{stem} {number}" for number in count(first_number))
    return next(name for name in candidates if name not in taken)
