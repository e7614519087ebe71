"""Rectangles on a page. They are given as shares of it, so that they hold at any resolution."""

from collections.abc import Sequence

from PIL import Image

from rex.errors import InputError

Box = tuple[float, float, float, float]  # left, top, right, bottom, each from 0 to 1

WHOLE_PAGE: Box = (0, 0, 1, 1)


def validate_box(edges: Sequence[float]) -> Box:
    """Return four edges as a box, or raise `InputError` unless they enclose a part of the page."""
    if len(edges) == 4:
        left, top, right, bottom = edges
        if 0 <= left < right <= 1 and 0 <= top < bottom <= 1:
            return left, top, right, bottom
    raise InputError("A box is left, top, right and foot, as shares of the page from 0 to 1.")


def parse_box(text: str) -> Box:
    """Read a box from four numbers with commas between them, or raise `InputError`."""
    try:
        edges = [float(edge) for edge in text.split(",")]
    except ValueError:
        edges = []
    return validate_box(edges)


def in_pixels(box: Box, size: tuple[int, int]) -> tuple[int, int, int, int]:
    """Convert a box to pixels of an image of `size`, width by height. It holds at least one."""
    width, height = size
    left = min(round(box[0] * width), width - 1)
    top = min(round(box[1] * height), height - 1)
    right = max(round(box[2] * width), left + 1)
    bottom = max(round(box[3] * height), top + 1)
    return left, top, right, bottom


def crop_to_box(image: Image.Image, box: Box) -> Image.Image:
    """Return the part of an image that is within a box."""
    return image.crop(in_pixels(box, image.size))
