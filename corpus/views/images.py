"""A document's pictures, and the data behind its viewer."""

import posixpath
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from typing import Any

import numpy as np
from django.http import FileResponse, Http404, HttpRequest, HttpResponse, JsonResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404
from django.utils.cache import get_conditional_response

from corpus.catalogue.query import number
from corpus.documents import originals
from corpus.editing.pages import adjusted
from corpus.models import Document
from corpus.pictures import examples
from corpus.pictures.marked import LONGEST
from corpus.pictures.pyramid import TILE, encoded
from corpus.pictures.samples import sample_of
from corpus.pictures.sheet import Sheet, opened, sheet_of
from rex.boxes import WHOLE_PAGE, crop_to_box, parse_box
from rex.descriptors import DESCRIPTORS
from rex.errors import InputError
from rex.ink.decode import read_page
from rex.preparation import Preparation
from rex.site.accounts.access import Level, reachable
from rex.site.api import attachment
from rex.version import PIPELINE

View = Callable[..., HttpResponseBase]


def of_document(view: View) -> View:
    """Browsers ask each time: another data folder gives the same address to another page."""

    @wraps(view)
    def checked(request: HttpRequest, pk: int, **place: Any) -> HttpResponseBase:
        document = get_object_or_404(Document, pk=pk)
        state = zlib.crc32(repr((document.preparation, document.sample)).encode())
        tag = f'"{document.digest}-{document.page}-{state}-{PIPELINE}"'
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
    """A file holds its deleted pages too, which are for those who may edit the collection."""
    same = Document.objects.filter(collection=document.collection_id, digest=document.digest)
    if (
        same.values("page").distinct().count() < document.pages
        and not reachable(same, Level.EDIT).exists()
    ):
        raise InputError("its file holds pages that are not in this collection. Ask its owner.")
    return attachment(originals.path_of(document.digest), posixpath.basename(document.file))


@of_document
def sheet(document: Document) -> JsonResponse:
    width, height = sheet_of(document).page().size
    return JsonResponse({"width": width, "height": height, "tileSize": TILE})


@of_document
def contour(document: Document) -> HttpResponse:
    """Little-endian float32: the size of the writing, then x, y and orientation of each point."""
    own = sheet_of(document)
    numbers = np.r_[own.size_of_writing(), own.contour().ravel()]
    return HttpResponse(numbers.astype("<f4").tobytes(), "application/octet-stream")


@of_document
def tile(document: Document, layer: str, level: int, column: int, row: int) -> HttpResponse:
    own = sheet_of(document)
    try:
        pyramid = {"page": own.page, "ink": own.kinds}[layer]()
        return HttpResponse(*encoded(pyramid.tile(level, column, row)))
    except LookupError as error:
        raise Http404 from error


@of_document
def image(document: Document) -> HttpResponse:
    """The whole page as it was scanned, for a IIIF viewer."""
    return HttpResponse(
        *encoded(read_page(originals.path_of(document.digest), document.page, True).image)
    )


def preview(request: HttpRequest, pk: int) -> HttpResponse:
    """The page with a `turn`; with `ink`, what a `threshold` would measure; or a `box` of it."""
    document, given = get_object_or_404(Document, pk=pk), request.GET.dict()
    try:
        tried = adjusted(
            document.prepared, **{own: number(given, own) for own in ("turn", "threshold")}
        )
        sheet = opened(
            originals.path_of(document.digest), document.page, WHOLE_PAGE, Preparation(tried.turn)
        )
        shown = (
            crop_to_box(sheet.page().image, parse_box(given["box"]))
            if "box" in given
            else sheet.page().whole(LONGEST)
        )
    except InputError as cause:
        raise Http404 from cause
    if "ink" in given:
        shown = shown.point(lambda grey: 170 + grey // 3)
        with suppress(InputError):
            found = Sheet(
                originals.path_of(document.digest), document.page, tried.bounds(sheet.size()), tried
            )
            shown.paste(
                marks := found.kinds().whole(LONGEST),
                mask=marks.convert("L").point(lambda grey: 255 - grey),
            )
    return HttpResponse(*encoded(shown), headers={"Cache-Control": "no-store"})


def example(request: HttpRequest, name: str, extreme: str) -> HttpResponse:
    if name not in DESCRIPTORS:
        raise Http404
    return HttpResponse(examples.example(name, extreme == "high"), "image/jpeg")
