"""Describe a page. The library, the commands, the API and the site all measure through here."""

import math
import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from PIL import Image

from rex.boxes import WHOLE_PAGE, Box, crop_to_box, validate_box
from rex.descriptors import DESCRIPTORS, Descriptor
from rex.ink.decode import Page, count_pages, read_page
from rex.ink.find import UNITS_PER_SIZE, Ink, find_ink
from rex.limits import check_dpi
from rex.measures import UnmeasurableError
from rex.readings import Readings
from rex.synthetic import Style, draw_page
from rex.version import PIPELINE
from rex.writers.embedding.handprint import Handprint, handprint_of
from rex.writers.identification.methods import published_features
from rex.writers.neighbours import nearest_neighbours

MAX_PEN = 20  # px. Broader strokes begin to look like stains, so the page is reduced.
SAMPLE_EXTENT = (30, 20)  # sizes across and down, of the writing that shows a page in a gallery
SAMPLE_CELL = 2  # sizes: the grid on which that sample is placed
MIN_PATCHES = 3  # that the bootstrap must draw from for a value to have an uncertainty
DECIMALS = 4  # of a value and of its uncertainty


@dataclass(frozen=True)
class Value:
    """One descriptor on one page.

    Attributes
    ----------
    value : float or None
        In the descriptor's unit, or None if it could not be measured.
    uncertainty : float or None
        The standard error, from a bootstrap over patches of the page. None if they are too few.
    reason : str
        Why there is no value. It is empty if there is one.
    """

    value: float | None
    uncertainty: float | None = None
    reason: str = ""


@dataclass(frozen=True)
class Description:
    """What Rex measured on one page. `description["slant"]` is a descriptor's value, or None.

    Attributes
    ----------
    values : dict of str to Value
        Each of `DESCRIPTORS`, by name.
    profile : (180,) ndarray of float
        The share of the contour at each degree anticlockwise from the baseline.
    skew : float
        The angle of the lines, in degrees anticlockwise.
    dpi : float or None
        The resolution of the file, if it is known.
    sample : Box
        A part of the page that is full of writing, for a gallery to show.
    pipeline : int
        The version of the methods. Values from two versions must not be compared.
    """

    values: dict[str, Value]
    profile: np.ndarray
    skew: float
    dpi: float | None
    sample: Box
    pipeline: int = PIPELINE

    def __getitem__(self, name: str) -> float | None:
        return self.values[name].value

    def as_json(self) -> dict[str, Any]:
        """Return plain data, in which each descriptor's value is under its name."""
        measurements = self.values.items()
        return {name: measured.value for name, measured in measurements} | {
            "uncertainty": {name: measured.uncertainty for name, measured in measurements},
            "unmeasured": {
                name: measured.reason for name, measured in measurements if measured.reason
            },
            "skew": self.skew,
            "dpi": self.dpi,
            "pipeline": self.pipeline,
            "profile": self.profile.round(7).tolist(),
        }


def describe(
    source: str | os.PathLike[str] | np.ndarray, page: int = 1, dpi: float | None = None
) -> Description:
    """Measure every descriptor, and the orientation profile, of the handwriting on one page.

    Parameters
    ----------
    source : path or (height, width) ndarray of uint8
        An image or a PDF, or a grey page.
    page : int
        The page of the file, counted from 1.
    dpi : float, optional
        The resolution of the scan. It overrides the one that the file gives.

    Returns
    -------
    Description

    Raises
    ------
    UnreadableError
        If the file cannot be decoded, or has no such page.
    NoHandwritingError
        If the page has nothing to measure.
    """
    check_dpi(dpi)
    decoded = load_page(source, page)
    ink, reduction = find_page_ink(decoded)
    return describe_ink(ink, reduction, decoded, WHOLE_PAGE, dpi)


def embed(
    source: str | os.PathLike[str] | np.ndarray,
    page: int = 1,
    box: Box = WHOLE_PAGE,
    published: bool = False,
) -> Handprint:
    """Compute the handprint of a page: the embedding by which `rex.Hands` compares writers.

    Parameters
    ----------
    source : path or (height, width) ndarray of uint8
        An image or a PDF, or a grey page.
    page : int
        The page of the file, counted from 1.
    box : tuple of float
        The left, top, right and bottom of the part to use, as shares of the page from 0 to 1.
    published : bool
        Whether to add the features that the published co-training needs.

    Returns
    -------
    Handprint

    Raises
    ------
    UnreadableError, NoHandwritingError
        As for `describe`.
    """
    ink, _ = find_page_ink(load_page(source, page), validate_box(box))
    profile = Readings(ink, dpi=None, reduction=1).profiles[0]
    handprint = handprint_of(ink, profile)
    if published:
        return replace(handprint, published=published_features(ink))
    return handprint


def describe_pages(path: str | os.PathLike[str], dpi: float | None = None) -> Iterator[Description]:
    """Yield what `describe` gives for each page of a PDF or TIFF. A blank page raises its error."""
    for page in range(1, count_pages(Path(path)) + 1):
        yield describe(path, page, dpi)


def index_page(page: Page, region: Box, dpi: float | None) -> tuple[Description, Handprint]:
    """Compute all that is stored about a document, which is a region of a page, from one `Ink`."""
    ink, reduction = find_page_ink(page, region)
    description = describe_ink(ink, reduction, page, region, dpi)
    return description, handprint_of(ink, description.profile)


