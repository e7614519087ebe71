"""Draw a result's pictures as SVG that stands alone, from the explanation recorded with it.

A result may have come from an archive, so its explanation is escaped, and may refer to no file
but the exhibits of its examination. A view is the left, top, width and height of a `viewBox`.
"""

from typing import Any

from django.utils.html import format_html, format_html_join

from corpus.pictures.marked import image_data_uri
from corpus.pictures.plot import Series, plot
from corpus.pictures.sheet import cached_sheet
from rex.boxes import WHOLE_PAGE
from verification.models import Examination, Result

MAX_PAGE_SIDE = 1400  # px
MAX_SHARED_SHAPES = 4  # that are shown close up
MAX_DIFFERING_SHAPES = 2
# How many pictures fit across a page of the report. `casework.typ` sorts them by this.
LARGE_ACROSS = 2
CLOSE_UPS_ACROSS = 6

INK_COLOUR = "#26211a"
ALIGNED_COLOUR = "#d55e00"
DEPARTURE_COLOUR = "#f3a6c8"
STEADINESS_DOTS = {"stable": ("#56b4e9", 1), "variable": ("#f5c15a", 2.2)}  # colour, relative size

# Marks grow with their picture: so many of each fit across its width.
SHAPE_MARKS_ACROSS = 220
DEPARTURE_DOTS_ACROSS = 25
STABLE_DOTS_ACROSS = 60
MIN_SHAPE_MARK_WIDTH = 3  # px
PEN_STROKE_WIDTH = 2  # SVG units

Picture = dict[str, Any]  # Its `caption`, its `svg`, and how many of its like fit `across` a page.


def pictures_of(result: Result) -> list[Picture]:
    """Return the pictures that explain a result. Some results have no explanation."""
    explanation = result.why
    if not explanation:
        return []
    if "pages" in explanation:
        return _marked_pages(result.examination, explanation) + _close_ups(explanation)
    if explanation["kind"] == "acceleration":
        return _dynamics_plots(explanation)
    return _signature_pictures(explanation) + _dynamics_plots(explanation)


def marked_image(image: dict[str, Any], marks: list[tuple[str, str]]) -> str:
    """Return an SVG of an image under marks, each of which is a path and its colour.

    The image has a data URL as its `address`, and its `left`, `top`, `width` and `height` in px.
    """
    view = [image[key] for key in ("left", "top", "width", "height")]
    if not image["address"].startswith("data:image/"):
        raise ValueError("a picture is not held within its record")
    image_element = format_html(
        '<image href="{}" x="{}" y="{}" width="{}" height="{}" preserveAspectRatio="none"/>',
        image["address"],
        *view,
    )
    mark_width = max(image["width"] / SHAPE_MARKS_ACROSS, MIN_SHAPE_MARK_WIDTH)
    strokes = [_stroke(path, colour, mark_width) for path, colour in marks]
    return _svg(view, [image_element, *strokes])


def _marked_pages(examination: Examination, explanation: dict[str, Any]) -> list[Picture]:
    """Draw the questioned page and the nearest known one, with the shapes that they share."""
    pictures = []
    digests = [exhibit["digest"] for exhibit in examination.exhibits]
    pages = zip(("Questioned", "Known"), explanation["pages"], strict=True)
    for side, (role, page) in enumerate(pages):
        if page["digest"] not in digests:
            raise ValueError("a picture is not of one of its exhibits")
        sheet = cached_sheet(examination.case.path_of(page["digest"]), page["page"], WHOLE_PAGE)
        image = page | {"address": image_data_uri(sheet.page().whole(MAX_PAGE_SIDE))}
        marks = [(shape["sides"][side]["path"], shape["colour"]) for shape in explanation["shared"]]
        caption = f"{role}: {page['title']}, with the shapes that they share"
        pictures.append(_picture(caption, marked_image(image, marks)))
    return pictures


