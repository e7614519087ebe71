"""A document opened for a close look: its page, its ink, and the orientation of its contour."""

import threading
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Any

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

AS_IT_IS = Preparation()
OPEN_AT_ONCE = 6  # documents, as on a light table. One of 40 megapixels takes 400 MB.
KINDS = {  # Only what was measured is dark, so the colours are not the only signal.
    Kind.WRITING: ("Handwriting: measured", "#14110d"),
    Kind.RULING: ("Ruling and frames", "#56b4e9"),
    Kind.PRINT: ("Printed text", "#e69f00"),
    Kind.PICTURE: ("Pictures, blots and edges", "#e08fc0"),
    Kind.FAINT: ("Specks and show-through", "#7fd0b4"),
}
_VEIL = (255, 255, 255, 235)
_PALETTE = np.array([_VEIL, *(ImageColor.getcolor(KINDS[kind][1], "RGBA") for kind in Kind)], "u1")


class Sheet:
    """Its pixels are those of `page()`. The ink is found in a region, and perhaps reduced."""

    def __init__(
        self, path: Path, page: int, region: Box, preparation: Preparation = AS_IT_IS
    ) -> None:
        self._path, self._page, self.region, self._preparation = path, page, region, preparation
        self._parts: dict[str, Any] = {}
        self._lock = threading.RLock()

    def page(self) -> Pyramid:
        return self._once("page", lambda: Pyramid(self.decoded().image))

    def ink(self) -> Ink:
        return self._found()[0]

    def on_page(self, pixels: np.ndarray) -> np.ndarray:
        """From the ink's own pixels."""
        _, factor, grey = self._found()
        return pixels * factor + in_pixels(self.region, grey.image.size)[:2]

    def size_of_writing(self) -> float:
        ink, factor, _ = self._found()
        return ink.size * factor

    def description(self, dpi: float | None = None) -> Description:
        return self._once(f"at {dpi}", lambda: describe_ink(*self._found(), self.region, dpi))

    def size(self) -> tuple[int, int]:
        return (self._parts["ink"][2] if "ink" in self._parts else self.decoded()).image.size

    def kinds(self) -> Pyramid:
        """The whole page, with each mark in the colour of what it was taken for."""

        def paint() -> Pyramid:
            ink, factor, grey = self._found()
            marks = _PALETTE[ink.picture()].repeat(factor, axis=0).repeat(factor, axis=1)
            image = Image.new("RGBA", grey.image.size, _VEIL)
            image.paste(Image.fromarray(marks), in_pixels(self.region, image.size)[:2])
            return Pyramid(image)

        return self._once("kinds", paint)

    def contour(self) -> np.ndarray:
        """(points, 3): x and y, and degrees from the baseline."""
        places, angles = orientation_map(self.ink())
        return np.c_[self.on_page(places), angles]

    def decoded(self) -> Page:
        return self._once("decoded", lambda: self._read(True))

    def _found(self) -> tuple[Ink, int, Page]:
        def find() -> tuple[Ink, int, Page]:
            page = self._read(False)  # in grey, exactly as it was measured
            return *find_page_ink(page, self.region), page

        return self._once("ink", find)

    def _read(self, colour: bool) -> Page:
        return self._preparation.apply(read_page(self._path, self._page, colour))

    def _once[Part](self, name: str, make: Callable[[], Part]) -> Part:
        """A viewer asks for six tiles at once, and the page is decoded for one of them."""
        with self._lock:
            if name not in self._parts:
                self._parts[name] = make()
            part: Part = self._parts[name]
            return part


opened = lru_cache(OPEN_AT_ONCE)(Sheet)


def sheet_of(document: Document, box: Box | None = None) -> Sheet:
    """A box holds whatever lies in it, whether that is measured or not."""
    own = document.prepared
    own = Preparation(own.turn, own.threshold) if box else own
    return opened(originals.path_of(document.digest), document.page, box or document.box, own)
