"""Synthetic handwriting, drawn from the Hershey fonts: for the demo, the examples and the tests."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np
from HersheyFonts import HersheyFonts
from PIL import Image

TEXT = (
    "the morning boat came in with letters and salt and we carried them up the hill before the "
    "rain began my brother writes that the harvest was good and the mill is turning again he asks "
    "for more paper a new knife and news of you i have mended the garden wall and planted beans "
    "along it come in summer when the roads are dry and bring the green book if you can find it"
)
FOOT = 9  # where the Hershey fonts put the baseline
X_HEIGHT = {"scripts": 9, "futural": 14}
OWN_LEAN = {"scripts": 0.42, "futural": 0.0}  # tangents
QUIRK = 0.11  # heights of a small letter by which a hand may bend it
FINE = 3  # Pages are drawn this many times larger, and reduced, to soften the edges.


@dataclass(frozen=True)
class Style:
    """A synthetic hand. Lengths are in heights of a small letter."""

    slant: float = 10  # degrees
    wobble: float = 3  # degrees by which letters differ in slant
    angularity: float = 0  # from 0, all curves, to 1, zigzags
    width: float = 1  # of the letters, relative to the font's
    joined: bool = True
    pen: float = 0.14
    word_space: float = 1.5
    line_space: float = 4
    waviness: float = 0.05
    size: float = 28  # px
    quirks: int = 0  # seeds the way in which this hand bends each letter; 0 leaves the font's own


def write(style: Style, columns: float, lines: int, seed: int = 0) -> list[np.ndarray]:
    """Strokes as (points, 2) arrays, on lines at most `columns` long, the first at y = 0."""
    random, words = np.random.default_rng(seed), TEXT.split()
    word = int(random.integers(len(words))) if seed else 0
    strokes = []
    for line in range(lines):
        x, phase = 0.0, random.uniform(0, 2 * np.pi)
        while True:
            drawn, width = _word(words[word % len(words)], style, random)
            if x and x + width > columns:
                break
            for stroke in drawn:
                along = stroke[:, 0] + x
                wave = style.waviness * np.sin(along / 3 + phase)
                strokes.append(np.c_[along, stroke[:, 1] + wave + line * style.line_space])
            x, word = x + width + style.word_space * random.uniform(0.85, 1.15), word + 1
    return strokes


def draw_page(style: Style, columns: float = 50, lines: int = 8, seed: int = 0) -> Image.Image:
    """A grey page with dark ink on white."""
    margin, scale = 3, style.size * FINE
    height, width = (lines - 1) * style.line_space + 2 * margin + 1, columns + 2 * margin
    page = np.full((round(height * scale), round(width * scale)), 255, np.uint8)
    strokes = write(style, columns, lines, seed)
    placed = [(np.add(stroke, (margin, margin + 1)) * scale).astype(np.int32) for stroke in strokes]
    cv2.polylines(page, placed, False, (25,), max(1, round(style.pen * scale)))
    return Image.fromarray(page).reduce(FINE)


def random_style(seed: int) -> Style:
    random = np.random.default_rng(seed)
    return Style(
        slant=random.uniform(-25, 38),
        wobble=random.uniform(1, 9),
        angularity=max(0, random.uniform(-0.7, 1)),
        width=random.uniform(0.65, 1.4),
        joined=bool(random.random() < 0.65),
        pen=random.uniform(0.09, 0.21),
        word_space=random.uniform(0.9, 2.8),
        line_space=random.uniform(3.6, 5.5),
        waviness=random.uniform(0.02, 0.3),
        size=random.uniform(20, 30),
        quirks=seed + 1,
    )


def _word(word: str, style: Style, random: np.random.Generator) -> tuple[list[np.ndarray], float]:
    strokes, x = [], 0.0
    for letter in word:
        shapes, advance = _letter(letter, style.joined, style.angularity, style.quirks)
        lean = np.tan(np.radians(style.slant + random.normal(0, style.wobble)))
        height = random.normal(1, 0.07)
        width = style.width * random.normal(1, 0.07)
        drop = random.normal(0, 0.06)  # On an exact baseline, a font is rightly taken for print.
        for shape in shapes:
            y = shape[:, 1] * height + drop
            strokes.append(np.c_[x + shape[:, 0] * width - lean * y, y])
        x += advance * width - 0.05 * style.joined
    return strokes, x


@cache
def _font(name: str) -> HersheyFonts:
    font = HersheyFonts()
    font.load_default_font(name)
    return font


@cache
def _letter(
    letter: str, joined: bool, angularity: float, quirks: int
) -> tuple[list[np.ndarray], float]:
    """Upright strokes with the baseline at y = 0, and how far the pen advances."""
    name = "scripts" if joined else "futural"
    glyph, shapes = _font(name).all_glyphs[letter], []
    for stroke in glyph.strokes:
        points = (np.array(stroke, np.float32) - (glyph.left_offset, FOOT)) / X_HEIGHT[name]
        points[:, 0] += OWN_LEAN[name] * points[:, 1]
        if quirks:
            pace, phase = np.random.default_rng([quirks, ord(letter)]).uniform(2, 6, (2, 2))
            points = points + QUIRK * np.sin(pace * points[:, ::-1] + 3 * phase)
        if angularity:
            corners = cv2.approxPolyDP(points.astype(np.float32), 0.33 * angularity, False)
            points = corners[:, 0].astype(float)
        shapes.append(points)
    return shapes, glyph.char_width / X_HEIGHT[name]
