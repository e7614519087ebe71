"""A case's pictures. No browser keeps them."""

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
from rex.site.api import attachment
from verification.cases import chart, keeping
from verification.models import Case, Crop, Exhibit, Kind
from verification.signatures.examiner import signature_in

LARGEST = (2000, 2000)  # px of a page to draw a box on
SMALL = (800, 800)


def file(request: HttpRequest, pk: int, digest: str) -> HttpResponse:
    """A `page` of one of its files, or a `box` on it."""
    case, given = get_object_or_404(Case, pk=pk), request.GET.dict()
    if digest not in keeping.digests_of(case):
        raise Http404
    try:
        sheet = cached_sheet(case.path_of(digest), whole_number(given, "page") or 1, WHOLE_PAGE)
        return _served(
            crop_to_box(sheet.decoded().image, parse_box(given.get("box") or "0,0,1,1")), LARGEST
        )
    except InputError as error:
        raise Http404 from error


def original(request: HttpRequest, pk: int) -> FileResponse:
    exhibit = get_object_or_404(Exhibit, pk=pk)
    return attachment(exhibit.case.path_of(exhibit.digest), exhibit.name)


def ink(request: HttpRequest, pk: int) -> HttpResponse:
    """The ink that is used, in black over a pale copy of the rest."""
    exhibit = get_object_or_404(Exhibit, pk=pk)
    path, box = exhibit.case.path_of(exhibit.digest), tuple(exhibit.box) or WHOLE_PAGE
    try:
        if exhibit.kind == Kind.HANDWRITING:
            return _served(
                crop_to_box(cached_sheet(path, exhibit.page, box).kinds().image, box).convert(
                    "RGB"
                ),
                SMALL,
            )
        if (signature := signature_in(exhibit.snapshot, path)).kind == "acceleration":
            raise Http404
        used = signature.ink.mask()[PAD:-PAD, PAD:-PAD]
        return _served(
            Image.fromarray(np.where(used, 0, 200 + signature.image // 5).astype("u1")), SMALL
        )
    except InputError as error:
        if not exhibit.pages:
            raise Http404 from error
        return _served(
            crop_to_box(cached_sheet(path, exhibit.page, box).decoded().image, box), SMALL
        )


def crop(request: HttpRequest, pk: int) -> HttpResponse:
    return _served(chart.picture(get_object_or_404(Crop, pk=pk)), LARGEST)


def _served(image: Image.Image, largest: tuple[int, int]) -> HttpResponse:
    image.thumbnail(largest)
    return HttpResponse(*encode_for_browser(image), headers={"Cache-Control": "no-store"})
