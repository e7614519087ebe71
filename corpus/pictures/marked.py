"""Pages and crops with stroke shapes marked, held within the HTML so that no upload is stored."""

import base64
from dataclasses import dataclass

import numpy as np
from PIL import Image

from corpus.pictures.pyramid import encoded
from corpus.pictures.sheet import Sheet
from corpus.pictures.svg import spelt

LONGEST = 1800  # px of a whole page
CROP = 3.2  # sizes across a crop: a letter and its neighbours
CROP_PIXELS = 200


@dataclass(frozen=True)
class Picture:
    """Drawn in an SVG whose units are the page's pixels."""

    address: str
    left: int
    top: int
    width: int
    height: int


def whole(sheet: Sheet) -> Picture:
    return Picture(_inline(sheet.page().whole(LONGEST)), 0, 0, *sheet.page().size)


def crop(sheet: Sheet, stretch: np.ndarray) -> Picture:
    points, side = sheet.on_page(stretch), round(CROP * sheet.size_of_writing())
    left, top = ((points.min(axis=0) + points.max(axis=0) - side) / 2).astype(int).tolist()
    image = sheet.page().whole(max(sheet.page().size)).crop((left, top, left + side, top + side))
    return Picture(_inline(image.resize((CROP_PIXELS,) * 2)), left, top, side, side)


def path_of(sheet: Sheet, stretches: list[np.ndarray]) -> str:
    return "".join(f"M{spelt(sheet.on_page(own))}" for own in stretches)


def _inline(image: Image.Image) -> str:
    data, kind = encoded(image)
    return f"data:{kind};base64,{base64.b64encode(data).decode()}"
