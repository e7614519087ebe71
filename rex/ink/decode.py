"""Decode image and PDF files to upright pages, however the scanner, phone or archive saved them."""

import math
import threading
import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError
from PIL.Jpeg2KImagePlugin import Jpeg2KImageFile

from rex.errors import InputError, UnreadableError
from rex.ink import pdf
from rex.limits import MAX_BYTES, MAX_PAGES, MAX_PIXELS

FORMATS = ("JPEG", "PNG", "TIFF", "JPEG2000", "WEBP", "BMP", "GIF")
FORMAT_NAMES = "PNG, JPEG, TIFF, JPEG 2000, WebP, BMP, GIF or PDF"
WORKING_PIXELS = 40_000_000  # A4 at 600 dpi. Larger scans are reduced by a whole factor.
BAND_HEIGHT = 256  # rows of the result that are converted at a time, so no scan is copied whole
MAX_PLACEHOLDER_DPI = 97  # Programs write about 72 or 96 when they do not know the resolution.
# Pixels are made square if their sides are in a ratio within this range.
STRETCH_RANGE = (1.02, 4.5)
REDUCED_COPY_BIT = 1  # of a TIFF's NewSubfileType. It marks a thumbnail or a level of a pyramid.
WHITE_IS_ZERO = 0  # a TIFF's PhotometricInterpretation
UPRIGHT = 1  # an EXIF orientation

Image.MAX_IMAGE_PIXELS = None  # `read_page` checks the size instead, with a message for people.
warnings.filterwarnings("ignore", module=r"PIL\.")  # They are about metadata that Rex ignores.
_large_scan_lock = threading.Lock()  # Only one large scan is in memory at a time.


@dataclass(frozen=True)
class Page:
    """One page, at working size.

    Attributes
    ----------
    image : PIL.Image.Image
        In mode L, or RGB if colour was asked for.
    dpi : float or None
        The resolution of `image`, if the file gives one.
    reduction : int
        The number of the file's pixels along the side of one pixel of `image`.
    allowed : PIL.Image.Image or None
        1 where ink may be measured, and 0 elsewhere. None allows the whole page.
    threshold : float
        From -1, which keeps only the darkest ink, to 1, which keeps the faintest too.
    """

    image: Image.Image
    dpi: float | None
    reduction: int
    allowed: Image.Image | None = None
    threshold: float = 0


def count_pages(path: Path) -> int:
    """Count the pages of a file, or raise `UnreadableError` if it is damaged or has too many."""
    with _errors_as_unreadable():
        _check_file(path)
        if _is_pdf(path):
            count = pdf.count_pages(path)
        else:
            with Image.open(path, formats=FORMATS) as image:
                count = len(_page_frames(image))
    if count > MAX_PAGES:
        raise UnreadableError(f"it has more than {MAX_PAGES:,} pages; split it")
    return count


def read_page(path: Path, number: int = 1, colour: bool = False) -> Page:
    """Decode one page to 8 bits, upright and with square pixels.

    Parameters
    ----------
    path : Path
        An image or a PDF. Its content decides the format, and its name never does.
    number : int
        The page, counted from 1.
    colour : bool
        Whether to return an RGB image, and not a grey one.

    Returns
    -------
    Page
        It is reduced if the scan has more than `WORKING_PIXELS`.

    Raises
    ------
    UnreadableError
        If the file is missing, damaged or too large, or has no such page.
    """
    mode = "RGB" if colour else "L"
    with _errors_as_unreadable():
        _check_file(path)
        if _is_pdf(path):
            _check_page_number(number, pdf.count_pages(path))
            image, dpi = pdf.render(path, number, mode, WORKING_PIXELS)
            return Page(image, dpi if dpi > MAX_PLACEHOLDER_DPI else None, 1)
        with Image.open(path, formats=FORMATS) as image:
            frames = _page_frames(image, number)
            _check_page_number(number, len(frames))
            image.seek(frames[number - 1])
            pixels = image.width * image.height
            if pixels > MAX_PIXELS:
                raise UnreadableError(
                    f"it has {pixels / 1e6:,.0f} megapixels, and the limit is "
                    f"{MAX_PIXELS / 1e6:,.0f}; save it at a lower resolution"
                )
            if pixels <= WORKING_PIXELS:
                return _decode(image, mode, 1)
            # Closing the image frees its pixels before the next large scan is let in.
            with _large_scan_lock, closing(image):
                return _decode(image, mode, math.ceil(math.sqrt(pixels / WORKING_PIXELS)))


@contextmanager
def _errors_as_unreadable() -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except UnidentifiedImageError as error:
        raise UnreadableError(f"it is not a readable {FORMAT_NAMES} file") from error
    except (FileNotFoundError, PermissionError) as error:
        raise UnreadableError(f"it cannot be opened ({error.strerror})") from error
    except Exception as error:  # Decoders answer damage with errors of every type.
        raise UnreadableError(f"it is damaged or cut short ({error})") from error


def _check_page_number(number: int, count: int) -> None:
    if not 1 <= number <= count:
        raise UnreadableError(f"it has no page {number}")


