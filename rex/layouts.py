"""ALTO and PAGE XML: where the lines of a page are, in which kind of zone, and what they say."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from xml.etree.ElementTree import Element

import cv2
import numpy as np
from defusedxml import ElementTree

from rex.errors import UnreadableError
from rex.preparation import Polygon, Size

MOST_BYTES = 50 << 20
MOST_LINES = 5000
ROUGH = 0.002  # of the page, by which an outline is simplified
UNTYPED = "text"
MAIN = re.compile("main|text$|paragraph|body|column|col_", re.IGNORECASE)
PROPORTIONS = 0.04  # by which a layout's may differ from its image's, in logarithms

Line = tuple[str, np.ndarray, str]  # its zone's type, its corners, its text


@dataclass(frozen=True)
class Layout:
    proportions: float  # width over height
    lines: tuple[tuple[str, Polygon], ...]
    transcription: str

    def zones_among(self, wanted: Sequence[str]) -> tuple[str, ...]:
        """By default the main text, since notes, numbers and titles are often in another hand."""
        zones = tuple(dict.fromkeys(zone for zone, _ in self.lines))
        if names := {own.casefold() for own in wanted}:
            return tuple(own for own in zones if names & {own.casefold(), "all"}) or tuple(wanted)
        return tuple(filter(MAIN.match, zones)) or zones

    def fits(self, size: Size) -> bool:
        return bool(abs(np.log(self.proportions * size[1] / size[0])) < PROPORTIONS)


def is_layout(path: Path) -> bool:
    with path.open("rb") as file:
        return bool(re.search(rb"<(\w+:)?(alto|PcGts)\b", file.read(4096).replace(b"\0", b"")))


def read_layout(path: Path) -> Layout:
    """In shares of its own page, so that it holds for an image of any size."""
    if path.stat().st_size > MOST_BYTES:
        raise UnreadableError(f"it is larger than the limit of {MOST_BYTES >> 20} MiB")
    try:
        root = ElementTree.parse(path).getroot()
        [page] = root.findall(".//{*}Page")
        alto = root.tag.endswith("alto")
        size = np.array(
            [
                float(page.attrib[own])
                for own in (("WIDTH", "HEIGHT") if alto else ("imageWidth", "imageHeight"))
            ]
        )
        lines = list(_alto_lines(root) if alto else _page_lines(page))
        if not (np.isfinite(size).all() and size.min() > 0):
            raise ValueError("its page has no size")
    except (ValueError, LookupError, ElementTree.ParseError) as error:
        raise UnreadableError(f"it is not ALTO or PAGE XML of one page ({error})") from error
    if len(lines) > MOST_LINES:
        raise UnreadableError(f"it has more than {MOST_LINES:,} lines")
    outlines = [
        (zone, _simplified(corners / size)) for zone, corners, _ in lines if len(corners) > 2
    ]
    text = unicodedata.normalize("NFC", "\n".join(text for _, _, text in lines if text))
    return Layout(float(size[0] / size[1]), tuple(own for own in outlines if len(own[1]) > 2), text)


def _alto_lines(root: Element) -> Iterator[Line]:
    labels = {own.get("ID"): own.get("LABEL") for own in root.iterfind(".//{*}Tags/*")}
    for block in root.iterfind(".//{*}TextBlock"):
        zone = next(filter(None, map(labels.get, block.get("TAGREFS", "").split())), UNTYPED)
        for line in block.iterfind("{*}TextLine"):
            if (outline := line.find("{*}Shape/{*}Polygon")) is not None:
                corners = _corners(outline.get("POINTS", ""))
            else:
                x, y, width, height = (
                    float(line.get(own, 0)) for own in ("HPOS", "VPOS", "WIDTH", "HEIGHT")
                )
                corners = np.array(
                    [(x, y), (x + width, y), (x + width, y + height), (x, y + height)]
                )
            yield (
                zone,
                corners,
                " ".join(own.get("CONTENT", "") for own in line.iterfind("{*}String")),
            )


def _page_lines(page: Element) -> Iterator[Line]:
    for region in page.iter():
        typed = re.search(r"structure\s*\{[^}]*type:([^;}]+)", region.get("custom", ""))
        zone = typed[1].strip() if typed else region.get("type", UNTYPED)
        for line in region.iterfind("{*}TextLine"):
            points = " ".join(own.get("points", "") for own in line.iterfind("{*}Coords"))
            yield zone, _corners(points), line.findtext("{*}TextEquiv/{*}Unicode", "").strip()


def _corners(points: str) -> np.ndarray:
    return np.array(points.replace(",", " ").split(), float).reshape(-1, 2)


def _simplified(corners: np.ndarray) -> Polygon:
    inside = np.nan_to_num(corners).clip(0, 1).astype(np.float32)
    return tuple(
        (round(x, 4), round(y, 4)) for x, y in cv2.approxPolyDP(inside, ROUGH, True)[:, 0].tolist()
    )
