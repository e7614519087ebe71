"""The comparison chart: crops in rows, known beside questioned, at one scale."""

from collections.abc import Hashable, Iterable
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

MAX_CROPS = 400  # in the chart of one case
MAX_SEARCHED_PAGES = 60
MAX_MATCHES_PER_PAGE = 6
ASSUMED_DPI = 300  # if neither the file nor the examiner gives a resolution

# The longer side of a crop's picture, in px. A small crop is enlarged so that arrows are smooth.
MIN_PICTURE_SIDE = 400
MAX_PICTURE_SIDE = 1600

ARROW_COLOUR = "#d0261a"
ARROW_WIDTHS_PER_SIDE = 90  # An arrow's shaft is this many times thinner than the longer side.
ARROWHEAD_LENGTH = 5  # widths of the shaft
ARROWHEAD_SPREAD = 0.4  # lengths of the head, to either side of the shaft


@dataclass(frozen=True)
class Cell:
    """A crop with its true size."""

    crop: Crop
    width: float  # mm
    dpi_is_assumed: bool


type Rows = dict[str, dict[str, list[Cell]]]  # by the row's name, and then by role


@transaction.atomic
def add_crop(
    exhibit: Exhibit, who: str, row: str, box: list[float], page: int = 1, **marks: Any
) -> Crop:
    """Add a box on an exhibit to a row of the chart. `marks` are its `remark` and its `arrows`.

    If the row has a crop at this very place already, that one is returned.
    """
    keeping.check_page(exhibit, page)
    log.lock(exhibit.case)
    row_name = clean_text(row)
    for crop in exhibit.crops.filter(row=row_name, page=page):
        if tuple(crop.box) == tuple(validate_box(box)):
            return crop
    log.record(exhibit.case, who, f"Added a crop of {exhibit.name} to the chart's row {row}.")
    if Crop.objects.filter(exhibit__case=exhibit.case).count() >= MAX_CROPS:
        raise InputError(f"A chart holds {MAX_CROPS} crops at most.")
    return Crop.objects.create(
        exhibit=exhibit, row=row_name, page=page, box=validate_box(box), **marks
    )


@transaction.atomic
def edit_crop(crop: Crop, who: str, **changes: Any) -> None:
    for field, value in changes.items():
        what = f"Set the {field} of a crop in the row {crop.row} to: {value}"
        log.record(crop.exhibit.case, who, what)
        setattr(crop, field, value)
    crop.save(update_fields=changes)


@transaction.atomic
def remove_crop(crop: Crop, who: str) -> None:
    log.record(crop.exhibit.case, who, f"Removed a crop from the chart's row {crop.row}.")
    crop.delete()


def present_rows(case: Case) -> Rows:
    """Return the case's chart as it is at this moment."""
    return _arrange_in_rows(frozen_charts.present_crops(case))


def rows_in_report(examination: Examination) -> Rows:
    """Return the chart that an examination's report shows, which may be a frozen one."""
    return _arrange_in_rows(frozen_charts.crops_of(examination))


def scale_remark(rows: Rows) -> str:
    """Return a sentence that names the exhibits whose resolution is assumed, if there are any."""
    names = []
    for row in rows.values():
        for cells in row.values():
            names += [cell.crop.exhibit.name for cell in cells if cell.dpi_is_assumed]
    if not names:
        return ""
    distinct_names = ", ".join(dict.fromkeys(names))
    return f"The scale rests on an assumed {ASSUMED_DPI} dpi for {distinct_names}."


def crop_picture(crop: Crop) -> Image.Image:
    """Return a crop's part of its page, with its arrows drawn on it."""
    page_image = _whole_page(crop.exhibit, crop.page).decoded().image
    image = crop_to_box(page_image, tuple(crop.box))
    longer_side = max(image.size)
    enlargement = max(MIN_PICTURE_SIDE / longer_side, 1)
    scale = min(enlargement, MAX_PICTURE_SIDE / longer_side)
    scaled_size = np.maximum(np.multiply(image.size, scale).round(), 1)
    image = image.resize(scaled_size.astype(int).tolist())
    for arrow in crop.arrows:
        _draw_arrow(image, arrow)
    return image


