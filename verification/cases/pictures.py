"""The views that serve a case's files and pictures. Browsers are told not to keep the pictures."""

import numpy as np
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from PIL import Image

from corpus.catalogue.query import whole_number
from corpus.pictures.pyramid import encode_for_browser
from corpus.pictures.sheet import cached_sheet
from rex.boxes import WHOLE_PAGE, crop_to_box, parse_box
from rex.errors import InputError
from rex.signatures.scanned.ink import PAD
from rex.signatures.signature import Signature
from rex.site.api import attachment
from verification.cases import chart, keeping
from verification.models import Case, Crop, Exhibit, Kind
from verification.signatures.examiner import signature_in

MAX_PAGE_SIZE = (2000, 2000)  # px, enough to draw a box on
MAX_PREVIEW_SIZE = (800, 800)  # px
# What is not used as ink is shown pale: from this grey level up, with its contrast divided.
PALE_DARKEST = 200
PALE_CONTRAST_DIVISOR = 5


def file(request: HttpRequest, pk: int, digest: str) -> HttpResponse:
    """Serve a `page` of one of the case's files, or a `box` on that page."""
    case = get_object_or_404(Case, pk=pk)
    if digest not in keeping.exhibit_digests(case):
        raise Http404
    query = request.GET.dict()
    try:
        sheet = cached_sheet(case.path_of(digest), whole_number(query, "page") or 1, WHOLE_PAGE)
        box = parse_box(query.get("box") or "0,0,1,1")
        return _picture_response(crop_to_box(sheet.decoded().image, box), MAX_PAGE_SIZE)
    except InputError as error:
        raise Http404 from error


def original(request: HttpRequest, pk: int) -> FileResponse:
    """Serve an exhibit's file unchanged, as a download."""
    exhibit = get_object_or_404(Exhibit, pk=pk)
    return attachment(exhibit.case.path_of(exhibit.digest), exhibit.name)


def ink(request: HttpRequest, pk: int) -> HttpResponse:
    """Show the ink of an exhibit that is used, in black over a pale copy of the rest.

    An image in which no usable ink is found is shown as it is.
    """
    exhibit = get_object_or_404(Exhibit, pk=pk)
    path = exhibit.case.path_of(exhibit.digest)
    box = tuple(exhibit.box) or WHOLE_PAGE
    try:
        if exhibit.kind == Kind.HANDWRITING:
            marked_page = cached_sheet(path, exhibit.page, box).kinds().image
            image = crop_to_box(marked_page, box).convert("RGB")
        else:
            image = _signature_ink(signature_in(exhibit.snapshot, path))
    except InputError as error:
        if not exhibit.pages:
            raise Http404 from error
        image = crop_to_box(cached_sheet(path, exhibit.page, box).decoded().image, box)
    return _picture_response(image, MAX_PREVIEW_SIZE)


def crop(request: HttpRequest, pk: int) -> HttpResponse:
    """Serve a crop of the chart, with its arrows."""
    image = chart.crop_picture(get_object_or_404(Crop, pk=pk))
    return _picture_response(image, MAX_PAGE_SIZE)


def _signature_ink(signature: Signature) -> Image.Image:
    if signature.kind == "acceleration":  # Such a recording has no form to show.
        raise Http404
    is_ink = signature.ink.mask()[PAD:-PAD, PAD:-PAD]
    pale = PALE_DARKEST + signature.image // PALE_CONTRAST_DIVISOR
    return Image.fromarray(np.where(is_ink, 0, pale).astype(np.uint8))


def _picture_response(image: Image.Image, max_size: tuple[int, int]) -> HttpResponse:
    image.thumbnail(max_size)
    data, content_type = encode_for_browser(image)
    return HttpResponse(data, content_type, headers={"Cache-Control": "no-store"})
