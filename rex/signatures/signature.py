"""One signature, from a scan or from a pen, in each form that a method may ask for."""

import os
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from rex.boxes import WHOLE_PAGE, Box, checked, cut
from rex.errors import InputError, UnreadableError
from rex.ink.decode import read_page
from rex.signatures.pen import matching as pen
from rex.signatures.pen.reading import is_recording, read_recording
from rex.signatures.pen.recording import Acceleration, Recording
from rex.signatures.scanned import matching as scanned
from rex.signatures.scanned.ink import PAD, SignatureInk, find_signature

DRAWN = 700  # px: the longer side of a recording, drawn as an image
DRAWN_PEN = 4  # px
LONGEST = 2400  # px. A larger image is reduced, since no signature has finer detail.
BLACK, COLOURED = 0.12, 0.4  # how unevenly an ink absorbs red, green and blue
SECOND_INK = 0.18  # of all the ink
REDNESS = 45  # grey levels by which a stamp's red exceeds its green


class Signature:
    def __init__(self, name: str, source: np.ndarray | Recording | Acceleration) -> None:
        self.name, self.source = name, source
        self.two_inks = False  # black and a colour, as under a blue stamp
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
        try:
            return find_signature(self.image)
        except InputError as cause:
            raise type(cause)(f"{self.name}: {cause}") from cause

    @cached_property
    def scan(self) -> scanned.Scan:
        return scanned.prepare(self.ink)

    @cached_property
    def turned_over(self) -> "Signature":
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
    try:
        try:
            pen_data = file.is_file() and is_recording(file)
        except OSError as error:
            raise UnreadableError(f"it cannot be opened ({error.strerror})") from error
        if pen_data:
            return Signature(name, read_recording(file))
        image = cut(read_page(file, page, colour=True).image, checked(box))
    except InputError as cause:
        raise type(cause)(f"{name}: {cause}") from cause
    image = image.reduce(max(image.size) // LONGEST + 1)
    signature = Signature(name, _without_stamp(image))
    # Finding the ink here also refuses a blank, a dot or a page of text.
    signature.two_inks = _has_two_inks(image, signature.ink.mask()[PAD:-PAD, PAD:-PAD] > 0)
    return signature


def _without_stamp(image: Image.Image) -> np.ndarray:
    """Red ink vanishes in the red channel. If nothing else is left, the red was the signature."""
    grey, red, green = (np.array(own) for own in (image.convert("L"), *image.split()[:2]))
    excess = cv2.subtract(red, green)
    stamped = excess > REDNESS + np.median(excess[::4, ::4])
    if not stamped.any():
        return grey
    paper = np.median(red[::4, ::4])
    dark = red < 0.55 * paper
    if (dark & ~stamped).sum() < 0.15 * stamped.sum():
        return grey
    near = cv2.dilate(stamped.view(np.uint8), np.ones((5, 5), np.uint8)) > 0
    return np.where(near & ~dark, paper, red).astype(np.uint8)


def _has_two_inks(image: Image.Image, used: np.ndarray) -> bool:
    colours = np.asarray(image)
    absorbed = 1 - colours[used] / np.maximum(np.median(colours[::8, ::8], axis=(0, 1)), 1)
    tint = np.ptp(absorbed, axis=1) / np.maximum(absorbed.max(axis=1), 0.1)
    return bool(min((tint < BLACK).mean(), (tint > COLOURED).mean()) > SECOND_INK)


def _drawn(recording: Recording) -> np.ndarray:
    points = recording.points - recording.points[recording.down].min(axis=0)
    points = points * DRAWN / points[recording.down].max() + 5 * DRAWN_PEN
    image = np.full(
        (points[recording.down].max(axis=0)[::-1] + 5 * DRAWN_PEN).astype(int), 255, "u1"
    )
    lines = [np.rint(16 * points[own]).astype(np.int32) for own in recording.strokes()]
    cv2.polylines(image, lines, False, (0,), DRAWN_PEN, cv2.LINE_AA, 4)
    return image