def find_elsewhere(exhibit: Exhibit, page: int, box: Box) -> list[dict[str, Any]]:
    """Look for the letter form in a box on the pages of all the case's exhibits of that kind.

    Each match has its `exhibit`, `page`, `likeness` and `box`. On each page the best comes first.
    """
    keeping.check_page(exhibit, page)
    pages = [
        (candidate, page_number)
        for candidate in exhibit.case.exhibits.filter(kind=exhibit.kind)
        for page_number in _page_numbers(candidate)
    ]
    matches_by_page = instances.find_instances(
        _whole_page(exhibit, page),
        box,
        pages[:MAX_SEARCHED_PAGES],
        _searched_region,
        MAX_MATCHES_PER_PAGE,
    )
    return [
        {"exhibit": candidate, "page": page_number, "likeness": likeness, "box": match_box}
        for (candidate, page_number), matches in matches_by_page
        for likeness, match_box in matches
    ]


def _arrange_in_rows(crops: list[Crop]) -> Rows:
    rows: Rows = {}
    page_widths: dict[Hashable, tuple[float, bool]] = {}
    for crop in crops:
        page_key = (crop.exhibit.digest, crop.exhibit.dpi, crop.page)
        if page_key not in page_widths:
            page_widths[page_key] = _page_width(crop.exhibit, crop.page)
        page_width, dpi_is_assumed = page_widths[page_key]
        left, _, right, _ = crop.box
        cell = Cell(crop, round(page_width * (right - left), 2), dpi_is_assumed)
        row = rows.setdefault(crop.row, {role: [] for role in Exhibit.Role.values})
        row[crop.exhibit.role].append(cell)
    return rows


def _page_width(exhibit: Exhibit, page: int) -> tuple[float, bool]:
    """Return a page's width in mm, and whether that rests on an assumed resolution."""
    sheet = _whole_page(exhibit, page)
    decoded = sheet.decoded()
    # The examiner gives the resolution of the file, which may have been reduced in decoding.
    dpi = exhibit.dpi / decoded.reduction if exhibit.dpi else decoded.dpi
    width_px, _ = sheet.size()
    return MM_PER_INCH * width_px / (dpi or ASSUMED_DPI), not dpi


def _draw_arrow(image: Image.Image, arrow: list[float]) -> None:
    """Draw an arrow that is given as x and y of its tail and its tip, in shares of the image."""
    shaft_width = max(image.size) / ARROW_WIDTHS_PER_SIDE
    # Points are complex numbers here, so that a product turns them.
    tail, tip = (np.reshape(arrow, (2, 2)) * image.size) @ (1, 1j)
    tip_to_base = ARROWHEAD_LENGTH * shaft_width * np.exp(1j * np.angle(tail - tip))
    shaft = [tail, tip + tip_to_base]
    head = [
        tip,
        tip + tip_to_base * complex(1, ARROWHEAD_SPREAD),
        tip + tip_to_base * complex(1, -ARROWHEAD_SPREAD),
    ]
    draw = ImageDraw.Draw(image)
    draw.line([(point.real, point.imag) for point in shaft], ARROW_COLOUR, round(shaft_width))
    draw.polygon([(point.real, point.imag) for point in head], ARROW_COLOUR)


def _whole_page(exhibit: Exhibit, page: int) -> Sheet:
    return cached_sheet(exhibit.case.path_of(exhibit.digest), page, WHOLE_PAGE)


def _page_numbers(exhibit: Exhibit) -> Iterable[int]:
    return [exhibit.page] if exhibit.box else range(1, exhibit.pages + 1)


def _searched_region(exhibit_and_page: tuple[Exhibit, int]) -> Sheet:
    exhibit, page = exhibit_and_page
    return Sheet(exhibit.case.path_of(exhibit.digest), page, tuple(exhibit.box) or WHOLE_PAGE)
