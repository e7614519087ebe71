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
from rex.errors import InputError
from rex.limits import check_dpi
from rex.preparation import Polygon, Preparation, rectangle

MAX_REGIONS = 100  # on a page
MIN_SIDE = 0.003  # of a page


def adjusted(
    preparation: Preparation, turn: float | None = None, threshold: float | None = None
) -> Preparation:
    if threshold is not None and not -1 <= threshold <= 1:
        raise InputError("The threshold must be from −1 to 1.")
    changes: dict[str, Any] = {"turn": None if turn is None else turn % 360, "threshold": threshold}
    return replace(preparation, **{key: own for key, own in changes.items() if own is not None})


def adjust(
    document: Document,
    last: Document | None = None,
    zones: list[str] | None = None,
    dpi: float | None = None,
    **changes: float,
) -> None:
    """Only what is given changes, from this document to the `last`."""
    check_dpi(dpi)
    names = [*changes, *["zones"] * (zones is not None), *["resolution"] * bool(dpi)]
    with editing(
        document.collection, f"Set the {' and '.join(names)} of {_span(document, last)}"
    ) as editor:
        for own in _range(document, last):
            new = adjusted(own.prepared, **changes)
            new = new if zones is None else replace(new, zones=tuple(zones))
            editor.change(own, preparation=new.as_json(), given_dpi=dpi or own.given_dpi)


def split(
    document: Document, at: float, last: Document | None = None, right_first: bool = False
) -> None:
    """Each opening becomes two documents. One that is a part already is passed over."""
    if document.part:
        raise InputError(f"{document.title} is a part of a page already.")
    halves = [("left", (0, 0, at, 1)), ("right", (at, 0, 1, 1))][:: -1 if right_first else 1]
    with editing(document.collection, f"Split {_span(document, last)}") as editor:
        for own in _range(document, last):
            if own.size and not own.part:
                old = own.prepared
                first, second = (
                    {
                        "part": name,
                        "preparation": replace(
                            old, frame=old.unturned(rectangle(box), own.size)
                        ).as_json(),
                    }
                    for name, box in halves
                )
                editor.make(own, writer=own.writer, **second)
                editor.change(own, **first)


def add_region(
    document: Document,
    use: str,
    corners: list[list[float]],
    last: Document | None = None,
    **unit: str,
) -> None:
    """`use` is include, exclude or unit. A unit has a `part` for its name, and a `writer`."""
    if np.ptp(corners, axis=0).min() < MIN_SIDE:
        raise InputError("That region has no area. Draw a larger one.")
    what = {
        "include": "Included a region of",
        "exclude": "Excluded a region of",
        "unit": "Made a unit on",
    }[use]
    with editing(document.collection, f"{what} {_span(document, last)}") as editor:
        for own in _range(document, last):
            if own.size and own.part == document.part:  # A left half's box is not a right one's.
                draw(editor, own, use, corners, **unit)


def draw(
    editor: Editor, document: Document, use: str, corners: Any, part: str = "", writer: str = ""
) -> None:
    old = document.prepared
    polygon, field = (
        old.unturned(corners, document.size),
        "include" if use == "include" else "exclude",
    )
    is_drawn = polygon in getattr(old, field)
    if is_drawn and (use != "unit" or _has_unit(document, polygon)):
        return
    if len(old.include + old.exclude) >= MAX_REGIONS:
        raise InputError(f"A page holds {MAX_REGIONS} regions at most.")
    if use == "unit":
        own = Preparation(old.turn, old.threshold, polygon)
        editor.make(
            document,
            part=_free(document, clean_text(part)),
            writer=clean_text(writer),
            preparation=own.as_json(),
        )
    if not is_drawn:
        regions: dict[str, Any] = {field: (*getattr(old, field), polygon)}
        editor.change(document, preparation=replace(old, **regions).as_json())


def fingerprint(polygon: Polygon) -> str:
    """Tells a region from the one that takes its number when it is removed."""
    return f"{zlib.crc32(repr(polygon).encode()):08x}"


def remove_region(document: Document, use: str, number: int, was: str = "") -> None:
    """`was` is the `fingerprint` of the region that the person saw under that number."""
    with editing(document.collection, f"Removed a region of {document.title}") as editor:
        document.refresh_from_db()
        regions = getattr(document.prepared, use)
        if not 0 <= number < len(regions) or was not in ("", fingerprint(regions[number])):
            raise InputError("That region has been removed already. Reload the page.")
        left = replace(document.prepared, **{use: regions[:number] + regions[number + 1 :]})
        editor.change(document, preparation=left.as_json())


def _has_unit(document: Document, polygon: Polygon) -> bool:
    return any(unit.prepared.frame == polygon for unit in document.units.all())


def _range(first: Document, last: Document | None) -> list[Document]:
    if not last:
        return list(Document.objects.filter(pk=first.pk))
    catalogue = catalogue_of(first.collection)
    if last.collection_id != first.collection_id:
        raise InputError(f"{last.title} is in another collection.")
    low, high = sorted(int(np.flatnonzero(catalogue.ids == own.pk)[0]) for own in (first, last))
    return documents_at(catalogue, list(range(low, high + 1)))


def _span(first: Document, last: Document | None) -> str:
    return first.title + (f" to {last.title}" if last and last != first else "")


def _free(document: Document, name: str) -> str:
    same = document.collection.documents.filter(file=document.file, page=document.page)
    taken = set(same.values_list("part", flat=True))
    names = (f"{name[:190] or 'unit'} {number}" for number in count(1 + bool(name)))
    return name if name and name not in taken else next(own for own in names if own not in taken)
