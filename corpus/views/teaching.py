"""The lab with its lessons, and two populations compared."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from corpus.catalogue.catalogue import catalogue_of
from corpus.classes.lab import FIRST_SHAPE
from corpus.documents.fetching import all_named_in
from corpus.labels.label import clean_column
from corpus.models import Collection, Document
from corpus.pictures.groups import drawn_groups
from corpus.populations import contrast
from corpus.views.filters import MAX_CHOICES
from rex.descriptors import DESCRIPTORS
from rex.errors import InputError
from rex.lab.bench import RANGES
from rex.lab.lessons import LESSONS
from rex.lab.shapes import SHAPES
from rex.site.accounts.access import reachable


def lab(request: HttpRequest, name: str = "") -> HttpResponse:
    if name and name not in LESSONS:
        raise Http404
    lesson, document = (
        LESSONS.get(name),
        next(iter(all_named_in(request, Document, "document")), None),
    )
    given = request.GET.dict() or (lesson.after if lesson else {})
    context = {
        "lesson": lesson,
        "before": lesson and lesson.before,
        "lessons": LESSONS,
        "next": dict(zip(LESSONS, list(LESSONS.items())[1:], strict=False)).get(name),
        "document": document,
        "shapes": {key: label for key, (label, _) in SHAPES.items()},
        "given": {"shape": "" if document else FIRST_SHAPE} | given,
        "sliders": [
            (key, *ends, given.get(key, int(key == "scale"))) for key, ends in RANGES.items()
        ],
    }
    return render(request, "corpus/lab.html", context)


def compare(request: HttpRequest, pk: int) -> HttpResponse:
    collection, given = get_object_or_404(Collection, pk=pk), request.GET.dict()
    labels = {
        name: own for name, own in catalogue_of(collection).labels.items() if name != "writer"
    }
    column = labels.get(clean_column(given.get("label", "")))
    context: dict[str, Any] = {
        "collection": collection,
        "others": reachable(Collection.objects.exclude(pk=pk)).order_by("name"),
        "labels": labels,
        "values": column.texts[1 : MAX_CHOICES + 1] if column else [],
    }
    try:
        groups = contrast.groups_in(collection, given)
        found = contrast.contrast(*groups)
        name = given.get("by", "") if given.get("by") in found["descriptors"] else "slant"
        context |= found | {
            "by": name,
            "descriptor": DESCRIPTORS[name],
            "shown": found["descriptors"][name],
        }
        context["rows"] = [
            (key, DESCRIPTORS[key], own) for key, own in found["descriptors"].items()
        ]
        context["plots"] = drawn_groups(groups, name)
    except InputError as error:
        context["problem"] = str(error)
    return render(request, "corpus/compare.html", context)
