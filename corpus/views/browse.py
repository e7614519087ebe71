"""The Browse and Population pages, which are two views of the same filtered documents."""

from urllib.parse import urlencode

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse

from corpus.catalogue.catalogue import catalogue_of
from corpus.catalogue.query import documents_at
from corpus.documents.fetching import fetch_all_by_parameter
from corpus.documents.measurements import values_of
from corpus.models import Collection, Document
from corpus.search.query_parser import MAX_QUESTION_LENGTH, parse_question
from corpus.views.selection import render_selection, selection_context
from rex.descriptors import DESCRIPTORS, declarations

CARDS_PER_PAGE = 36  # This fills whole rows of two, three or four.


def browse(request: HttpRequest, pk: int) -> HttpResponse:
    """Show the filtered documents as cards, ranked by one descriptor."""
    if "ask" in request.GET:
        return _redirect_question(request, get_object_or_404(Collection, pk=pk))
    context = selection_context(request, pk)
    catalogue = context["catalogue"]
    ranked_by = context["query"].by
    page = Paginator(context["rows"], CARDS_PER_PAGE).get_page(request.GET.get("page"))
    documents = documents_at(catalogue, list(page))
    guesses = catalogue.guesses
    cards = [
        (document, values_of(document)[ranked_by], guesses.get(document.pk))
        for document in documents
    ]
    context |= {"page": page, "cards": cards, "descriptor": DESCRIPTORS[ranked_by]}
    return render_selection(request, "corpus/browse.html", context)


def population(request: HttpRequest, pk: int) -> HttpResponse:
    """Show the Population page, whose plots fetch their numbers from the API."""
    context = selection_context(request, pk) | {"declarations": declarations()}
    return render_selection(request, "corpus/population.html", context)


def _redirect_question(request: HttpRequest, collection: Collection) -> HttpResponse:
    """Turn a question in words into the address of ordinary filters, which can then be edited."""
    question = request.GET["ask"]
    document = next(iter(fetch_all_by_parameter(request, Document, "document")), None)
    interpretation = parse_question(question, catalogue_of(collection), document)

    parameters = dict(interpretation.parameters)
    if question:
        parameters["asked"] = question[:MAX_QUESTION_LENGTH]
    if unknown_words := " ".join(interpretation.unknown):
        parameters["unknown"] = unknown_words
    view = "similar" if "document" in parameters else "browse"
    return redirect(f"{reverse(view, args=[collection.pk])}?{urlencode(parameters)}")