def _close_ups(explanation: dict[str, Any]) -> list[Picture]:
    """Draw an instance on each page of the most alike shapes, and of the least alike."""
    shapes_by_heading = {
        "Shared": explanation["shared"][:MAX_SHARED_SHAPES],
        "Least alike": explanation["differing"][:MAX_DIFFERING_SHAPES],
    }
    pictures = []
    for heading, shapes in shapes_by_heading.items():
        for number, shape in enumerate(shapes, 1):
            for role, side in zip(("questioned", "known"), shape["sides"], strict=True):
                image, path = side["crops"][0]
                svg = marked_image(image, [(path, shape["colour"])])
                pictures.append(_picture(f"{heading} {number}, {role}", svg, CLOSE_UPS_ACROSS))
    return pictures


def _signature_pictures(explanation: dict[str, Any]) -> list[Picture]:
    """Draw the questioned signature, the nearest known one, and for scans one over the other."""
    kind = explanation["kind"]
    known_name = explanation["nearest"]

    questioned_view = explanation["questioned_view"]
    _, _, questioned_width, _ = questioned_view
    questioned_ink = _ink(kind, explanation["questioned"], INK_COLOUR)
    departure_size = questioned_width / DEPARTURE_DOTS_ACROSS
    departures = _stroke(explanation["departures"], DEPARTURE_COLOUR, departure_size)
    questioned_svg = _svg(questioned_view, [departures, questioned_ink])

    known_ink = _ink(kind, explanation["known"], INK_COLOUR)
    known_svg = _svg(explanation["known_view"], [*_steadiness_marks(explanation), known_ink])

    pictures = [
        _picture("Questioned. Marked: where no known signature comes near", questioned_svg),
        _picture(f"{known_name}. Small marks are stable, and large ones variable", known_svg),
    ]
    if "aligned" in explanation:
        aligned_ink = _ink(kind, explanation["aligned"], ALIGNED_COLOUR)
        overlay = _svg(questioned_view, [aligned_ink, questioned_ink])
        caption = f"{known_name}, in orange, aligned to the questioned one"
        pictures.append(_picture(caption, overlay))
    return pictures


def _steadiness_marks(explanation: dict[str, Any]) -> list[str]:
    _, _, width, _ = explanation["known_view"]
    marks = []
    for steadiness, dots in explanation["regions"]:
        if steadiness in STEADINESS_DOTS:
            colour, relative_size = STEADINESS_DOTS[steadiness]
            marks.append(_stroke(dots, colour, relative_size * width / STABLE_DOTS_ACROSS))
    return marks


def _dynamics_plots(explanation: dict[str, Any]) -> list[Picture]:
    """Plot each quantity that a pen recorded, such as speed, for both signatures."""
    pictures = []
    for quantity, questioned_values, known_values, _ in explanation.get("along", []):
        series = [
            Series("Questioned", list(enumerate(questioned_values))),
            Series(explanation["nearest"], list(enumerate(known_values))),
        ]
        svg = plot(quantity, series, "Samples", quantity)
        pictures.append(_picture(f"{quantity} along the stroke", svg))
    return pictures


def _picture(caption: str, svg: str, across: int = LARGE_ACROSS) -> Picture:
    return {"caption": caption, "svg": svg, "across": across}


def _ink(kind: str, path: str, colour: str) -> str:
    """Draw a signature. A pen's path is its strokes, and a scan's is the outline of its ink."""
    if kind == "pen":
        return _stroke(path, colour, PEN_STROKE_WIDTH)
    return format_html('<path d="{}" fill="{}" fill-rule="evenodd" opacity="0.8"/>', path, colour)


def _stroke(path: str, colour: str, width: float) -> str:
    return format_html(
        '<path d="{}" fill="none" stroke="{}" stroke-width="{}" stroke-linecap="round"/>',
        path,
        colour,
        width,
    )


def _svg(view: list[float], elements: list[str]) -> str:
    view_box = " ".join(str(float(number)) for number in view)
    body = format_html_join("", "{}", ((element,) for element in elements))
    return format_html(
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="{}">{}</svg>', view_box, body
    )
