"""What the pages with a filter form share: the documents that their address selects."""

from typing import Any

from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from corpus.catalogue.catalogue import catalogue_of
from corpus.catalogue.query import Query
from corpus.models import Collection, Import
from corpus.views.filters import chips, label_filters, sliders
from rex.descriptors import DESCRIPTORS
from rex.errors import InputError
from rex.site.accounts.access import reachable
from rex.site.background import jobs

DEFAULT_DESCRIPTOR = "slant"


def selection_context(request: HttpRequest, pk: int) -> dict[str, Any]:
    """Apply the request's filters to a collection, and fill in the filter form.

    `rows` are the selected rows of the `catalogue`. If the filters are wrong there are none, and
    `problem` says why.
    """
    # The jobs are read first: if none is running, the catalogue below is not about to change.
    imports = Import.objects.filter(collection=pk).select_related("job")
    latest_import = imports.order_by("-pk").first()
    on_this_collection = Q(subject=pk, kind__in=("import", "remeasure"))
    on_all_collections = Q(kind="remeasure", subject=None)
    unfinished = jobs.unfinished().filter(on_this_collection | on_all_collections)
    running_jobs = list(reachable(unfinished))

    collection = get_object_or_404(Collection, pk=pk)
    catalogue = catalogue_of(collection)
    problem = ""
    try:
        query = Query.parse(request.GET.dict(), DEFAULT_DESCRIPTOR)
        rows = query.rows(catalogue)
    except InputError as error:
        query = Query(DEFAULT_DESCRIPTOR)
        rows = catalogue.ids[:0]
        problem = str(error)
    return {
        "collection": collection,
        "catalogue": catalogue,
        "query": query,
        "rows": rows,
        "problem": problem,
        "carries": True,  # The links between Browse and Population carry the filters along.
        "descriptors": DESCRIPTORS,
        "sliders": sliders(catalogue, query),
        "label_filters": label_filters(catalogue, query),
        "chips": chips(query),
        "jobs": running_jobs,
        "latest": latest_import,
    }


def render_selection(request: HttpRequest, template: str, context: dict[str, Any]) -> HttpResponse:
    """Render a page from its `selection_context`, with the status 400 if there is a problem."""
    status = 400 if context["problem"] else 200
    return render(request, template, context, status=status)
