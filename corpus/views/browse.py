"""Browse and Population: two views of the same chosen documents."""

from typing import Any

from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from corpus.api.descriptors import declarations
from corpus.catalogue import catalogue_of
from corpus.measurements import values_of
from corpus.models import Collection
from corpus.query import Query, documents_at
from corpus.views.filters import label_filters, sliders
from rex.descriptors import DESCRIPTORS
from rex.errors import InputError
from rex.site import jobs

CARDS = 36  # to a page: whole rows of two, three or four
FIRST_DESCRIPTOR = "slant"


def browse(request: HttpRequest, pk: int) -> HttpResponse:
    context = chosen(request, pk)
    by = context["query"].by
    page = Paginator(context["rows"], CARDS).get_page(request.GET.get("page"))
    documents = documents_at(context["catalogue"], list(page))
    guesses = context["catalogue"].guesses
    cards = [(own, values_of(own)[by], guesses.get(own.pk)) for own in documents]
    context |= {"page": page, "cards": cards, "descriptor": DESCRIPTORS[by]}
    return render(request, "browse.html", context, status=400 if context["problem"] else 200)


def population(request: HttpRequest, pk: int) -> HttpResponse:
    context = chosen(request, pk) | {"declarations": declarations()}
    return render(request, "population.html", context, status=400 if context["problem"] else 200)


def chosen(request: HttpRequest, pk: int) -> dict[str, Any]:
    collection = get_object_or_404(Collection, pk=pk)
    # Jobs first: if none is running, the catalogue below is not about to change.
    latest = collection.imports.select_related("job").order_by("-pk").first()
    running = list(jobs.unfinished().filter(Q(subject=pk, kind="import") | Q(kind="remeasure")))
    collection.refresh_from_db()
    catalogue, problem = catalogue_of(collection), ""
    try:
        query = Query.parse(request.GET.dict(), FIRST_DESCRIPTOR)
        rows = query.rows(catalogue)
    except InputError as error:
        query, rows, problem = Query(FIRST_DESCRIPTOR), catalogue.ids[:0], str(error)
    return {
        "collection": collection,
        "catalogue": catalogue,
        "query": query,
        "rows": rows,
        "problem": problem,
        "carries": True,  # the filters, to the other of these two pages
        "descriptors": DESCRIPTORS,
        "sliders": sliders(catalogue, query),
        "label_filters": label_filters(catalogue, query),
        "jobs": running,
        "latest": latest,
    }
