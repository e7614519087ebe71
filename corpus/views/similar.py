"""The page of similar hands. With an upload, the browser sends the file again for each view."""

from contextlib import nullcontext
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from corpus.documents.measurements import profile_of, values_of
from corpus.models import Collection
from corpus.pictures import marked
from corpus.pictures.sheet import sheet_of
from corpus.search.similar import Match, Search, answer, subject_in
from corpus.views.browse import chosen
from rex.descriptors import DESCRIPTORS
from rex.errors import InputError, about
from rex.ink.decode import count_pages
from rex.site.accounts.access import reachable
from rex.site.api import on_disk
from rex.writers.hands import SEARCH_METHODS


def similar(request: HttpRequest, pk: int) -> HttpResponse:
    context, given = chosen(request, pk), request.GET.dict()
    also, file = request.GET.getlist("also"), request.FILES.get("file")
    others = reachable(Collection.objects.exclude(pk=pk)).order_by("name")
    context |= {
        "carries": False,
        "searches": SEARCH_METHODS,
        "others": [(own, str(own.pk) in also) for own in others],
    }
    with on_disk(file) if file else nullcontext() as path:
        try:
            if subject := subject_in(given, (str(file.name), path) if file and path else None):
                left, top, right, foot = (100 * edge for edge in subject.sheet.region)
                context |= {"subject": subject, "frame": (left, top, right - left, foot - top)}
                with about(subject.title, "."):
                    context["picture"] = marked.whole(subject.sheet)
                    context["sheets"] = count_pages(path) if path else 1
                context["answer"] = found = answer(subject, context["collection"], given, also)
                if found.chosen:
                    context |= _comparison(found.search, found.chosen)
        except InputError as error:
            context["problem"] = str(error)
    return render(
        request, "corpus/similar.html", context, status=400 if context["problem"] else 200
    )


def _comparison(search: Search, match: Match) -> dict[str, Any]:
    subject, sheets = search.subject, [search.subject.sheet, sheet_of(match.document)]
    if subject.document and not subject.boxed:
        values, profile = values_of(subject.document), profile_of(subject.document)
    else:
        values, profile = subject.description.values, list(subject.description.profile)
    theirs, profiles = values_of(match.document), [profile, profile_of(match.document)]
    context = {
        "compared": [(own, [values[name], theirs[name]]) for name, own in DESCRIPTORS.items()],
        "profiles": profiles,
        "peak": max(max(own, default=0) for own in profiles),
        "their_picture": marked.whole(sheets[1]),
        "stands_out": search.stands_out(match),
        "support": match.score - match.direct,
    }
    if search.method == "profile":
        return context
    return context | marked.shown(sheets, search.explain(match))
