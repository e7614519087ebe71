"""Image and PDF files become upright pages, however the scanner, phone or archive saved them."""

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
from rex.limits import MOST_BYTES, MOST_PAGES, MOST_PIXELS

FORMATS = ("JPEG", "PNG", "TIFF", "JPEG2000", "WEBP", "BMP", "GIF")
FORMAT_NAMES = "PNG, JPEG, TIFF, JPEG 2000, WebP, BMP, GIF or PDF"
WORKING_PIXELS = 40_000_000  # A4 at 600 dpi. Larger scans are reduced by a whole factor.
BAND = 256  # rows of the working image converted at a time, so that no large scan is copied whole
SCREEN_DPI = 96  # Programs write 72 or 96 when they do not know the resolution.
REDUCED_COPY = 1  # bit of a TIFF's NewSubfileType that marks a thumbnail or a pyramid level

Image.MAX_IMAGE_PIXELS = None  # MOST_PIXELS is checked here instead, with a message for people
warnings.filterwarnings("ignore", module=r"PIL\.")  # about metadata that Rex does not read
_one_large_scan = threading.Lock()


@dataclass(frozen=True)
class Page:
    """One page at working size."""

    image: Image.Image  # mode L, or RGB if colour was asked for
    dpi: float | None  # of `image`, when the file says
    reduction: int  # pixels of the file to one pixel of `image`
    allowed: Image.Image | None = None  # 1 where ink may be measured; None for everywhere
    threshold: float = 0  # as in a `Preparation`


def count_pages(path: Path) -> int:
    with _explained():
        if _is_pdf(path):
            count = pdf.count_pages(path)
        else:
            with Image.open(path, formats=FORMATS) as image:
                count = len(_frames(image))
    if count > MOST_PAGES:
        raise UnreadableError(f"it has more than {MOST_PAGES:,} pages; split it")
    return count


def read_page(path: Path, number: int = 1, colour: bool = False) -> Page:
    """Decode page `number`, counted from 1. The content decides the format, never the name."""
    mode = "RGB" if colour else "L"
    with _explained():
        if _is_pdf(path):
            _check_page(number, pdf.count_pages(path))
            image, dpi = pdf.render(path, number, mode, WORKING_PIXELS)
            return Page(image, dpi if dpi and dpi > SCREEN_DPI + 1 else None, 1)
        with Image.open(path, formats=FORMATS) as image:
            frames = _frames(image, number)
            _check_page(number, len(frames))
            image.seek(frames[number - 1])
            pixels = image.width * image.height
            if pixels > MOST_PIXELS:
                raise UnreadableError(
                    f"it has {pixels / 1e6:,.0f} megapixels, and the limit is "
                    f"{MOST_PIXELS / 1e6:,.0f}; save it at a lower resolution"
                )
            if pixels <= WORKING_PIXELS:
                return _flatten(image, mode, 1)
            with _one_large_scan, closing(image):  # Closing frees the pixels before the next.
                return _flatten(image, mode, math.ceil(math.sqrt(pixels / WORKING_PIXELS)))


@contextmanager
def _explained() -> Iterator[None]:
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


def _check_page(number: int, count: int) -> None:
    if not 1 <= number <= count:
        raise UnreadableError(f"it has no page {number}")


def _is_pdf(path: Path) -> bool:
    size = path.stat().st_size
    if not path.is_file():  # Opening a pipe would wait for ever.
        raise UnreadableError("it is a folder" if path.is_dir() else "it is not a file")
    if size == 0:
        raise UnreadableError("the file is empty")
    if size > MOST_BYTES:
        raise UnreadableError(f"it is larger than the limit of {MOST_BYTES >> 30} GiB")
    with path.open("rb") as file:
        return file.read(1024).lstrip().startswith(b"%PDF-")


def _frames(image: Image.Image, enough: int = MOST_PAGES + 1) -> list[int]:
    """Only a TIFF has pages: the further frames of other formats are previews or animation."""
    if image.format != "TIFF":
        return [0]
    pages: list[int] = []
    for frame in range(2 * MOST_PAGES):
        try:
            image.seek(frame)
        except EOFError:
            break
        if not image.getexif().get(ExifTags.Base.NewSubfileType, 0) & REDUCED_COPY:
            pages.append(frame)
        if len(pages) == enough:
            break
    return pages or [0]


def _flatten(image: Image.Image, mode: str, reduction: int) -> Page:
    exif = image.getexif()
    across, down = (float(dpi) for dpi in image.info.get("dpi", (0, 0)))
    # A camera's resolution tag says nothing about the size of what it saw.
    photographed = ExifTags.Base.FocalLength in exif.get_ifd(ExifTags.IFD.Exif)
    if image.format in ("JPEG", "MPO"):
        image.draft(mode, None)
    remaining = reduction
    if isinstance(image, Jpeg2KImageFile) and reduction > 1:
        # Its decoder takes 12 bytes to a pixel, but can stop at half the size.
        image.reduce, remaining = 1, math.ceil(reduction / 2)
        reduction = 2 * remaining
    image.load()
    flat = _reduced(image, mode, remaining)
    if image.mode[0] == "I" and exif.get(ExifTags.Base.PhotometricInterpretation) == 0:
        flat = ImageOps.invert(flat)  # Pillow honours "0 is white" only up to 8 bits.
    # A fax has half as many rows to the inch as columns, which would change every angle.
    if min(across, down) > 1 and 1.02 < max(across, down) / min(across, down) < 4.5:
        finest = max(across, down)
        size = (round(flat.width * finest / across), round(flat.height * finest / down))
        flat, across = flat.resize(size, Image.Resampling.BILINEAR), finest
    # Loading a TIFF turns it and removes the tag, so the tag is read again.
    if (orientation := image.getexif().get(ExifTags.Base.Orientation, 1)) != 1:
        flat.getexif()[ExifTags.Base.Orientation] = orientation
        ImageOps.exif_transpose(flat, in_place=True)
    known = across > SCREEN_DPI + 1 and not photographed
    return Page(flat, across / reduction if known else None, reduction)


def _reduced(image: Image.Image, mode: str, factor: int) -> Image.Image:
    white = _white(image)
    if factor == 1:
        return _eight_bit(image, mode, white)
    flat = Image.new(mode, (-(-image.width // factor), -(-image.height // factor)))
    for top in range(0, image.height, BAND * factor):
        band = image.crop((0, top, image.width, min(top + BAND * factor, image.height)))
        flat.paste(_eight_bit(band, mode, white).reduce(factor), (0, top // factor))
    return flat


def _white(image: Image.Image) -> float:
    """Deep images fill 10, 12 or 16 bits, or 0 to 1, so their brightest pixel is taken as white."""
    if image.mode[0] not in "IF":
        return 255
    rows = range(0, image.height, BAND)
    bands = (image.crop((0, top, image.width, min(top + BAND, image.height))) for top in rows)
    return max(float(np.asarray(band).max()) for band in bands) or 1


def _eight_bit(image: Image.Image, mode: str, white: float) -> Image.Image:
    if image.mode[0] in "IF":
        scaled = np.asarray(image).astype(np.float32) * np.float32(255 / white)
        return Image.fromarray(scaled.round().clip(0, 255).astype(np.uint8)).convert(mode)
    if image.mode == "LAB":
        return image.getchannel("L").convert(mode)
    if image.has_transparency_data:
        clear = image.convert("RGBA")
        paper = Image.new(mode, image.size, "white")
        paper.paste(clear.convert(mode), mask=clear.getchannel("A"))
        return paper
    return image.convert(mode)
