"""Pages and crops with stroke shapes marked on them.

The images are held within the HTML, so that an uploaded page never has to be stored.
"""

import base64
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from PIL import Image

from corpus.pictures.pyramid import encode_for_browser
from corpus.pictures.sheet import Sheet
from corpus.pictures.svg import format_svg_points
from rex.writers.retrieval.explanation import Explanation, Shape

MAX_PAGE_SIDE = 1800  # px of a whole page, as it is shown
CROP_SIZES = 3.2  # sizes of the writing across a crop: a letter and its neighbours
CROP_PIXELS = 200  # the side of a crop, as it is shown
MAX_CROPS = 2  # of each shape, on each page
SHARED_COLOURS = ("#d55e00", "#0072b2", "#009e73", "#cc3399", "#b08000", "#5b3fc4")
DIFFERING_COLOUR = "#e0201b"


@dataclass(frozen=True)
class Picture:
    """An image as a data URI, and its place in an SVG whose units are the page's pixels."""

    address: str
    left: int
    top: int
    width: int
    height: int


def page_picture(sheet: Sheet) -> Picture:
    pyramid = sheet.page()
    return Picture(image_data_uri(pyramid.whole(MAX_PAGE_SIDE)), 0, 0, *pyramid.size)


def illustrate_explanation(sheets: list[Sheet], explanation: Explanation) -> dict[str, Any]:
    """Turn the explanation of two sheets' likeness into plain data, for a page or a report."""
    shared = [
        _mark_shape(sheets, shape, colour)
        for shape, colour in zip(explanation.shared, SHARED_COLOURS, strict=False)
    ]
    differing = [_mark_shape(sheets, shape, DIFFERING_COLOUR) for shape in explanation.differing]
    terms = explanation.terms
    return {
        "shared": shared,
        "differing": differing,
        "terms": {
            "count": len(terms),
            "for": float(terms.clip(0).sum()),
            "against": float(-terms.clip(None, 0).sum()),
        },
    }


def image_data_uri(image: Image.Image) -> str:
    """Encode an image as a data URI."""
    data, content_type = encode_for_browser(image)
    return f"data:{content_type};base64,{base64.b64encode(data).decode()}"


def _mark_shape(sheets: list[Sheet], shape: Shape, colour: str) -> dict[str, Any]:
    sides = [
        _mark_instances(sheet, stretches)
        for sheet, stretches in zip(sheets, shape.instances, strict=True)
    ]
    percent = None if np.isnan(shape.share) else 100 * shape.share
    return {"adds": shape.adds, "share": percent, "colour": colour, "sides": sides}


def _mark_instances(sheet: Sheet, stretches: list[np.ndarray]) -> dict[str, Any]:
    """Mark one shape on one sheet.

    Each stretch of contour is (n_points, 2) in the ink's pixels, and the clearest comes first.
    """
    label_position = sheet.on_page(stretches[0])[0]
    crops = [
        (asdict(_crop_around(sheet, stretch)), _svg_path(sheet, [stretch]))
        for stretch in stretches[:MAX_CROPS]
    ]
    return {
        "path": _svg_path(sheet, stretches),
        "label": label_position.round().tolist(),
        "crops": crops,
    }


def _crop_around(sheet: Sheet, stretch: np.ndarray) -> Picture:
    points = sheet.on_page(stretch)
    side = round(CROP_SIZES * sheet.size_of_writing())
    corner = (points.min(axis=0) + points.max(axis=0) - side) / 2
    left, top = corner.astype(int).tolist()
    crop = sheet.page().image.crop((left, top, left + side, top + side))
    return Picture(image_data_uri(crop.resize((CROP_PIXELS, CROP_PIXELS))), left, top, side, side)


def _svg_path(sheet: Sheet, stretches: list[np.ndarray]) -> str:
    return "".join(f"M{format_svg_points(sheet.on_page(stretch))}" for stretch in stretches)