def _check_file(path: Path) -> None:
    size = path.stat().st_size
    if not path.is_file():  # Opening a pipe would wait for ever.
        raise UnreadableError("it is a folder" if path.is_dir() else "it is not a file")
    if size == 0:
        raise UnreadableError("the file is empty")
    if size > MAX_BYTES:
        raise UnreadableError(f"it is larger than the limit of {MAX_BYTES >> 30} GiB")


def _is_pdf(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(1024).lstrip().startswith(b"%PDF-")


def _page_frames(image: Image.Image, max_count: int = MAX_PAGES + 1) -> list[int]:
    """List the frames that are pages, up to `max_count` of them.

    Only a TIFF has pages. The further frames of other formats are previews or animation.
    """
    if image.format != "TIFF":
        return [0]
    frames: list[int] = []
    for frame in range(2 * MAX_PAGES):
        try:
            image.seek(frame)
        except EOFError:
            break
        if not image.getexif().get(ExifTags.Base.NewSubfileType, 0) & REDUCED_COPY_BIT:
            frames.append(frame)
        if len(frames) == max_count:
            break
    return frames or [0]


def _decode(image: Image.Image, mode: str, reduction: int) -> Page:
    """Load the current frame of an open image, reduced by at least `reduction`."""
    exif = image.getexif()
    dpi_x, dpi_y = (float(dpi) for dpi in image.info.get("dpi", (0, 0)))
    # A camera's resolution tag says nothing about the size of what it saw.
    is_photograph = ExifTags.Base.FocalLength in exif.get_ifd(ExifTags.IFD.Exif)
    if image.format in ("JPEG", "MPO"):
        image.draft(mode, None)
    reduction_after_loading = reduction
    if isinstance(image, Jpeg2KImageFile) and reduction > 1:
        # This decoder takes 12 bytes for each pixel, but it can stop at half the size.
        image.reduce = 1
        reduction_after_loading = math.ceil(reduction / 2)
        reduction = 2 * reduction_after_loading
    image.load()

    decoded = _convert_and_reduce(image, mode, reduction_after_loading)
    photometric = exif.get(ExifTags.Base.PhotometricInterpretation)
    if image.mode.startswith("I") and photometric == WHITE_IS_ZERO:
        decoded = ImageOps.invert(decoded)  # Pillow honours that tag only up to 8 bits.
    decoded, dpi = _with_square_pixels(decoded, dpi_x, dpi_y)
    # Loading a TIFF turns it and removes the tag, so the tag is read again.
    orientation = image.getexif().get(ExifTags.Base.Orientation, UPRIGHT)
    if orientation != UPRIGHT:
        decoded.getexif()[ExifTags.Base.Orientation] = orientation
        ImageOps.exif_transpose(decoded, in_place=True)
    dpi_is_known = dpi > MAX_PLACEHOLDER_DPI and not is_photograph
    return Page(decoded, dpi / reduction if dpi_is_known else None, reduction)


def _with_square_pixels(
    image: Image.Image, dpi_x: float, dpi_y: float
) -> tuple[Image.Image, float]:
    """Stretch an image to the finer of its two resolutions, and return it with its resolution.

    A fax has half as many rows to the inch as columns, which would change every angle.
    """
    coarser, finer = min(dpi_x, dpi_y), max(dpi_x, dpi_y)
    if not (coarser > 1 and STRETCH_RANGE[0] < finer / coarser < STRETCH_RANGE[1]):
        return image, dpi_x
    size = (round(image.width * finer / dpi_x), round(image.height * finer / dpi_y))
    return image.resize(size, Image.Resampling.BILINEAR), finer


def _convert_and_reduce(image: Image.Image, mode: str, factor: int) -> Image.Image:
    white = _white_level(image)
    if factor == 1:
        return _to_eight_bits(image, mode, white)
    reduced = Image.new(mode, (math.ceil(image.width / factor), math.ceil(image.height / factor)))
    for number, band in enumerate(_bands(image, BAND_HEIGHT * factor)):
        reduced.paste(_to_eight_bits(band, mode, white).reduce(factor), (0, number * BAND_HEIGHT))
    return reduced


def _bands(image: Image.Image, height: int) -> Iterator[Image.Image]:
    for top in range(0, image.height, height):
        yield image.crop((0, top, image.width, min(top + height, image.height)))


def _is_deep(image: Image.Image) -> bool:
    """Say whether the pixels are floats, or integers of more than 8 bits."""
    return image.mode.startswith(("I", "F"))


def _white_level(image: Image.Image) -> float:
    """Deep images fill 10, 12 or 16 bits, or 0 to 1, so their brightest pixel is taken as white."""
    if not _is_deep(image):
        return 255
    return max(float(np.asarray(band).max()) for band in _bands(image, BAND_HEIGHT)) or 1


def _to_eight_bits(image: Image.Image, mode: str, white: float) -> Image.Image:
    if _is_deep(image):
        scaled = np.asarray(image).astype(np.float32) * np.float32(255 / white)
        return Image.fromarray(scaled.round().clip(0, 255).astype(np.uint8)).convert(mode)
    if image.mode == "LAB":
        return image.getchannel("L").convert(mode)
    if image.has_transparency_data:
        with_alpha = image.convert("RGBA")
        paper = Image.new(mode, image.size, "white")
        paper.paste(with_alpha.convert(mode), mask=with_alpha.getchannel("A"))
        return paper
    return image.convert(mode)
