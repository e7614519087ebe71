"""Synthetic handwriting at each extreme of a descriptor."""

from functools import cache

from corpus.pictures.pyramid import encoded
from rex.descriptors import DESCRIPTORS
from rex.synthetic import draw_page

SIZE = (720, 380)  # px. Every example has the same paper, so that sizes can be compared.
MARGIN = 2  # heights of a small letter that are cut from the drawn page's own


@cache
def example(name: str, high: bool) -> bytes:
    style = DESCRIPTORS[name].examples[high]
    width, height = (side / style.size for side in SIZE)
    lines = int((height - 3.2) / style.line_space) + 1
    page = draw_page(style, width - 2, lines).point(lambda grey: 255 - grey)
    left, top = MARGIN * style.size, (page.height - SIZE[1]) / 2
    cropped = page.crop((left, top, left + SIZE[0], top + SIZE[1]))
    return encoded(cropped.point(lambda grey: 255 - grey))[0]