def describe_ink(
    ink: Ink, reduction: int, page: Page, region: Box, dpi: float | None
) -> Description:
    """Measure ink that has been found already.

    Parameters
    ----------
    ink : Ink
    reduction : int
        The factor that `find_page_ink` returned with the ink.
    page : Page
    region : Box
        The part of `page` in which the ink was sought.
    dpi : float or None
        The resolution of the file. It overrides the one that `page` gives.

    Returns
    -------
    Description
    """
    if not dpi:
        dpi = page.dpi * page.reduction if page.dpi else None
    total_reduction = page.reduction * reduction
    readings = Readings(ink, dpi / total_reduction if dpi else None, total_reduction)
    with np.errstate(divide="ignore", invalid="ignore"):
        values = {name: _measure(descriptor, readings) for name, descriptor in DESCRIPTORS.items()}
    return Description(
        values=values,
        profile=readings.profiles[0].astype(np.float32).astype(float),
        skew=round(math.degrees(ink.skew), 2),
        dpi=round(dpi, 1) if dpi else None,
        sample=_fullest_window(ink, region),
    )


@cache
def warm_up() -> None:
    """Load the kernels, or on the very first run compile them, by measuring a synthetic page."""
    image = draw_page(Style(size=12), columns=26, lines=3)
    index_page(Page(image, dpi=None, reduction=1), WHOLE_PAGE, dpi=None)
    nearest_neighbours(np.eye(2, dtype=np.float32), 1)


def find_page_ink(page: Page, region: Box = WHOLE_PAGE) -> tuple[Ink, int]:
    """Find the handwriting in a region of a page, at a lower resolution if the pen is very broad.

    Returns
    -------
    ink : Ink
        Its pixels are those of the region, after the reduction.
    reduction : int
        The factor by which the region was reduced, which is usually 1.
    """
    ink = _find_reduced_ink(page, region, 1)
    pen = ink.contours.pen * ink.size / UNITS_PER_SIZE
    needed_reduction = math.ceil(pen / MAX_PEN)
    if needed_reduction <= 1:
        return ink, 1
    reduction = needed_reduction + 1
    return _find_reduced_ink(page, region, reduction), reduction


def load_page(source: str | os.PathLike[str] | np.ndarray, page: int) -> Page:
    """Decode a page of a file, counted from 1, or wrap a (height, width) uint8 array as a page."""
    if not isinstance(source, np.ndarray):
        return read_page(Path(source), page)
    if source.ndim != 2 or source.dtype != np.uint8:
        raise TypeError("an array must be (height, width) and of type uint8")
    return Page(Image.fromarray(source), dpi=None, reduction=1)


def _find_reduced_ink(page: Page, region: Box, reduction: int) -> Ink:
    def pixels_of(image: Image.Image) -> np.ndarray:
        if region != WHOLE_PAGE:
            image = crop_to_box(image, region)
        if reduction != 1:
            image = image.reduce(reduction)
        return np.array(image)

    allowed = pixels_of(page.allowed) if page.allowed else None
    return find_ink(pixels_of(page.image), allowed, page.threshold)


def _measure(descriptor: Descriptor, readings: Readings) -> Value:
    try:
        estimates = descriptor.measure(readings)
    except UnmeasurableError as reason:
        return Value(None, reason=str(reason))
    if not np.isfinite(estimates[0]):
        return Value(None, reason="there is too little writing")
    value = round(float(estimates[0]), DECIMALS)
    resamples = estimates[1:][np.isfinite(estimates[1:])]
    if readings.resampled_patch_count < MIN_PATCHES or len(resamples) < 2:
        return Value(value)
    return Value(value, uncertainty=round(float(resamples.std(ddof=1)), DECIMALS))


def _fullest_window(ink: Ink, region: Box) -> Box:
    """Find the window of `SAMPLE_EXTENT` that holds the most strokes, in shares of the page."""
    cell_side = SAMPLE_CELL * ink.size
    rows, columns = (int(side / cell_side) + 1 for side in ink.shape)
    stroke_rows = (ink.strokes.y / cell_side).astype(int)
    stroke_columns = (ink.strokes.x / cell_side).astype(int)
    counts = np.bincount(stroke_rows * columns + stroke_columns, minlength=rows * columns)
    window_columns, window_rows = (side // SAMPLE_CELL for side in SAMPLE_EXTENT)
    fullness = cv2.GaussianBlur(
        np.sqrt(counts.reshape(rows, columns), dtype=np.float32),
        (0, 0),
        sigmaX=window_columns / 3,
        sigmaY=window_rows / 3,
        borderType=cv2.BORDER_CONSTANT,
    )
    row, column = divmod(int(fullness.argmax()), columns)

    # Place the window in shares of the region, and then the region on the page.
    region_pixels = np.array(ink.shape[::-1])
    extent = np.minimum(np.multiply(SAMPLE_EXTENT, ink.size) / region_pixels, 1)
    centre = (np.array([column, row]) + 0.5) * cell_side / region_pixels
    corner = (centre - extent / 2).clip(0, 1 - extent)
    region_corner = np.array(region[:2])
    region_extent = np.subtract(region[2:], region[:2])
    left, top = region_corner + corner * region_extent
    right, bottom = region_corner + (corner + extent) * region_extent
    return float(left), float(top), float(right), float(bottom)
