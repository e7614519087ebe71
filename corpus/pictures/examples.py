"""Synthetic handwriting at each extreme of a descriptor."""

from functools import cache

from PIL import ImageOps

from corpus.pictures.pyramid import encode_for_browser
from rex.descriptors import DESCRIPTORS
from rex.synthetic import draw_page

WIDTH = 720  # px. Every example has the same paper, so that sizes can be compared.
HEIGHT = 380  # px
LEFT_TRIM = 2  # x-heights that are cut from the left margin of the drawn page
SIDE_MARGINS = 2  # x-heights of the width that are left free of writing
FIRST_LINE_HEIGHT = 3.2  # x-heights that one line needs, with its ascenders and descenders


@cache
def example_jpeg(name: str, high: bool) -> bytes:
    """Draw a hand in which the descriptor of that name is high, or else low."""
    low_style, high_style = DESCRIPTORS[name].examples
    style = high_style if high else low_style
    columns = WIDTH / style.size - SIDE_MARGINS
    lines = int((HEIGHT / style.size - FIRST_LINE_HEIGHT) / style.line_space) + 1
    page = draw_page(style, columns, lines)

    left = LEFT_TRIM * style.size
    top = (page.height - HEIGHT) / 2
    # Pillow fills with black where a crop passes the edge. In a negative, that becomes paper.
    negative = ImageOps.invert(page).crop((left, top, left + WIDTH, top + HEIGHT))
    jpeg, _ = encode_for_browser(ImageOps.invert(negative))
    return jpeg
