"""The pages around the three main ones: the start, the descriptors, and housekeeping."""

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

COVERS = 3  # documents shown for each collection
LISTED = 200  # lines of a report to a page
RECENT = 20  # imports


def home(request: HttpRequest) -> HttpResponse:
    shelves = [
        (own, own.documents.only("collection")[:COVERS])
        for own in reachable(collections.with_counts())
    ]
    context = {"shelves": shelves, "jobs": reachable(jobs.unfinished()), "formats": FORMAT_NAMES}
    return render(request, "corpus/home.html", context)


def descriptors(request: HttpRequest) -> HttpResponse:
    return render(request, "corpus/descriptors.html", {"descriptors": DESCRIPTORS})


def manage(request: HttpRequest, pk: int) -> HttpResponse:
    collection = get_object_or_404(collections.with_counts(), pk=pk)
    imports = collection.imports.select_related("job").order_by("-pk")[:RECENT]
    context = {"collection": collection, "imports": imports, "formats": FORMAT_NAMES}
    return render(request, "corpus/manage.html", context)


def import_report(request: HttpRequest, pk: int) -> HttpResponse:
    task = get_object_or_404(Import, pk=pk)
    skipped = Paginator(report.skipped(task), LISTED).get_page(request.GET.get("page"))
    context = {"collection": task.collection, "task": task, "page": skipped}
    return render(request, "corpus/import.html", context)
