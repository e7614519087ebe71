"""An image as tiles at every power of two, numbered as Deep Zoom does."""

import io
import math

from PIL import Image

TILE = 512  # px
QUALITY = 88  # of JPEG: no ringing is visible around strokes under the loupe


class Pyramid:
    def __init__(self, image: Image.Image) -> None:
        self.size, self.image = image.size, image
        self._levels = [image]
        for _ in range(math.ceil(math.log2(max(image.size)))):
            self._levels.insert(0, self._levels[0].reduce(2))

    def whole(self, longest: int) -> Image.Image:
        """The largest level that is no longer than that."""
        return [level for level in self._levels if max(level.size) <= longest][-1]

    def tile(self, level: int, column: int, row: int) -> Image.Image:
        """Raises `IndexError` outside the image."""
        image, left, top = self._levels[level], column * TILE, row * TILE
        if left >= image.width or top >= image.height:
            raise IndexError("there is no such tile")
        return image.crop((left, top, min(left + TILE, image.width), min(top + TILE, image.height)))


def encoded(image: Image.Image) -> tuple[bytes, str]:
    """The bytes for a browser, and their content type."""
    data = io.BytesIO()
    if image.mode == "RGBA":
        image.save(data, "PNG", compress_level=1)
        return data.getvalue(), "image/png"
    image.save(data, "JPEG", quality=QUALITY)
    return data.getvalue(), "image/jpeg"
