"""Parts of a page, given as shares of it so that they hold at any resolution."""

from collections.abc import Sequence

from PIL import Image

from rex.errors import InputError

Box = tuple[float, float, float, float]  # left, top, right, foot

WHOLE_PAGE: Box = (0, 0, 1, 1)


def checked(box: Sequence[float]) -> Box:
    if len(box) != 4 or not (0 <= box[0] < box[2] <= 1 and 0 <= box[1] < box[3] <= 1):
        raise InputError("A box is left, top, right and foot, as shares of the page from 0 to 1.")
    return box[0], box[1], box[2], box[3]


def in_pixels(box: Box, size: tuple[int, int]) -> tuple[int, int, int, int]:
    left, top, right, foot = (round(edge * side) for edge, side in zip(box, size * 2, strict=True))
    left, top = min(left, size[0] - 1), min(top, size[1] - 1)
    return left, top, max(right, left + 1), max(foot, top + 1)


def cut(image: Image.Image, box: Box) -> Image.Image:
    return image.crop(in_pixels(box, image.size))


def typed(text: str) -> Box:
    """From four numbers with commas between them."""
    try:
        edges = [float(edge) for edge in text.split(",")]
    except ValueError:
        edges = []
    return checked(edges)
