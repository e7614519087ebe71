"""A document opened for a close look: its page, its ink, and the orientation of its contour."""

import threading
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from PIL import Image, ImageColor

from corpus.documents import originals
from corpus.models import Document
from corpus.pictures.pyramid import Pyramid
from rex.boxes import Box, in_pixels
from rex.description import Description, describe_ink, find_page_ink
from rex.ink.classification import Kind
from rex.ink.decode import Page, read_page
from rex.ink.find import Ink
from rex.instruments.orientation import orientation_map
from rex.preparation import Preparation

UNPREPARED = Preparation()
MAX_OPEN_SHEETS = 6  # as many as lie on a light table. One of 40 megapixels takes 400 MB.
# The words and the colour for each kind of mark. Only what was measured is dark, so that the
# colours are not the only signal.
KIND_LEGEND = {
    Kind.WRITING: ("Handwriting: measured", "#14110d"),
    Kind.RULING: ("Ruling and frames", "#56b4e9"),
    Kind.PRINT: ("Printed text", "#e69f00"),
    Kind.PICTURE: ("Pictures, blots and edges", "#e08fc0"),
    Kind.FAINT: ("Specks and show-through", "#7fd0b4"),
}
_PAPER_COLOUR = (255, 255, 255, 235)  # a white veil, through which the page is just visible
_KIND_COLOURS = [ImageColor.getcolor(KIND_LEGEND[kind][1], "RGBA") for kind in Kind]
_PALETTE = np.array([_PAPER_COLOUR, *_KIND_COLOURS], np.uint8)


class _Segmentation(NamedTuple):
    ink: Ink
    reduction: int  # pixels of the page to one pixel of the ink, along each side
    grey_page: Page


class Sheet:
    """One page of a file. Each thing is computed when it is first asked for, and then kept.

    Lengths are in the pixels of `page()`. The ink has other coordinates, because it is found
    within `region` and perhaps at a reduced size; `on_page` converts them.
    """

    def __init__(
        self, path: Path, page: int, region: Box, preparation: Preparation = UNPREPARED
    ) -> None:
        self.region = region
        self._path = path
        self._page_number = page
        self._preparation = preparation
        self._cache: dict[str, Any] = {}
        self._lock = threading.RLock()

    def decoded(self) -> Page:
        """Return the prepared page, in colour."""
        return self._cached("decoded", lambda: self._read(colour=True))

    def page(self) -> Pyramid:
        """Return the prepared page as tiles."""
        return self._cached("page", lambda: Pyramid(self.decoded().image))

    def size(self) -> tuple[int, int]:
        """Return the page's width and height, without decoding it again if its ink is known."""
        if "segmentation" in self._cache:
            return self._segmentation().grey_page.image.size
        return self.decoded().image.size

    def ink(self) -> Ink:
        return self._segmentation().ink

    def on_page(self, pixels: np.ndarray) -> np.ndarray:
        """Convert (n_points, 2) x and y from the pixels of the ink to those of the page."""
        return pixels * self._segmentation().reduction + self._region_corner()

    def size_of_writing(self) -> float:
        """Return the size of the writing, in the pixels of the page."""
        ink, reduction, _ = self._segmentation()
        return ink.size * reduction

    def description(self, dpi: float | None = None) -> Description:
        """Measure the ink. A `dpi` overrides the file's resolution."""

        def describe() -> Description:
            ink, reduction, grey_page = self._segmentation()
            return describe_ink(ink, reduction, grey_page, self.region, dpi)

        return self._cached(f"description at {dpi}", describe)

    def kinds(self) -> Pyramid:
        """Return the whole page, with each mark in the colour of what it was taken for."""

        def paint() -> Pyramid:
            ink, reduction, grey_page = self._segmentation()
            colours = _PALETTE[ink.picture()]
            enlarged = colours.repeat(reduction, axis=0).repeat(reduction, axis=1)
            image = Image.new("RGBA", grey_page.image.size, _PAPER_COLOUR)
            image.paste(Image.fromarray(enlarged), self._region_corner())
            return Pyramid(image)

        return self._cached("kinds", paint)

    def contour(self) -> np.ndarray:
        """Return (n_points, 3): x, y, and the contour's direction in degrees from the baseline."""
        points, angles = orientation_map(self.ink())
        return np.c_[self.on_page(points), angles]

    def _region_corner(self) -> tuple[int, int]:
        left, top, _, _ = in_pixels(self.region, self._segmentation().grey_page.image.size)
        return left, top

    def _segmentation(self) -> _Segmentation:
        def segment() -> _Segmentation:
            grey_page = self._read(colour=False)  # exactly as it was measured
            ink, reduction = find_page_ink(grey_page, self.region)
            return _Segmentation(ink, reduction, grey_page)

        return self._cached("segmentation", segment)

    def _read(self, colour: bool) -> Page:
        return self._preparation.apply(read_page(self._path, self._page_number, colour))

    def _cached[Result](self, key: str, compute: Callable[[], Result]) -> Result:
        """Compute a thing only once, even when a viewer asks for six tiles at the same time."""
        with self._lock:
            if key not in self._cache:
                self._cache[key] = compute()
            result: Result = self._cache[key]
            return result


# This takes the arguments of `Sheet`, and shares the latest sheets among requests.
cached_sheet = lru_cache(MAX_OPEN_SHEETS)(Sheet)


def sheet_of(document: Document, box: Box | None = None) -> Sheet:
    """Open a document, or a box on its page.

    A box holds whatever lies in it, even ink that the document's regions leave unmeasured.
    """
    preparation = document.prepared
    if box:
        preparation = Preparation(preparation.turn, preparation.threshold)
    path = originals.path_of(document.digest)
    return cached_sheet(path, document.page, box or document.box, preparation)
