"""Read ALTO and PAGE XML: where the lines of a page are, in which zones, and what they say."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element

import cv2
import numpy as np
from defusedxml import ElementTree

from rex.errors import UnreadableError
from rex.preparation import Polygon, Size

MAX_LAYOUT_BYTES = 50 << 20
MAX_LINES = 5000
HEADER_BYTES = 4096  # within which a layout file names its root element
MIN_CORNERS = 3  # of an outline that encloses something
OUTLINE_TOLERANCE = 0.002  # of the page, by which simplifying an outline may move it
MAX_ASPECT_MISMATCH = 0.04  # in natural logarithms, between a layout and its image
DEFAULT_ZONE = "text"  # the type of a zone that declares none
MAIN_ZONE = re.compile("main|text$|paragraph|body|column|col_", re.IGNORECASE)


class _Line(NamedTuple):
    zone: str  # the type of its zone
    corners: np.ndarray  # (n, 2) x and y, in the layout's coordinates
    text: str


@dataclass(frozen=True)
class Layout:
    """The lines of one page.

    Attributes
    ----------
    aspect_ratio : float
        The width of the page divided by its height.
    lines : tuple of (str, Polygon)
        The type of each line's zone, and the line's outline in shares of the page.
    transcription : str
        The text of the lines, one to a line, in Unicode's form NFC.
    """

    aspect_ratio: float
    lines: tuple[tuple[str, Polygon], ...]
    transcription: str

    def zones_among(self, wanted: Sequence[str]) -> tuple[str, ...]:
        """Choose the types of zone whose lines are to be measured.

        Parameters
        ----------
        wanted : sequence of str
            Types of zone, in upper or lower case, or "all". If it is empty, the main text is
            chosen, since notes, numbers and titles are often in another hand.

        Returns
        -------
        tuple of str
            The types as the layout spells them. If it has none of those wanted, they are returned
            as they were given, and select no line. If it has no main text, all are returned.
        """
        zones = tuple(dict.fromkeys(zone for zone, _ in self.lines))
        if not wanted:
            return tuple(zone for zone in zones if MAIN_ZONE.match(zone)) or zones
        names = {name.casefold() for name in wanted}
        matching = tuple(zone for zone in zones if "all" in names or zone.casefold() in names)
        return matching or tuple(wanted)

    def fits(self, size: Size) -> bool:
        """Say whether an image of this width and height has the proportions of the layout."""
        width, height = size
        return bool(abs(np.log(self.aspect_ratio * height / width)) < MAX_ASPECT_MISMATCH)


def is_layout(path: Path) -> bool:
    """Say whether a file begins as ALTO or PAGE XML does."""
    with path.open("rb") as file:
        header = file.read(HEADER_BYTES).replace(b"\0", b"")  # Without NUL, UTF-16 reads as ASCII.
    return bool(re.search(rb"<(\w+:)?(alto|PcGts)\b", header))


def read_layout(path: Path) -> Layout:
    """Read the layout of one page, in shares of that page, so that it fits an image of any size.

    Raises
    ------
    UnreadableError
        If the file is too large, is damaged, or does not describe exactly one page.
    """
    if path.stat().st_size > MAX_LAYOUT_BYTES:
        raise UnreadableError(f"it is larger than the limit of {MAX_LAYOUT_BYTES >> 20} MiB")
    try:
        size, lines = _parse(path)
    except (ValueError, LookupError, ElementTree.ParseError) as error:
        raise UnreadableError(f"it is not ALTO or PAGE XML of one page ({error})") from error
    if len(lines) > MAX_LINES:
        raise UnreadableError(f"it has more than {MAX_LINES:,} lines")

    outlines = []
    for line in lines:
        if len(line.corners) >= MIN_CORNERS:
            outline = _simplify(line.corners / size)
            if len(outline) >= MIN_CORNERS:
                outlines.append((line.zone, outline))
    text = "\n".join(line.text for line in lines if line.text)
    return Layout(float(size[0] / size[1]), tuple(outlines), unicodedata.normalize("NFC", text))


def _parse(path: Path) -> tuple[np.ndarray, list[_Line]]:
    """Return the width and height of the page, and its lines."""
    root = ElementTree.parse(path).getroot()
    [page] = root.findall(".//{*}Page")
    is_alto = root.tag.endswith("alto")
    size_attributes = ("WIDTH", "HEIGHT") if is_alto else ("imageWidth", "imageHeight")
    size = np.array([float(page.attrib[name]) for name in size_attributes])
    lines = list(_alto_lines(root) if is_alto else _page_xml_lines(page))
    if not (np.isfinite(size).all() and size.min() > 0):
        raise ValueError("its page has no size")
    return size, lines


def _alto_lines(root: Element) -> Iterator[_Line]:
    label_of_tag = {tag.get("ID"): tag.get("LABEL") for tag in root.iterfind(".//{*}Tags/*")}
    for block in root.iterfind(".//{*}TextBlock"):
        labels = (label_of_tag.get(tag) for tag in block.get("TAGREFS", "").split())
        zone = next((label for label in labels if label), DEFAULT_ZONE)
        for line in block.iterfind("{*}TextLine"):
            text = " ".join(word.get("CONTENT", "") for word in line.iterfind("{*}String"))
            yield _Line(zone, _alto_corners(line), text)


def _alto_corners(line: Element) -> np.ndarray:
    """Return a line's polygon, or its bounding box if it has none."""
    polygon = line.find("{*}Shape/{*}Polygon")
    if polygon is not None:
        return _parse_points(polygon.get("POINTS", ""))
    x, y, width, height = (float(line.get(name, 0)) for name in ("HPOS", "VPOS", "WIDTH", "HEIGHT"))
    return np.array([(x, y), (x + width, y), (x + width, y + height), (x, y + height)])


def _page_xml_lines(page: Element) -> Iterator[_Line]:
    for region in page.iter():
        custom_type = re.search(r"structure\s*\{[^}]*type:([^;}]+)", region.get("custom", ""))
        zone = custom_type[1].strip() if custom_type else region.get("type", DEFAULT_ZONE)
        for line in region.iterfind("{*}TextLine"):
            points = " ".join(coords.get("points", "") for coords in line.iterfind("{*}Coords"))
            text = line.findtext("{*}TextEquiv/{*}Unicode", "").strip()
            yield _Line(zone, _parse_points(points), text)


def _parse_points(points: str) -> np.ndarray:
    return np.array(points.replace(",", " ").split(), float).reshape(-1, 2)


def _simplify(corners: np.ndarray) -> Polygon:
    """Clip an outline to the page, and drop corners by the Douglas-Peucker algorithm."""
    on_page = np.nan_to_num(corners).clip(0, 1).astype(np.float32)
    simplified = cv2.approxPolyDP(on_page, OUTLINE_TOLERANCE, closed=True)[:, 0]
    return tuple((round(x, 4), round(y, 4)) for x, y in simplified.tolist())
