"""The small pages: the start, the list of descriptors, a collection's upkeep, and an import."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from corpus import collections
from corpus.importing import report
from corpus.models import Import
from rex.descriptors import DESCRIPTORS
from rex.ink.decode import FORMAT_NAMES
from rex.site.accounts.access import reachable
from rex.site.background import jobs

MAX_COVERS = 3  # documents that are shown for each collection
MAX_RECENT_IMPORTS = 20
SKIPPED_PER_PAGE = 200  # files in the report of an import


def home(request: HttpRequest) -> HttpResponse:
    """List the collections, each with a few of its documents, and the jobs under way."""
    shelves = [
        (collection, collection.documents.only("collection")[:MAX_COVERS])
        for collection in reachable(collections.with_counts())
    ]
    context = {"shelves": shelves, "jobs": reachable(jobs.unfinished()), "formats": FORMAT_NAMES}
    return render(request, "corpus/home.html", context)


def descriptors(request: HttpRequest) -> HttpResponse:
    """Explain every descriptor."""
    return render(request, "corpus/descriptors.html", {"descriptors": DESCRIPTORS})


def manage(request: HttpRequest, pk: int) -> HttpResponse:
    """Show the forms that change a collection, and its latest imports."""
    collection = get_object_or_404(collections.with_counts(), pk=pk)
    imports = collection.imports.select_related("job").order_by("-pk")[:MAX_RECENT_IMPORTS]
    context = {"collection": collection, "imports": imports, "formats": FORMAT_NAMES}
    return render(request, "corpus/manage.html", context)


def import_report(request: HttpRequest, pk: int) -> HttpResponse:
    """Show how an import went, and why it skipped any files."""
    task = get_object_or_404(Import, pk=pk)
    page = Paginator(report.skipped(task), SKIPPED_PER_PAGE).get_page(request.GET.get("page"))
    context = {"collection": task.collection, "task": task, "page": page}
    return render(request, "corpus/import.html", context)
