"""Parts of a page, given as shares of it so that they hold at any resolution."""

from PIL import Image

Box = tuple[float, float, float, float]  # left, top, right, foot

WHOLE_PAGE: Box = (0, 0, 1, 1)


def in_pixels(box: Box, size: tuple[int, int]) -> tuple[int, int, int, int]:
    left, top, right, foot = (round(edge * side) for edge, side in zip(box, size * 2, strict=True))
    return left, top, max(right, left + 1), max(foot, top + 1)


def cut(image: Image.Image, box: Box) -> Image.Image:
    return image.crop(in_pixels(box, image.size))
