"""Render the pages of a PDF as images, at the resolution at which they were scanned."""

import math
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from PIL import Image

from rex.errors import UnreadableError

if TYPE_CHECKING:
    import pypdfium2

POINTS_PER_INCH = 72
DEFAULT_DPI = 300  # for pages that are not one scanned image, such as a tablet's notes
MIN_SCAN_COVERAGE = 0.5  # An image that covers this share of the page counts as its scan.

_pdfium_lock = threading.Lock()  # Two threads must not enter PDFium, even for different files.


def count_pages(path: Path) -> int:
    """Count the pages of a PDF."""
    with _open_document(path) as document:
        return len(document)


def render(path: Path, number: int, mode: str, max_pixels: int) -> tuple[Image.Image, float]:
    """Render one page of a PDF.

    Parameters
    ----------
    path : Path
    number : int
        The page, counted from 1.
    mode : {"L", "RGB"}
        The Pillow mode of the result.
    max_pixels : int
        A page that would have more pixels is rendered at a lower resolution.

    Returns
    -------
    image : PIL.Image.Image
    dpi : float
    """
    with _open_document(path) as document, closing(document[number - 1]) as page:
        area = page.get_width() * page.get_height()
        scale = _scale_of_scan(page, area) or DEFAULT_DPI / POINTS_PER_INCH
        scale = min(scale, math.sqrt(max_pixels / area))
        # PDFium rounds sizes up, and a scan that is stretched by one pixel is blurred.
        with closing(page.render(scale * (1 - 1e-6), grayscale=mode == "L")) as bitmap:
            return bitmap.to_pil().convert(mode), scale * POINTS_PER_INCH


@contextmanager
def _open_document(path: Path) -> Iterator[pypdfium2.PdfDocument]:
    import pypdfium2

    with _pdfium_lock:
        try:
            document = pypdfium2.PdfDocument(path)
        except pypdfium2.PdfiumError as error:
            if error.err_code == pypdfium2.raw.FPDF_ERR_PASSWORD:
                raise UnreadableError("it is locked with a password") from error
            raise
        with closing(document):
            yield document


def _scale_of_scan(page: pypdfium2.PdfPage, page_area: float) -> float:
    """Return the pixels per point of the finest image that covers the page, or 0 if none does."""
    import pypdfium2

    finest = 0.0
    for image in page.get_objects(filter=[pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]):
        left, bottom, right, top = image.get_bounds()
        form = image.container
        while form:  # Within a form object, bounds are in the units of that form.
            left, bottom, right, top = form.get_matrix().on_rect(left, bottom, right, top)
            form = form.container
        image_area = (right - left) * (top - bottom)
        if image_area >= MIN_SCAN_COVERAGE * page_area:
            finest = max(finest, math.sqrt(math.prod(image.get_px_size()) / image_area))
    return finest
