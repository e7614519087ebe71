"""The lab with its lessons, and the page that compares two populations."""

from collections.abc import Mapping
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from corpus.catalogue.catalogue import catalogue_of
from corpus.classes.lab import DEFAULT_SHAPE
from corpus.documents.fetching import fetch_all_by_parameter
from corpus.labels.label import clean_column
from corpus.models import Collection, Document
from corpus.pictures.groups import plot_groups
from corpus.populations import contrast
from corpus.views.filters import MAX_CHOICES
from corpus.views.selection import DEFAULT_DESCRIPTOR
from rex.descriptors import DESCRIPTORS
from rex.errors import InputError
from rex.lab.bench import RANGES
from rex.lab.lessons import LESSONS
from rex.lab.shapes import SHAPES
from rex.site.accounts.access import reachable


def lab(request: HttpRequest, name: str = "") -> HttpResponse:
    """Show the lab. Its controls are set by the address, or else by the lesson of that name."""
    if name and name not in LESSONS:
        raise Http404
    lesson = LESSONS.get(name)
    document = next(iter(fetch_all_by_parameter(request, Document, "document")), None)
    controls = request.GET.dict() or (lesson.after if lesson else {})
    sliders = []
    for slider, (low, high) in RANGES.items():
        neutral_value = 1 if slider == "scale" else 0
        sliders.append((slider, low, high, controls.get(slider, neutral_value)))
    successors = dict(zip(LESSONS, list(LESSONS.items())[1:], strict=False))
    context = {
        "lesson": lesson,
        "before": lesson and lesson.before,
        "lessons": LESSONS,
        "next": successors.get(name),
        "document": document,
        "shapes": {shape: label for shape, (label, _) in SHAPES.items()},
        "given": {"shape": "" if document else DEFAULT_SHAPE} | controls,
        "sliders": sliders,
    }
    return render(request, "corpus/lab.html", context)


def compare(request: HttpRequest, pk: int) -> HttpResponse:
    """Compare a collection, or a group within it, with another population."""
    collection = get_object_or_404(Collection, pk=pk)
    parameters = request.GET.dict()
    all_labels = catalogue_of(collection).labels
    labels = {name: column for name, column in all_labels.items() if name != "writer"}
    column = labels.get(clean_column(parameters.get("label", "")))
    context: dict[str, Any] = {
        "collection": collection,
        "others": reachable(Collection.objects.exclude(pk=pk)).order_by("name"),
        "labels": labels,
        "values": column.texts[1 : MAX_CHOICES + 1] if column else [],  # The first is the blank.
    }
    try:
        groups = contrast.parse_groups(collection, parameters)
        context |= _contrast_context(contrast.contrast(*groups), parameters)
        context["plots"] = plot_groups(groups, context["by"])
    except InputError as error:
        context["problem"] = str(error)
    return render(request, "corpus/compare.html", context)


def _contrast_context(comparison: dict[str, Any], parameters: Mapping[str, str]) -> dict[str, Any]:
    """Add a row for each descriptor, and pick out the one that the parameter `by` names."""
    differences = comparison["descriptors"]
    plotted = parameters.get("by", "")
    if plotted not in differences:
        plotted = DEFAULT_DESCRIPTOR
    return comparison | {
        "by": plotted,
        "descriptor": DESCRIPTORS[plotted],
        "shown": differences[plotted],
        "rows": [(name, DESCRIPTORS[name], difference) for name, difference in differences.items()],
    }
