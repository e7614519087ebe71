"""A document's pictures, and the data behind its viewer."""

import posixpath
from collections.abc import Callable
from functools import wraps
from typing import Any

import numpy as np
from django.http import FileResponse, Http404, HttpRequest, HttpResponse, JsonResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404
from django.utils.cache import get_conditional_response

from corpus import originals
from corpus.models import Document
from corpus.pictures import examples
from corpus.pictures.pyramid import TILE, encoded
from corpus.pictures.samples import sample_of
from corpus.pictures.sheet import sheet_of
from rex.descriptors import DESCRIPTORS
from rex.errors import InputError
from rex.site.api import file_name
from rex.version import PIPELINE

View = Callable[..., HttpResponseBase]


def of_document(view: View) -> View:
    """Browsers ask each time: another data folder gives the same address to another page."""

    @wraps(view)
    def checked(request: HttpRequest, pk: int, **place: Any) -> HttpResponseBase:
        document = get_object_or_404(Document, pk=pk)
        tag = f'"{document.digest}-{document.page}-{hash(document.box)}-{PIPELINE}"'
        try:
            response = get_conditional_response(request, tag) or view(document, **place)
        except (InputError, FileNotFoundError) as cause:
            return JsonResponse({"detail": f"{document.title}: {cause}"}, status=404)
        response["ETag"], response["Cache-Control"] = tag, "private, no-cache"
        return response

    return checked


@of_document
def sample(document: Document) -> HttpResponse:
    return HttpResponse(sample_of(document), "image/jpeg")


@of_document
def original(document: Document) -> FileResponse:
    file, name = originals.path_of(document.digest).open("rb"), posixpath.basename(document.file)
    kind = "application/octet-stream"
    return FileResponse(file, as_attachment=True, filename=file_name(name), content_type=kind)


@of_document
def sheet(document: Document) -> JsonResponse:
    width, height = sheet_of(document).page().size
    return JsonResponse({"width": width, "height": height, "tileSize": TILE})


@of_document
def contour(document: Document) -> HttpResponse:
    """Little-endian float32: the size of the writing, then x, y and orientation of each point."""
    opened = sheet_of(document)
    numbers = np.r_[opened.size_of_writing(), opened.contour().ravel()]
    return HttpResponse(numbers.astype("<f4").tobytes(), "application/octet-stream")


@of_document
def tile(document: Document, layer: str, level: int, column: int, row: int) -> HttpResponse:
    opened = sheet_of(document)
    try:
        pyramid = {"page": opened.page, "ink": opened.kinds}[layer]()
        return HttpResponse(*encoded(pyramid.tile(level, column, row)))
    except LookupError as error:
        raise Http404 from error


def example(request: HttpRequest, name: str, extreme: str) -> HttpResponse:
    if name not in DESCRIPTORS:
        raise Http404
    return HttpResponse(examples.example(name, extreme == "high"), "image/jpeg")
