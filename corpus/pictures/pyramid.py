"""An image as tiles at every power of two, numbered as Deep Zoom numbers them."""

import io
import math

from PIL import Image

TILE_SIZE = 512  # px
JPEG_QUALITY = 88  # At this quality, no ringing is visible around strokes under the loupe.


class Pyramid:
    """An image pyramid. Level 0 is one pixel, each level doubles, and the last is `image`."""

    def __init__(self, image: Image.Image) -> None:
        self.image = image
        self.size = image.size
        self._levels = [image]
        halvings = math.ceil(math.log2(max(image.size)))
        for _ in range(halvings):
            self._levels.insert(0, self._levels[0].reduce(2))

    def whole(self, max_side: int) -> Image.Image:
        """Return the largest level that has no side longer than `max_side` pixels."""
        fitting = [level for level in self._levels if max(level.size) <= max_side]
        return fitting[-1]

    def tile(self, level: int, column: int, row: int) -> Image.Image:
        """Cut out one tile, or raise `IndexError` if it would lie outside the image."""
        image = self._levels[level]
        left, top = column * TILE_SIZE, row * TILE_SIZE
        if left >= image.width or top >= image.height:
            raise IndexError("there is no such tile")
        right = min(left + TILE_SIZE, image.width)
        bottom = min(top + TILE_SIZE, image.height)
        return image.crop((left, top, right, bottom))


def viewer_geometry(size: tuple[int, int]) -> dict[str, int]:
    """Return what the viewer in the browser must know to ask for the tiles of such an image."""
    width, height = size
    return {"width": width, "height": height, "tileSize": TILE_SIZE}


def encode_for_browser(image: Image.Image) -> tuple[bytes, str]:
    """Return the bytes for a browser and their content type: JPEG, or PNG for transparency."""
    buffer = io.BytesIO()
    if image.mode == "RGBA":
        image.save(buffer, "PNG", compress_level=1)
        return buffer.getvalue(), "image/png"
    image.save(buffer, "JPEG", quality=JPEG_QUALITY)
    return buffer.getvalue(), "image/jpeg"
