"""Browse and Population: two views of the same chosen documents."""

from typing import Any
from urllib.parse import urlencode

from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from corpus.catalogue.catalogue import catalogue_of
from corpus.catalogue.query import Query, documents_at
from corpus.documents.fetching import all_named_in
from corpus.documents.measurements import values_of
from corpus.models import Collection, Document, Import
from corpus.search.query_parser import MAX_QUESTION_LENGTH, understand
from corpus.views.filters import chips, label_filters, sliders
from rex.descriptors import DESCRIPTORS, declarations
from rex.errors import InputError
from rex.site.accounts.access import reachable
from rex.site.background import jobs

CARDS = 36  # to a page: whole rows of two, three or four
FIRST_DESCRIPTOR = "slant"


def browse(request: HttpRequest, pk: int) -> HttpResponse:
    if "ask" in request.GET:
        return asked(request, get_object_or_404(Collection, pk=pk))
    context = chosen(request, pk)
    by = context["query"].by
    page = Paginator(context["rows"], CARDS).get_page(request.GET.get("page"))
    documents = documents_at(context["catalogue"], list(page))
    guesses = context["catalogue"].guesses
    cards = [(own, values_of(own)[by], guesses.get(own.pk)) for own in documents]
    context |= {"page": page, "cards": cards, "descriptor": DESCRIPTORS[by]}
    return render(request, "corpus/browse.html", context, status=400 if context["problem"] else 200)


def population(request: HttpRequest, pk: int) -> HttpResponse:
    context = chosen(request, pk) | {"declarations": declarations()}
    return render(
        request, "corpus/population.html", context, status=400 if context["problem"] else 200
    )


def asked(request: HttpRequest, collection: Collection) -> HttpResponse:
    """Words become the address of ordinary filters, which can then be edited."""
    document = next(iter(all_named_in(request, Document, "document")), None)
    found = understand(request.GET["ask"], catalogue_of(collection), document)
    view = reverse("similar" if "document" in found.parameters else "browse", args=[collection.pk])
    told = {"asked": request.GET["ask"][:MAX_QUESTION_LENGTH], "unknown": " ".join(found.unknown)}
    return redirect(
        f"{view}?{urlencode(found.parameters | {key: own for key, own in told.items() if own})}"
    )


def chosen(request: HttpRequest, pk: int) -> dict[str, Any]:
    # Jobs first: if none is running, the catalogue below is not about to change.
    latest = Import.objects.filter(collection=pk).select_related("job").order_by("-pk").first()
    running = list(
        reachable(
            jobs.unfinished().filter(
                Q(subject=pk, kind__in=("import", "remeasure")) | Q(kind="remeasure", subject=None)
            )
        )
    )
    collection = get_object_or_404(Collection, pk=pk)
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
        "chips": chips(query),
        "jobs": running,
        "latest": latest,
    }
