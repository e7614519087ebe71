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
from rex.signatures.scanned import features as scanned
from rex.signatures.scanned.ink import SignatureInk, find_signature
from rex.signatures.scanned.stamps import without_stamp

MAX_SIDE = 2400  # px. A larger image is reduced, since no signature has finer detail.
# A recording that is drawn as an image has these measures, in pixels.
DRAWN_SIDE = 700  # the longer one
DRAWN_PEN = 4
DRAWN_MARGIN = 5 * DRAWN_PEN
SUBPIXEL_BITS = 4  # OpenCV draws between pixels from fixed-point coordinates.


class Signature:
    """A scan or a recording, whose features are computed on first use and then kept.

    Parameters
    ----------
    name : str
        What messages call it.
    source : (height, width) ndarray of uint8, Recording or Acceleration
    two_inks : bool
        Whether a scan has ink of two colours that could not be told into pen and stamp.
    """

    def __init__(
        self, name: str, source: np.ndarray | Recording | Acceleration, two_inks: bool = False
    ) -> None:
        self.name = name
        self.source = source
        self.two_inks = two_inks
        self._motions: dict[bool, pen.Motion] = {}

    @property
    def kind(self) -> str:
        """One of "pen", "acceleration" and "scan"."""
        if isinstance(self.source, Recording):
            return "pen"
        return "acceleration" if isinstance(self.source, Acceleration) else "scan"

    @property
    def recording(self) -> Recording:
        """The source, which must be from a tablet."""
        assert isinstance(self.source, Recording)
        return self.source

    @cached_property
    def image(self) -> np.ndarray:
        """The scan, or a drawing of the recording, as (height, width) uint8."""
        return self.source if isinstance(self.source, np.ndarray) else _draw(self.recording)

    @cached_property
    def ink(self) -> SignatureInk:
        """The part of the image that is the signature."""
        with about(self.name):
            return find_signature(self.image)

    @cached_property
    def scan(self) -> scanned.Scan:
        """The features of the image."""
        return scanned.prepare(self.ink)

    @cached_property
    def turned_over(self) -> Signature:
        """The same recording with its y running the other way."""
        return Signature(self.name, replace(self.recording, points=self.recording.points * (1, -1)))

    def motion(self, with_pressure: bool) -> pen.Motion:
        """Return the features of the recording, with its pressure or without."""
        if with_pressure not in self._motions:
            self._motions[with_pressure] = pen.prepare(self.recording, with_pressure)
        return self._motions[with_pressure]


def read_signature(
    path: str | os.PathLike[str], page: int = 1, box: Box = WHOLE_PAGE, name: str | None = None
) -> Signature:
    """Read a signature from an image, a PDF or a file of pen data.

    Parameters
    ----------
    path : str or path-like
    page : int
        Counted from 1. Pen data has no pages.
    box : tuple of float
        The left, top, right and bottom of the signature, as shares of the page.
    name : str, optional
        What messages call it. The default is the path.

    Returns
    -------
    Signature

    Raises
    ------
    InputError
        If the file cannot be read or holds no signature. The message names the file.
    """
    name = name or os.fspath(path)
    file = Path(path)
    with about(name):
        try:
            is_pen_data = file.is_file() and is_recording(file)
        except OSError as error:
            raise UnreadableError(f"it cannot be opened ({error.strerror})") from error
        if is_pen_data:
            return Signature(name, read_recording(file))
        image = crop_to_box(read_page(file, page, colour=True).image, validate_box(box))
    return signature_from_image(image, name)


def signature_from_image(image: Image.Image, name: str) -> Signature:
    """Take any stamp off an image, and refuse a blank, a dot or a page of text."""
    image = image.reduce(max(image.size) // MAX_SIDE + 1)
    grey, two_inks = without_stamp(image)
    signature = Signature(name, grey, two_inks)
    _ = signature.ink  # Finding the ink is what raises the refusal.
    return signature


def _draw(recording: Recording) -> np.ndarray:
    points = recording.points - recording.points[recording.down].min(axis=0)
    points = points * DRAWN_SIDE / points[recording.down].max() + DRAWN_MARGIN
    width, height = (points[recording.down].max(axis=0) + DRAWN_MARGIN).astype(int)
    image = np.full((height, width), 255, np.uint8)
    fixed_point = points * 2**SUBPIXEL_BITS
    lines = [np.rint(fixed_point[stroke]).astype(np.int32) for stroke in recording.strokes()]
    cv2.polylines(image, lines, False, (0,), DRAWN_PEN, cv2.LINE_AA, SUBPIXEL_BITS)
    return image
