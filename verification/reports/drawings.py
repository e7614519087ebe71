"""A result's pictures as SVG that stands alone, from what was recorded with it."""

from typing import Any

from django.utils.html import format_html, format_html_join

from corpus.pictures.marked import image_data_uri
from corpus.pictures.plot import Series, plot
from corpus.pictures.sheet import cached_sheet
from rex.boxes import WHOLE_PAGE
from verification.models import Result

LONGEST = 1400  # px of a page
SHAPES = 4  # that are shown close up
DOTS = {"stable": ("#56b4e9", 1), "variable": ("#f5c15a", 2.2)}  # colour and size

Picture = dict[str, Any]


def of(result: Result) -> list[Picture]:
    """Each has its `caption`, its `svg`, and how many of its like fit `across` a page."""
    if not (why := result.why):
        return []
    if "pages" in why:
        return _handwriting(result, why)
    along = [
        _picture(
            f"{name} along the stroke",
            plot(
                name,
                [
                    Series("Questioned", [*enumerate(mine)]),
                    Series(why["nearest"], [*enumerate(theirs)]),
                ],
                "Samples",
                name,
            ),
            2,
        )
        for name, mine, theirs, _ in why.get("along", [])
    ]
    return along if why["kind"] == "acceleration" else _signature(why) + along


def marked(picture: dict[str, Any], marks: list[tuple[str, str]]) -> str:
    """An image under coloured paths."""
    view = [picture[key] for key in ("left", "top", "width", "height")]
    if not picture["address"].startswith("data:image/"):
        raise ValueError("a picture is not held within its record")
    image = format_html(
        '<image href="{}" x="{}" y="{}" width="{}" height="{}" preserveAspectRatio="none"/>',
        picture["address"],
        *view,
    )
    width = max(view[2] / 220, 3)
    return _svg(view, [image, *(_stroke(path, colour, width) for path, colour in marks)])


def _handwriting(result: Result, why: dict[str, Any]) -> list[Picture]:
    found = []
    for side, (role, page) in enumerate(zip(("Questioned", "Known"), why["pages"], strict=True)):
        if page["digest"] not in (own["digest"] for own in result.examination.exhibits):
            raise ValueError("a picture is not of one of its exhibits")
        sheet = cached_sheet(
            result.examination.case.path_of(page["digest"]), page["page"], WHOLE_PAGE
        )
        marks = [(own["sides"][side]["path"], own["colour"]) for own in why["shared"]]
        drawn = marked(page | {"address": image_data_uri(sheet.page().whole(LONGEST))}, marks)
        found.append(
            _picture(f"{role}: {page['title']}, with the shapes that they share", drawn, 2)
        )
    for name, shapes in (("Shared", why["shared"][:SHAPES]), ("Least alike", why["differing"][:2])):
        for number, shape in enumerate(shapes, 1):
            for role, side in zip(("questioned", "known"), shape["sides"], strict=True):
                picture, path = side["crops"][0]
                found.append(
                    _picture(
                        f"{name} {number}, {role}", marked(picture, [(path, shape["colour"])]), 6
                    )
                )
    return found


def _signature(why: dict[str, Any]) -> list[Picture]:
    def ink(path: str, colour: str = "#26211a") -> str:
        if why["kind"] == "pen":
            return _stroke(path, colour, 2)
        return format_html(
            '<path d="{}" fill="{}" fill-rule="evenodd" opacity="0.8"/>', path, colour
        )

    view, theirs = why["questioned_view"], why["known_view"]
    departures = _stroke(why["departures"], "#f3a6c8", view[2] / 25)
    regions = [
        _stroke(dots, DOTS[name][0], DOTS[name][1] * theirs[2] / 60)
        for name, dots in why["regions"]
        if name in DOTS
    ]
    found = [
        _picture(
            "Questioned. Marked: where no known signature comes near",
            _svg(view, [departures, ink(why["questioned"])]),
            2,
        ),
        _picture(
            f"{why['nearest']}. Small marks are stable, and large ones variable",
            _svg(theirs, [*regions, ink(why["known"])]),
            2,
        ),
    ]
    if "aligned" in why:
        overlay = _svg(view, [ink(why["aligned"], "#d55e00"), ink(why["questioned"])])
        found.append(
            _picture(f"{why['nearest']}, in orange, aligned to the questioned one", overlay, 2)
        )
    return found


def _picture(caption: str, svg: str, across: int) -> Picture:
    return {"caption": caption, "svg": svg, "across": across}


def _stroke(path: str, colour: str, width: float) -> str:
    return format_html(
        '<path d="{}" fill="none" stroke="{}" stroke-width="{}" stroke-linecap="round"/>',
        path,
        colour,
        width,
    )


def _svg(view: list[float], parts: list[str]) -> str:
    box, inner = " ".join(str(float(own)) for own in view), format_html_join("", "{}", zip(parts))
    return format_html('<svg xmlns="http://www.w3.org/2000/svg" viewBox="{}">{}</svg>', box, inner)
