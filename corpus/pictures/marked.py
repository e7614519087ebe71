"""Pages and crops with stroke shapes marked, held within the HTML so that no upload is stored."""

import base64
from dataclasses import dataclass
from typing import Any

import numpy as np
from PIL import Image

from corpus.pictures.pyramid import encoded
from corpus.pictures.sheet import Sheet
from corpus.pictures.svg import spelt
from rex.writers.retrieval.explanation import Explanation, Shape

LONGEST = 1800  # px of a whole page
CROP = 3.2  # sizes across a crop: a letter and its neighbours
CROP_PIXELS = 200
CROPS = 2  # of each shape, on each page
COLOURS = ("#d55e00", "#0072b2", "#009e73", "#cc3399", "#b08000", "#5b3fc4")
DIFFERING = "#e0201b"


@dataclass(frozen=True)
class Picture:
    """Drawn in an SVG whose units are the page's pixels."""

    address: str
    left: int
    top: int
    width: int
    height: int


def whole(sheet: Sheet) -> Picture:
    return Picture(inline(sheet.page().whole(LONGEST)), 0, 0, *sheet.page().size)


def crop(sheet: Sheet, stretch: np.ndarray) -> Picture:
    points, side = sheet.on_page(stretch), round(CROP * sheet.size_of_writing())
    left, top = ((points.min(axis=0) + points.max(axis=0) - side) / 2).astype(int).tolist()
    image = sheet.page().image.crop((left, top, left + side, top + side))
    return Picture(inline(image.resize((CROP_PIXELS,) * 2)), left, top, side, side)


def path_of(sheet: Sheet, stretches: list[np.ndarray]) -> str:
    return "".join(f"M{spelt(sheet.on_page(own))}" for own in stretches)


def shown(sheets: list[Sheet], why: Explanation) -> dict[str, Any]:
    """An explanation as plain data, for a page or a report to draw."""
    shared = zip(why.shared, COLOURS, strict=False)
    return {
        "shared": [_shape(sheets, own, colour) for own, colour in shared],
        "differing": [_shape(sheets, own, DIFFERING) for own in why.differing],
        "terms": {
            "count": len(why.terms),
            "for": float(why.terms.clip(0).sum()),
            "against": float(-why.terms.clip(None, 0).sum()),
        },
    }


def _shape(sheets: list[Sheet], shape: Shape, colour: str) -> dict[str, Any]:
    sides = [
        {
            "path": path_of(sheet, own),
            "label": sheet.on_page(own[0])[0].round().tolist(),
            "crops": [(vars(crop(sheet, one)), path_of(sheet, [one])) for one in own[:CROPS]],
        }
        for sheet, own in zip(sheets, shape.instances, strict=True)
    ]
    share = None if np.isnan(shape.share) else 100 * shape.share
    return {"adds": shape.adds, "share": share, "colour": colour, "sides": sides}


def inline(image: Image.Image) -> str:
    data, kind = encoded(image)
    return f"data:{kind};base64,{base64.b64encode(data).decode()}"
