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
from PIL import Image, ImageOps

from corpus.catalogue.query import number
from corpus.documents import originals
from corpus.editing.pages import adjusted
from corpus.models import Document
from corpus.pictures.examples import example_jpeg
from corpus.pictures.marked import MAX_PAGE_SIDE
from corpus.pictures.pyramid import encode_for_browser, viewer_geometry
from corpus.pictures.samples import sample_of
from corpus.pictures.sheet import Sheet, cached_sheet, sheet_of
from rex.boxes import WHOLE_PAGE, crop_to_box, parse_box
from rex.descriptors import DESCRIPTORS
from rex.errors import InputError
from rex.ink.decode import read_page
from rex.preparation import Preparation
from rex.site.accounts.access import Level, reachable
from rex.site.api import attachment
from rex.version import PIPELINE

View = Callable[..., HttpResponseBase]


def document_resource(view: View) -> View:
    """Hand a view its document in place of the request, and give its response an ETag.

    Browsers must check the ETag each time, because another data folder gives the same address to
    another page. A document that cannot be read is answered with 404 and the cause.
    """

    @wraps(view)
    def conditional_view(request: HttpRequest, pk: int, **arguments: Any) -> HttpResponseBase:
        document = get_object_or_404(Document, pk=pk)
        checksum = zlib.crc32(repr((document.preparation, document.sample)).encode())
        etag = f'"{document.digest}-{document.page}-{checksum}-{PIPELINE}"'
        try:
            response = get_conditional_response(request, etag) or view(document, **arguments)
        except (InputError, FileNotFoundError) as cause:
            return JsonResponse({"detail": f"{document.title}: {cause}"}, status=404)
        response["ETag"] = etag
        response["Cache-Control"] = "private, no-cache"
        return response

    return conditional_view


@document_resource
def sample(document: Document) -> HttpResponse:
    """Serve the picture on the document's card."""
    return HttpResponse(sample_of(document), "image/jpeg")


@document_resource
def original(document: Document) -> FileResponse:
    """Serve the file as it was imported.

    A file still holds any pages that were deleted from the collection. Such a file is only for
    those who may edit the collection.
    """
    of_this_file = Document.objects.filter(
        collection=document.collection_id, digest=document.digest
    )
    has_deleted_pages = of_this_file.values("page").distinct().count() < document.pages
    if has_deleted_pages and not reachable(of_this_file, Level.EDIT).exists():
        raise InputError("its file holds pages that are not in this collection. Ask its owner.")
    return attachment(originals.path_of(document.digest), posixpath.basename(document.file))


@document_resource
def geometry(document: Document) -> JsonResponse:
    """Tell the viewer the size of the page and of its tiles."""
    return JsonResponse(viewer_geometry(sheet_of(document).page().size))


@document_resource
def contour(document: Document) -> HttpResponse:
    """Serve the size of the writing, and then x, y and orientation of each point of the contour.

    The numbers are little-endian float32.
    """
    sheet = sheet_of(document)
    numbers = np.r_[sheet.size_of_writing(), sheet.contour().ravel()]
    return HttpResponse(numbers.astype("<f4").tobytes(), "application/octet-stream")


@document_resource
def tile(document: Document, layer: str, level: int, column: int, row: int) -> HttpResponse:
    """Serve a tile of the layer "page", or of the layer "ink", which shows what was measured."""
    sheet = sheet_of(document)
    layers = {"page": sheet.page, "ink": sheet.kinds}
    try:
        pyramid = layers[layer]()
        return HttpResponse(*encode_for_browser(pyramid.tile(level, column, row)))
    except LookupError as error:
        raise Http404 from error


@document_resource
def image(document: Document) -> HttpResponse:
    """Serve the whole page as it was scanned, for a IIIF viewer."""
    page = read_page(originals.path_of(document.digest), document.page, colour=True)
    return HttpResponse(*encode_for_browser(page.image))


def preview(request: HttpRequest, pk: int) -> HttpResponse:
    """Show what a change to the page's preparation would do, without saving it.

    The parameter `turn` turns the page, and `box` crops it. With `ink`, the picture shows what
    would be measured at the `threshold`.
    """
    document = get_object_or_404(Document, pk=pk)
    parameters = request.GET.dict()
    try:
        turn = number(parameters, "turn")
        threshold = number(parameters, "threshold")
        trial = adjusted(document.prepared, turn, threshold)
        path = originals.path_of(document.digest)
        turned = cached_sheet(path, document.page, WHOLE_PAGE, Preparation(trial.turn))
        if "box" in parameters:
            picture = crop_to_box(turned.page().image, parse_box(parameters["box"]))
        else:
            picture = turned.page().whole(MAX_PAGE_SIDE)
    except InputError as cause:
        raise Http404 from cause
    if "ink" in parameters:
        picture = _fade(picture)
        with suppress(InputError):  # If no handwriting is found, the faded page is shown alone.
            trial_sheet = Sheet(path, document.page, trial.bounds(turned.size()), trial)
            marks = trial_sheet.kinds().whole(MAX_PAGE_SIDE)
            picture.paste(marks, mask=ImageOps.invert(marks.convert("L")))
    return HttpResponse(*encode_for_browser(picture), headers={"Cache-Control": "no-store"})


def example(request: HttpRequest, name: str, extreme: str) -> HttpResponse:
    """Serve a synthetic hand at the "low" or the "high" extreme of a descriptor."""
    if name not in DESCRIPTORS:
        raise Http404
    return HttpResponse(example_jpeg(name, extreme == "high"), "image/jpeg")


def _fade(picture: Image.Image) -> Image.Image:
    """Return a copy that uses only the lightest third of the greys."""
    return picture.point(lambda grey: 170 + grey // 3)
