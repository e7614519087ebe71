"""The page of similar hands. An upload is not stored, so the browser sends it for each view."""

from contextlib import nullcontext
from typing import Any

from django.http import HttpRequest, HttpResponse

from corpus.documents.measurements import profile_of, values_of
from corpus.models import Collection
from corpus.pictures import marked
from corpus.pictures.sheet import sheet_of
from corpus.search.similar import Match, Search, parse_subject, search_similar
from corpus.views.selection import render_selection, selection_context
from rex.boxes import Box
from rex.descriptors import DESCRIPTORS
from rex.errors import InputError, about
from rex.ink.decode import count_pages
from rex.site.accounts.access import reachable
from rex.site.api import on_disk
from rex.writers.hands import SEARCH_METHODS


def similar(request: HttpRequest, pk: int) -> HttpResponse:
    """Rank a collection by its likeness to a document or an upload, and explain a chosen match."""
    context = selection_context(request, pk)
    parameters = request.GET.dict()
    also_searched = request.GET.getlist("also")
    other_collections = reachable(Collection.objects.exclude(pk=pk)).order_by("name")
    context |= {
        "carries": False,
        "searches": SEARCH_METHODS,
        "others": [(other, str(other.pk) in also_searched) for other in other_collections],
    }
    file = request.FILES.get("file")
    with on_disk(file) if file else nullcontext() as path:
        upload = (str(file.name), path) if file and path else None
        # The context is filled step by step, so that the page shows what it can after a problem.
        try:
            if subject := parse_subject(parameters, upload):
                context["subject"] = subject
                context["frame"] = _frame_in_percent(subject.sheet.region)
                with about(subject.title, "."):
                    context["picture"] = marked.page_picture(subject.sheet)
                    context["sheets"] = count_pages(path) if path else 1
                result = search_similar(subject, context["collection"], parameters, also_searched)
                context["answer"] = result
                if result.chosen:
                    context |= _comparison_context(result.search, result.chosen)
        except InputError as error:
            context["problem"] = str(error)
    return render_selection(request, "corpus/similar.html", context)


def _frame_in_percent(box: Box) -> tuple[float, float, float, float]:
    """Return the left, top, width and height of a box, in per cent of the page."""
    left, top, right, bottom = (100 * edge for edge in box)
    return left, top, right - left, bottom - top


def _comparison_context(search: Search, match: Match) -> dict[str, Any]:
    """Set the subject of a search beside one match: values, profiles and shapes of strokes."""
    subject = search.subject
    match_sheet = sheet_of(match.document)
    if subject.document and not subject.boxed:
        subject_values = values_of(subject.document)
        subject_profile = profile_of(subject.document)
    else:
        subject_values = subject.description.values
        subject_profile = list(subject.description.profile)
    match_values = values_of(match.document)
    profiles = [subject_profile, profile_of(match.document)]
    context = {
        "compared": [
            (descriptor, [subject_values[name], match_values[name]])
            for name, descriptor in DESCRIPTORS.items()
        ],
        "profiles": profiles,
        "peak": max(max(profile, default=0) for profile in profiles),
        "their_picture": marked.page_picture(match_sheet),
        "stands_out": search.stands_out(match),
        "support": match.score - match.direct,  # what re-ranking added
    }
    if search.method == "profile":  # That method compares no shapes.
        return context
    explanation = search.explain(match)
    return context | marked.illustrate_explanation([subject.sheet, match_sheet], explanation)
