"""Describe a page: the one function behind the library, the commands, the API and the site."""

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

from rex.boxes import WHOLE_PAGE, Box, checked, cut
from rex.descriptors import DESCRIPTORS, Descriptor
from rex.ink.decode import Page, count_pages, read_page
from rex.ink.find import UNITS, Ink, find_ink
from rex.limits import check_dpi
from rex.measures import UnmeasurableError
from rex.readings import Readings
from rex.synthetic import Style, draw_page
from rex.version import PIPELINE
from rex.writers.handprint import Handprint, handprint_of
from rex.writers.methods import published_features
from rex.writers.nearest import nearest_others

BROADEST_PEN = 20  # px. Beyond that, strokes begin to look like stains, and the page is reduced.
SAMPLE = (30, 20)  # sizes: the stretch of writing that stands for a page in a gallery
FEWEST_PATCHES = 3  # to resample


@dataclass(frozen=True)
class Value:
    """A descriptor on one page. Without a value, `reason` says why."""

    value: float | None
    uncertainty: float | None = None  # the standard error, from resampling the page
    reason: str = ""


@dataclass(frozen=True)
class Description:
    """What Rex measured on one page. `description["slant"]` is a descriptor's value, or None."""

    values: dict[str, Value]
    profile: np.ndarray  # 180 shares, by degrees anticlockwise from the baseline
    skew: float  # degrees anticlockwise
    dpi: float | None
    sample: Box
    pipeline: int = PIPELINE

    def __getitem__(self, name: str) -> float | None:
        return self.values[name].value

    def as_json(self) -> dict[str, Any]:
        values = self.values.items()
        return {name: own.value for name, own in values} | {
            "uncertainty": {name: own.uncertainty for name, own in values},
            "unmeasured": {name: own.reason for name, own in values if own.reason},
            "skew": self.skew,
            "dpi": self.dpi,
            "pipeline": self.pipeline,
            "profile": self.profile.round(7).tolist(),
        }


def describe(
    source: str | os.PathLike[str] | np.ndarray, page: int = 1, dpi: float | None = None
) -> Description:
    """Measure one page of a file, or a (height, width) uint8 array.

    `dpi` overrides the file's resolution. Raises `UnreadableError` or `NoHandwritingError`.
    """
    check_dpi(dpi)
    read = page_of(source, page)
    return describe_ink(*ink_in(read), read, WHOLE_PAGE, dpi)


def embed(
    source: str | os.PathLike[str] | np.ndarray,
    page: int = 1,
    box: Box = WHOLE_PAGE,
    published: bool = False,
) -> Handprint:
    """The handprint of a page or a part of it. The published co-training needs `published`."""
    ink, _ = ink_in(page_of(source, page), checked(box))
    handprint = handprint_of(ink, Readings(ink, None, 1).profiles[0])
    return replace(handprint, published=published_features(ink)) if published else handprint


def describe_pages(path: str | os.PathLike[str], dpi: float | None = None) -> Iterator[Description]:
    """Measure each page of a PDF or TIFF in turn."""
    for page in range(1, count_pages(Path(path)) + 1):
        yield describe(path, page, dpi)


def index_page(page: Page, region: Box, dpi: float | None) -> tuple[Description, Handprint]:
    """All that is stored of a document, from one look at its ink."""
    ink, reduced = ink_in(page, region)
    description = describe_ink(ink, reduced, page, region, dpi)
    return description, handprint_of(ink, description.profile)


def describe_ink(ink: Ink, reduced: int, page: Page, region: Box, dpi: float | None) -> Description:
    dpi = dpi or (page.dpi and page.dpi * page.reduction)
    reduction = page.reduction * reduced
    readings = Readings(ink, dpi and dpi / reduction, reduction)
    with np.errstate(divide="ignore", invalid="ignore"):
        values = {name: _value(descriptor, readings) for name, descriptor in DESCRIPTORS.items()}
    return Description(
        values=values,
        profile=readings.profiles[0].astype(np.float32).astype(float),
        skew=round(math.degrees(ink.skew), 2),
        dpi=dpi and round(dpi, 1),
        sample=_sample(ink, region),
    )


@cache
def warm_up() -> None:
    """Load the kernels, or on the very first run compile them, by measuring a synthetic page."""
    index_page(Page(draw_page(Style(size=12), columns=26, lines=3), None, 1), WHOLE_PAGE, None)
    nearest_others(np.eye(2, dtype=np.float32), 1)


def ink_in(page: Page, region: Box = WHOLE_PAGE) -> tuple[Ink, int]:
    """The ink within a region, and the factor by which the page was reduced to find it."""

    def part(image: Image.Image, factor: int) -> np.ndarray:
        image = image if region == WHOLE_PAGE else cut(image, region)
        return np.array(image if factor == 1 else image.reduce(factor))

    def find(factor: int) -> tuple[Ink, int]:
        allowed = part(page.allowed, factor) if page.allowed else None
        return find_ink(part(page.image, factor), allowed, page.threshold), factor

    ink, _ = find(1)
    factor = math.ceil(ink.contours.pen * ink.size / UNITS / BROADEST_PEN)
    return (ink, 1) if factor <= 1 else find(factor + 1)


def page_of(source: str | os.PathLike[str] | np.ndarray, page: int) -> Page:
    if not isinstance(source, np.ndarray):
        return read_page(Path(source), page)
    if source.ndim != 2 or source.dtype != np.uint8:
        raise TypeError("an array must be (height, width) and of type uint8")
    return Page(Image.fromarray(source), None, 1)


def _value(descriptor: Descriptor, readings: Readings) -> Value:
    try:
        rows = descriptor.measure(readings)
    except UnmeasurableError as reason:
        return Value(None, reason=str(reason))
    if not np.isfinite(rows[0]):
        return Value(None, reason="there is too little writing")
    resampled = rows[1:][np.isfinite(rows[1:])]
    enough = (readings.draws != 1).any(axis=0).sum() >= FEWEST_PATCHES and len(resampled) > 1
    uncertainty = round(float(resampled.std(ddof=1)), 4) if enough else None
    return Value(round(float(rows[0]), 4), uncertainty)


def _sample(ink: Ink, region: Box) -> Box:
    """The window with the most writing in it."""
    cell = 2 * ink.size
    rows, columns = (int(side / cell) + 1 for side in ink.shape)
    strokes = (ink.strokes.y / cell).astype(int) * columns + (ink.strokes.x / cell).astype(int)
    counts = np.bincount(strokes, minlength=rows * columns).reshape(rows, columns)
    window = (SAMPLE[0] // 2, SAMPLE[1] // 2)
    fullness = cv2.GaussianBlur(
        np.sqrt(counts, dtype=np.float32),
        (0, 0),
        sigmaX=window[0] / 3,
        sigmaY=window[1] / 3,
        borderType=cv2.BORDER_CONSTANT,
    )
    row, column = divmod(int(fullness.argmax()), columns)
    page = np.array(ink.shape[::-1])
    extent = np.minimum(np.multiply(SAMPLE, ink.size) / page, 1)
    corner = ((np.array([column, row]) + 0.5) * cell / page - extent / 2).clip(0, 1 - extent)
    origin, scale = np.array(region[:2]), np.subtract(region[2:], region[:2])
    left, top, right, foot = np.r_[origin + corner * scale, origin + (corner + extent) * scale]
    return float(left), float(top), float(right), float(foot)
