"""The paleographer's pages: preparing, changes of hand, the light table, a plate, drawing."""

from typing import Any

import numpy as np
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from corpus.catalogue.catalogue import catalogue_of
from corpus.catalogue.query import Query, documents_at
from corpus.documents.fetching import all_named_in
from corpus.editing.pages import fingerprint
from corpus.hands import stints
from corpus.letters import plates
from corpus.models import Collection, Document
from corpus.pictures.course import drawn_course
from corpus.pictures.pyramid import TILE
from corpus.pictures.svg import spelt
from corpus.views.browse import chosen
from rex.boxes import parse_box
from rex.descriptors import DESCRIPTORS
from rex.errors import InputError
from rex.site.background import jobs

FOLLOWING = 2000  # pages that a change can be carried on to, from a menu
ON_TABLE = 6
OFFERED = 12
PLOTTED = ("slant", "roundness", "density")


def prepare(request: HttpRequest, pk: int) -> HttpResponse:
    document = get_object_or_404(Document.objects.select_related("collection"), pk=pk)
    collection, own = document.collection, document.prepared
    catalogue = catalogue_of(collection)
    row = int(np.flatnonzero(catalogue.ids == pk)[0])

    def drawn(polygon: Any) -> str:
        return spelt(100 * own.turned(polygon, document.size or (1, 1)))

    context = {
        "document": document,
        "collection": collection,
        "preparation": own,
        "regions": [
            (use, at, drawn(one), fingerprint(one))
            for use in ("include", "exclude")
            for at, one in enumerate(getattr(own, use))
        ],
        "lines": [drawn(one) for one in own.measured_lines],
        "zones": [
            (zone, zone in own.zones) for zone in dict.fromkeys(zone for zone, _ in own.lines)
        ],
        "following": [
            (catalogue.ids[at], catalogue.title_at(at))
            for at in range(row + 1, min(row + FOLLOWING, len(catalogue)))
        ],
        "edit": collection.latest_edit,
        "jobs": jobs.unfinished().filter(subject=collection.pk, kind="remeasure"),
    }
    return render(request, "corpus/prepare.html", context)


def changes(request: HttpRequest, pk: int) -> HttpResponse:
    context = chosen(request, pk)
    context["carries"] = False
    try:
        if not context["problem"]:
            context |= _course(
                stints.along_pages(context["collection"], context["query"]), request, "Pages"
            )
    except InputError as error:
        context["problem"] = str(error)
    context["edit"] = context["collection"].latest_edit
    return render(request, "corpus/changes.html", context)


def lines(request: HttpRequest, pk: int) -> HttpResponse:
    document = get_object_or_404(Document.objects.select_related("collection"), pk=pk)
    context: dict[str, Any] = {"document": document, "collection": document.collection}
    try:
        context |= _course(stints.along_lines(document), request, "Lines")
    except InputError as error:
        context["problem"] = str(error)
    context["edit"] = document.collection.latest_edit
    return render(request, "corpus/lines.html", context)


def table(request: HttpRequest, pk: int) -> HttpResponse:
    collection = get_object_or_404(Collection, pk=pk)
    laid = [own for own in all_named_in(request, Document, "document") if own.size][:ON_TABLE]
    catalogue, ids = catalogue_of(collection), [own.pk for own in laid]
    rows = Query(text=request.GET.get("q", "")).rows(catalogue)
    context = {
        "collection": collection,
        "laid": [(own, [one for one in ids if one != own.pk], _pane(own)) for own in laid],
        "offered": [
            (own, [*ids, own.pk])
            for own in documents_at(catalogue, rows[: OFFERED + ON_TABLE].tolist())
            if own.pk not in ids and len(ids) < ON_TABLE
        ][:OFFERED],
    }
    return render(request, "corpus/table.html", context)


def plate(request: HttpRequest, pk: int) -> HttpResponse:
    document = get_object_or_404(Document.objects.select_related("collection"), pk=pk)
    context: dict[str, Any] = {"document": document, "collection": document.collection}
    try:
        if request.GET.get("box"):
            box, others = parse_box(request.GET["box"]), all_named_in(request, Document, "document")
            context["edges"] = [round(100 * own, 2) for own in box]
            context["hands"] = plates.hands_with(
                document, box, [own for own in others if own != document]
            )
    except InputError as error:
        context["problem"] = str(error)
    return render(request, "corpus/plate.html", context)


def draw(request: HttpRequest, pk: int) -> HttpResponse:
    return render(request, "corpus/draw.html", {"collection": get_object_or_404(Collection, pk=pk)})


def _pane(document: Document) -> dict[str, Any]:
    """`dpi` is of the pixels that are shown, and `reduction` makes it the file's."""
    width, height = document.prepared.turned_size(document.size)
    reduction = document.reduction
    return {
        "id": document.pk,
        "sheet": {"width": width, "height": height, "tileSize": TILE},
        "dpi": document.dpi and document.dpi / reduction,
        "reduction": reduction,
        "size": (document.values.get("size_px") or [None])[0],
        "centre": np.reshape(document.sample or (0, 0, 1, 1), (2, 2)).mean(axis=0).tolist(),
    }


def _course(course: stints.Course, request: HttpRequest, unit: str) -> dict[str, Any]:
    return {
        "stints": stints.proposals(course),
        "proposed": sum(not course.is_accepted(change) for change in course.changes),
        "dismissed": [course.steps[change.at] for change in course.dismissed],
        "plots": drawn_course(course, unit, request.GET.getlist("plot") or PLOTTED),
        "plottable": [(own, DESCRIPTORS[own]) for own in course.values],
    }
