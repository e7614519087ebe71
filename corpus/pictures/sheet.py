"""A document opened for a close look: its page, its ink, and the orientation of its contour."""

import threading
from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeVar

import numpy as np
from PIL import Image, ImageColor

from corpus import originals
from corpus.models import Document
from corpus.pictures.pyramid import Pyramid
from rex.boxes import Box, in_pixels
from rex.description import ink_in
from rex.ink.decode import read_page
from rex.ink.find import Ink
from rex.ink.sorting import Kind
from rex.instruments.orientation import orientation_map

Part = TypeVar("Part")

OPEN_AT_ONCE = 3  # documents. One of 40 megapixels takes 400 MB.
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
    def __init__(self, digest: str, page: int, region: Box) -> None:
        self._path, self._page, self._region = originals.path_of(digest), page, region
        self._parts: dict[str, Any] = {}
        self._lock = threading.RLock()

    def page(self) -> Pyramid:
        return self._once("page", lambda: Pyramid(read_page(self._path, self._page, True).image))

    def kinds(self) -> Pyramid:
        """The whole page, with each mark in the colour of what it was taken for."""

        def paint() -> Pyramid:
            ink, factor, (left, top, _, _) = self._ink()
            marks = _PALETTE[ink.picture()].repeat(factor, axis=0).repeat(factor, axis=1)
            image = Image.new("RGBA", self.page().size, _VEIL)
            image.paste(Image.fromarray(marks), (left, top))
            return Pyramid(image)

        return self._once("kinds", paint)

    def contour(self) -> np.ndarray:
        """(points, 3): x and y in pixels of `page()`, and degrees from the baseline."""
        ink, factor, (left, top, _, _) = self._ink()
        places, angles = orientation_map(ink)
        return np.c_[places * factor + (left, top), angles]

    def size_of_writing(self) -> float:
        ink, factor, _ = self._ink()
        return ink.size * factor

    def _ink(self) -> tuple[Ink, int, tuple[int, int, int, int]]:
        def find() -> tuple[Ink, int, tuple[int, int, int, int]]:
            page = read_page(self._path, self._page)  # in grey, exactly as it was measured
            return *ink_in(page, self._region), in_pixels(self._region, page.image.size)

        return self._once("ink", find)

    def _once(self, name: str, make: Callable[[], Part]) -> Part:
        """A viewer asks for six tiles at once, and the page is decoded for one of them."""
        with self._lock:
            if name not in self._parts:
                self._parts[name] = make()
            part: Part = self._parts[name]
            return part


_opened = lru_cache(OPEN_AT_ONCE)(Sheet)


def sheet_of(document: Document) -> Sheet:
    return _opened(document.digest, document.page, document.box)
