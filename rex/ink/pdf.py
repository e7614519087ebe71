"""PDF pages as images, at the resolution that they were scanned at."""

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

POINTS = 72  # to the inch
DRAWN_DPI = 300  # for pages that are not one scanned image, such as a tablet's notes
COVERED = 0.5  # of the page, by an image that counts as the scan

_pdfium = threading.Lock()  # PDFium must not be entered by two threads, even for two files


def count_pages(path: Path) -> int:
    with _opened(path) as document:
        return len(document)


def render(path: Path, number: int, mode: str, most_pixels: int) -> tuple[Image.Image, float]:
    """The page, and its dots to the inch."""
    with _opened(path) as document, closing(document[number - 1]) as page:
        area = page.get_width() * page.get_height()
        scale = min(_scan_scale(page, area) or DRAWN_DPI / POINTS, math.sqrt(most_pixels / area))
        # Sizes are rounded up, and a scan that is stretched by one pixel is blurred.
        with closing(page.render(scale * (1 - 1e-6), grayscale=mode == "L")) as bitmap:
            return bitmap.to_pil().convert(mode), scale * POINTS


@contextmanager
def _opened(path: Path) -> Iterator[pypdfium2.PdfDocument]:
    import pypdfium2

    with _pdfium:
        try:
            document = pypdfium2.PdfDocument(path)
        except pypdfium2.PdfiumError as error:
            if error.err_code == pypdfium2.raw.FPDF_ERR_PASSWORD:
                raise UnreadableError("it is locked with a password") from error
            raise
        with closing(document):
            yield document


def _scan_scale(page: pypdfium2.PdfPage, area: float) -> float:
    """Pixels to the point of the finest image that covers the page, or 0 if none does."""
    import pypdfium2

    finest = 0.0
    for image in page.get_objects(filter=[pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]):
        left, bottom, right, top = image.get_bounds()
        form = image.container
        while form:  # Within a form, bounds are in the form's own units.
            left, bottom, right, top = form.get_matrix().on_rect(left, bottom, right, top)
            form = form.container
        if (covered := (right - left) * (top - bottom)) >= COVERED * area:
            finest = max(finest, math.sqrt(math.prod(image.get_px_size()) / covered))
    return finest
