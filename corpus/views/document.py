"""The page of one document."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from corpus.catalogue.catalogue import catalogue_of
from corpus.catalogue.percentiles import standings
from corpus.documents.measurements import profile_of
from corpus.iiif.library import is_address
from corpus.models import Document
from corpus.pictures.sheet import KIND_LEGEND
from rex.descriptors import DESCRIPTORS


def document(request: HttpRequest, pk: int) -> HttpResponse:
    """Show a document in the viewer, with its labels and its percentiles in the collection."""
    document = get_object_or_404(Document.objects.select_related("collection"), pk=pk)
    catalogue = catalogue_of(document.collection)
    metadata_names = list(catalogue.labels)[1:]  # The first label is the writer.
    link = document.metadata.get("link", "")
    context = {
        "document": document,
        "collection": document.collection,
        "guess": catalogue.guesses.get(pk),
        "others": len(catalogue) - 1,
        "standings": [
            (name, DESCRIPTORS[name], standing) for name, standing in standings(document).items()
        ],
        "labels": {name: document.metadata.get(name, "") for name in metadata_names},
        "link": link if is_address(link) else "",
        "kinds": KIND_LEGEND.values(),
        "viewer": {"id": pk, "skew": document.skew or 0, "profile": profile_of(document)},
    }
    return render(request, "corpus/document.html", context)
