"""The paleographer's pages: preparing, changes of hand, the light table, a plate, and drawing."""

from typing import Any

import numpy as np
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from corpus.catalogue.catalogue import catalogue_of
from corpus.catalogue.query import Query, documents_at
from corpus.documents.fetching import fetch_all_by_parameter
from corpus.editing.pages import fingerprint
from corpus.hands import stints
from corpus.letters import plates
from corpus.models import Collection, Document
from corpus.pictures.course import plot_course
from corpus.pictures.pyramid import viewer_geometry
from corpus.pictures.svg import format_svg_points
from corpus.views.selection import selection_context
from rex.boxes import parse_box
from rex.descriptors import DESCRIPTORS
from rex.errors import InputError
from rex.site.background import jobs

MAX_RANGE_PAGES = 2000  # that one change can be applied to, by choosing the last from a menu
MAX_ON_TABLE = 6  # documents
MAX_OFFERED = 12  # documents that are offered for adding to the table
DEFAULT_PLOTS = ("slant", "roundness", "density")


def prepare(request: HttpRequest, pk: int) -> HttpResponse:
    """Show the page on which a document is turned, split, and given its regions."""
    document = _get_document(pk)
    collection = document.collection
    preparation = document.prepared

    def svg_points(polygon: Any) -> str:
        """Write the corners in per cent of the page, as it is turned."""
        return format_svg_points(100 * preparation.turned(polygon, document.size or (1, 1)))

    regions = []
    for use, polygons in (("include", preparation.include), ("exclude", preparation.exclude)):
        for number, polygon in enumerate(polygons):
            regions.append((use, number, svg_points(polygon), fingerprint(polygon)))
    zones = dict.fromkeys(zone for zone, _ in preparation.lines)
    context = {
        "document": document,
        "collection": collection,
        "preparation": preparation,
        "regions": regions,
        "lines": [svg_points(line) for line in preparation.measured_lines],
        "zones": [(zone, zone in preparation.zones) for zone in zones],
        "following": _following_pages(document),
        "edit": collection.latest_edit,
        "jobs": jobs.unfinished().filter(subject=collection.pk, kind="remeasure"),
    }
    return render(request, "corpus/prepare.html", context)


def changes(request: HttpRequest, pk: int) -> HttpResponse:
    """Show where the hand changes along the filtered pages of a collection."""
    context = selection_context(request, pk)
    context["carries"] = False
    collection = context["collection"]
    if not context["problem"]:
        try:
            course = stints.along_pages(collection, context["query"])
            context |= _course_context(course, request, "Pages")
        except InputError as error:
            context["problem"] = str(error)
    context["edit"] = collection.latest_edit
    return render(request, "corpus/changes.html", context)


def lines(request: HttpRequest, pk: int) -> HttpResponse:
    """Show where the hand changes along the lines of one document."""
    document = _get_document(pk)
    context: dict[str, Any] = {"document": document, "collection": document.collection}
    try:
        context |= _course_context(stints.along_lines(document), request, "Lines")
    except InputError as error:
        context["problem"] = str(error)
    context["edit"] = document.collection.latest_edit
    return render(request, "corpus/lines.html", context)


def table(request: HttpRequest, pk: int) -> HttpResponse:
    """Lay documents side by side on the light table, and offer others that match the search `q`.

    Each document comes with the ids that would be on the table if it were removed, or added.
    """
    collection = get_object_or_404(Collection, pk=pk)
    requested = fetch_all_by_parameter(request, Document, "document")
    on_table = [document for document in requested if document.size][:MAX_ON_TABLE]
    ids = [document.pk for document in on_table]
    laid = []
    for document in on_table:
        remaining_ids = [other_id for other_id in ids if other_id != document.pk]
        laid.append((document, remaining_ids, _pane(document)))

    catalogue = catalogue_of(collection)
    rows = Query(text=request.GET.get("q", "")).rows(catalogue)
    candidates = documents_at(catalogue, rows[: MAX_OFFERED + MAX_ON_TABLE].tolist())
    offered = []
    if len(on_table) < MAX_ON_TABLE:
        offered = [
            (document, [*ids, document.pk]) for document in candidates if document.pk not in ids
        ]
    context = {"collection": collection, "laid": laid, "offered": offered[:MAX_OFFERED]}
    return render(request, "corpus/table.html", context)


def plate(request: HttpRequest, pk: int) -> HttpResponse:
    """Show the forms that are like the one in the `box`, here and in other documents."""
    document = _get_document(pk)
    context: dict[str, Any] = {"document": document, "collection": document.collection}
    if request.GET.get("box"):
        try:
            box = parse_box(request.GET["box"])
            requested = fetch_all_by_parameter(request, Document, "document")
            others = [other for other in requested if other != document]
            context["edges"] = [round(100 * edge, 2) for edge in box]  # per cent
            context["hands"] = plates.hands_with(document, box, others)
        except InputError as error:
            context["problem"] = str(error)
    return render(request, "corpus/plate.html", context)


def draw(request: HttpRequest, pk: int) -> HttpResponse:
    """Show the page on which a collection is searched by drawing."""
    collection = get_object_or_404(Collection, pk=pk)
    return render(request, "corpus/draw.html", {"collection": collection})


def _get_document(pk: int) -> Document:
    return get_object_or_404(Document.objects.select_related("collection"), pk=pk)


def _following_pages(document: Document) -> list[tuple[int, str]]:
    """Return the id and the title of the documents after this one in its collection."""
    catalogue = catalogue_of(document.collection)
    first_row = int(np.flatnonzero(catalogue.ids == document.pk)[0])
    end = min(first_row + MAX_RANGE_PAGES, len(catalogue))
    return [(catalogue.ids[row], catalogue.title_at(row)) for row in range(first_row + 1, end)]


def _pane(document: Document) -> dict[str, Any]:
    """Return what the light table's script needs to show one document to scale.

    `dpi` is that of the pixels that are shown. Times `reduction`, it is the file's.
    """
    reduction = document.reduction
    stored_size = document.values.get("size_px")
    sample_corners = np.reshape(document.sample or (0, 0, 1, 1), (2, 2))
    return {
        "id": document.pk,
        "sheet": viewer_geometry(document.prepared.turned_size(document.size)),
        "dpi": document.dpi and document.dpi / reduction,
        "reduction": reduction,
        "size": stored_size[0] if stored_size else None,
        "centre": sample_corners.mean(axis=0).tolist(),
    }


def _course_context(course: stints.Course, request: HttpRequest, unit: str) -> dict[str, Any]:
    return {
        "stints": stints.proposals(course),
        "proposed": sum(not course.is_accepted(change) for change in course.changes),
        "dismissed": [course.steps[change.at] for change in course.dismissed],
        "plots": plot_course(course, unit, request.GET.getlist("plot") or DEFAULT_PLOTS),
        "plottable": [(name, DESCRIPTORS[name]) for name in course.values],
    }
