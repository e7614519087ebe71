"""One signature, from a scan or from a pen, in each form that a method may ask for."""

import os
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from rex.boxes import WHOLE_PAGE, Box, crop_to_box, validate_box
from rex.errors import UnreadableError, about
from rex.ink.decode import read_page
from rex.signatures.pen import matching as pen
from rex.signatures.pen.reading import is_recording, read_recording
from rex.signatures.pen.recording import Acceleration, Recording
from rex.signatures.scanned import matching as scanned
from rex.signatures.scanned.ink import SignatureInk, find_signature
from rex.signatures.scanned.stamps import without_stamp

DRAWN = 700  # px: the longer side of a recording, drawn as an image
DRAWN_PEN = 4  # px
LONGEST = 2400  # px. A larger image is reduced, since no signature has finer detail.


class Signature:
    def __init__(
        self, name: str, source: np.ndarray | Recording | Acceleration, two_inks: bool = False
    ) -> None:
        self.name, self.source, self.two_inks = name, source, two_inks
        self._motions: dict[bool, pen.Motion] = {}

    @property
    def kind(self) -> str:
        return {Recording: "pen", Acceleration: "acceleration"}.get(type(self.source), "scan")

    @property
    def recording(self) -> Recording:
        assert isinstance(self.source, Recording)
        return self.source

    @cached_property
    def image(self) -> np.ndarray:
        return self.source if isinstance(self.source, np.ndarray) else _drawn(self.recording)

    @cached_property
    def ink(self) -> SignatureInk:
        with about(self.name):
            return find_signature(self.image)

    @cached_property
    def scan(self) -> scanned.Scan:
        return scanned.prepare(self.ink)

    @cached_property
    def turned_over(self) -> Signature:
        return Signature(self.name, replace(self.recording, points=self.recording.points * (1, -1)))

    def motion(self, with_pressure: bool) -> pen.Motion:
        if with_pressure not in self._motions:
            self._motions[with_pressure] = pen.prepare(self.recording, with_pressure)
        return self._motions[with_pressure]


def read_signature(
    path: str | os.PathLike[str], page: int = 1, box: Box = WHOLE_PAGE, name: str | None = None
) -> Signature:
    """An image or a PDF, or pen data. Raises an `InputError` that names the file."""
    name, file = name or os.fspath(path), Path(path)
    with about(name):
        try:
            pen_data = file.is_file() and is_recording(file)
        except OSError as error:
            raise UnreadableError(f"it cannot be opened ({error.strerror})") from error
        if pen_data:
            return Signature(name, read_recording(file))
        image = crop_to_box(read_page(file, page, colour=True).image, validate_box(box))
    return signature_on(image, name)


def signature_on(image: Image.Image, name: str) -> Signature:
    image = image.reduce(max(image.size) // LONGEST + 1)
    signature = Signature(name, *without_stamp(image))
    _ = signature.ink  # refuses a blank, a dot or a page of text
    return signature


def _drawn(recording: Recording) -> np.ndarray:
    points = recording.points - recording.points[recording.down].min(axis=0)
    points = points * DRAWN / points[recording.down].max() + 5 * DRAWN_PEN
    image = np.full(
        (points[recording.down].max(axis=0)[::-1] + 5 * DRAWN_PEN).astype(int), 255, "u1"
    )
    lines = [np.rint(16 * points[own]).astype(np.int32) for own in recording.strokes()]
    cv2.polylines(image, lines, False, (0,), DRAWN_PEN, cv2.LINE_AA, 4)
    return image
