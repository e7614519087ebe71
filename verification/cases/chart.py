"""The comparison chart: crops in rows, known beside questioned, at one scale."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
from django.db import transaction
from PIL import Image, ImageDraw

from corpus.labels.label import clean_text
from corpus.letters import instances
from corpus.pictures.sheet import Sheet, cached_sheet
from rex.boxes import WHOLE_PAGE, Box, crop_to_box, validate_box
from rex.errors import InputError
from rex.measures import MM_PER_INCH
from verification.cases import frozen_charts, keeping, log
from verification.models import Case, Crop, Examination, Exhibit

MAX_CROPS = 400
MAX_SEARCHED = 60  # pages
FOUND = 6  # on each of them
ASSUMED_DPI = 300
SHARP = 400  # px that the longer side of a crop is enlarged to, so that its arrows are smooth
ARROW = "#d0261a"


@dataclass(frozen=True)
class Cell:
    crop: Crop
    width: float  # mm
    assumed: bool  # whether the resolution is


type Rows = dict[str, dict[str, list[Cell]]]  # by the row's name, and then by role


def sheet_in(exhibit: Exhibit, page: int, region: Box = WHOLE_PAGE) -> Sheet:
    return cached_sheet(exhibit.case.path_of(exhibit.digest), page, region)


@transaction.atomic
def add(
    who: str, exhibit: Exhibit, row: str, box: list[float], page: int = 1, **marks: Any
) -> Crop:
    """Or give the crop that the row has at this very place already."""
    keeping.check_page(exhibit, page)
    log.lock(exhibit.case)
    for crop in exhibit.crops.filter(row=clean_text(row), page=page):
        if tuple(crop.box) == tuple(validate_box(box)):
            return crop
    log.record(exhibit.case, who, f"Added a crop of {exhibit.name} to the chart's row {row}.")
    if Crop.objects.filter(exhibit__case=exhibit.case).count() >= MAX_CROPS:
        raise InputError(f"A chart holds {MAX_CROPS} crops at most.")
    return Crop.objects.create(
        exhibit=exhibit, row=clean_text(row), page=page, box=validate_box(box), **marks
    )


@transaction.atomic
def edit(crop: Crop, who: str, **changes: Any) -> None:
    for key, value in changes.items():
        log.record(
            crop.exhibit.case, who, f"Set the {key} of a crop in the row {crop.row} to: {value}"
        )
        setattr(crop, key, value)
    crop.save(update_fields=changes)


@transaction.atomic
def remove(crop: Crop, who: str) -> None:
    log.record(crop.exhibit.case, who, f"Removed a crop from the chart's row {crop.row}.")
    crop.delete()


def rows_of(case: Case) -> Rows:
    """The chart as it is now."""
    return _rows(frozen_charts.present_crops(case))


def rows_in_report(examination: Examination) -> Rows:
    return _rows(frozen_charts.crops_of(examination))


def _rows(crops: list[Crop]) -> Rows:
    rows: Rows = {}
    scales: dict[Hashable, tuple[float, bool]] = {}
    for crop in crops:
        page = (crop.exhibit.digest, crop.exhibit.dpi, crop.page)
        if page not in scales:
            scales[page] = _page_width(crop.exhibit, crop.page)
        width, assumed = scales[page]
        row = rows.setdefault(crop.row, {role: [] for role in Exhibit.Role.values})
        row[crop.exhibit.role].append(
            Cell(crop, round(width * (crop.box[2] - crop.box[0]), 2), assumed)
        )
    return rows


def _page_width(exhibit: Exhibit, page: int) -> tuple[float, bool]:
    """In mm, and whether that rests on an assumed resolution."""
    sheet = sheet_in(exhibit, page)
    dpi = exhibit.dpi / sheet.decoded().reduction if exhibit.dpi else sheet.decoded().dpi
    return MM_PER_INCH * sheet.size()[0] / (dpi or ASSUMED_DPI), not dpi


def picture(crop: Crop) -> Image.Image:
    image = crop_to_box(sheet_in(crop.exhibit, crop.page).decoded().image, tuple(crop.box))
    scale = min(max(SHARP / max(image.size), 1), 4 * SHARP / max(image.size))
    image = image.resize(np.maximum(np.multiply(image.size, scale).round(), 1).astype(int).tolist())
    draw, pen = ImageDraw.Draw(image), max(image.size) / 90
    for arrow in crop.arrows:
        tail, tip = (np.reshape(arrow, (2, 2)) * image.size) @ (1, 1j)
        back = 5 * pen * np.exp(1j * np.angle(tail - tip))
        head = [tip, tip + back * (1 + 0.4j), tip + back * (1 - 0.4j)]
        draw.line([(own.real, own.imag) for own in (tail, tip + back)], ARROW, round(pen))
        draw.polygon([(own.real, own.imag) for own in head], ARROW)
    return image


def elsewhere(exhibit: Exhibit, page: int, box: Box) -> list[dict[str, Any]]:
    """The form in a box, on every page of the case's exhibits: the likest first on each."""
    keeping.check_page(exhibit, page)
    places = [
        (own, number)
        for own in exhibit.case.exhibits.filter(kind=exhibit.kind)
        for number in ([own.page] if own.box else range(1, own.pages + 1))
    ][:MAX_SEARCHED]

    def open_one(place: tuple[Exhibit, int]) -> Sheet:
        own, number = place
        return Sheet(own.case.path_of(own.digest), number, tuple(own.box) or WHOLE_PAGE)

    found = instances.find_instances(sheet_in(exhibit, page), box, places, open_one, FOUND)
    return [
        {"exhibit": own, "page": number, "likeness": likeness, "box": where}
        for (own, number), instances in found
        for likeness, where in instances
    ]
