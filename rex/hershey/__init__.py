"""Two of the Hershey vector fonts, whose letters are strokes of a pen and not filled outlines.

The Hershey Fonts were originally created by Dr. A. V. Hershey while working at the U. S. National
Bureau of Standards, and the format of the data by James Hurt. `LICENSE` has their terms, and must
be distributed with the `.jhf` files.

A file has one line for each glyph, in ASCII order from the space. After a header come pairs of
characters: first the left and right bearings, and then the x and y of each point.
"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

HEADER_LENGTH = 8  # characters: the number of the glyph, and its count of pairs
ZERO = ord("R")  # A coordinate is the distance of its character from this one.
PEN_UP = " R"  # the pair that separates two strokes
BASELINE = 9  # the y on which letters stand. y grows downward.


@dataclass(frozen=True)
class Glyph:
    """One character, in the font's units.

    Attributes
    ----------
    left, right : int
        The x at which the character's box begins, and the x at which it ends.
    strokes : list of list of (int, int)
        The x and y of the points of each stroke.
    """

    left: int
    right: int
    strokes: list[list[tuple[int, int]]]


@cache
def read_font(name: str) -> dict[str, Glyph]:
    """Read the glyphs, by character, of "scripts", a joined script, or "futural", a sans serif."""
    lines = Path(__file__).with_name(f"{name}.jhf").read_text("ascii").splitlines()
    return {chr(code): _parse_glyph(line) for code, line in enumerate(lines, start=ord(" "))}


def _parse_glyph(line: str) -> Glyph:
    pairs = line[HEADER_LENGTH:]
    [(left, right)] = _parse_pairs(pairs[:2])
    strokes = [_parse_pairs(stroke) for stroke in pairs[2:].split(PEN_UP) if stroke]
    return Glyph(left, right, strokes)


def _parse_pairs(text: str) -> list[tuple[int, int]]:
    numbers = [ord(character) - ZERO for character in text]
    return list(zip(numbers[::2], numbers[1::2], strict=True))
