"""Synthetic handwriting for the demo, the examples and the tests, drawn from the Hershey fonts.

Unless they say otherwise, lengths are in x-heights, the height of a small letter.
"""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np
from PIL import Image

from rex.hershey import BASELINE, read_font

TEXT = (
    "the morning boat came in with letters and salt and we carried them up the hill before the "
    "rain began my brother writes that the harvest was good and the mill is turning again he asks "
    "for more paper a new knife and news of you i have mended the garden wall and planted beans "
    "along it come in summer when the roads are dry and bring the green book if you can find it"
)
X_HEIGHT = {"scripts": 9, "futural": 14}  # in the units of each font
FONT_SLANT = {"scripts": 0.42, "futural": 0.0}  # tangents, which are taken out of the letters
QUIRK_AMPLITUDE = 0.11  # by which a hand may bend a letter
QUIRK_FREQUENCIES = (2, 6)  # radians per x-height: the range of the waves that bend it
ANGULAR_TOLERANCE = 0.33  # by which the straight strokes of the most angular hand cut a curve
JOIN_OVERLAP = 0.05  # of two joined letters, so that their strokes meet
SIZE_JITTER = 0.07  # the standard deviation of a letter's relative width and height
BASELINE_JITTER = 0.06  # the same, of its drop. On an exact baseline, a font is taken for print.
SPACE_JITTER = (0.85, 1.15)  # the range of the factor on each space between words
WAVE_SCALE = 3  # x-heights along a line for each radian of its wave
MARGIN = 3  # of paper around the writing
INK_GREY = 25
SUPERSAMPLING = 3  # Pages are drawn this many times larger, and reduced, to soften the edges.


@dataclass(frozen=True)
class Style:
    """A synthetic hand.

    Attributes
    ----------
    slant : float
        Degrees from upright, positive to the right.
    wobble : float
        The standard deviation of the letters' slants, in degrees.
    angularity : float
        From 0, which keeps every curve, to 1, which gives zigzags.
    width : float
        The width of the letters, relative to the font's.
    joined : bool
        Whether the hand is cursive.
    pen : float
        The width of the pen, in x-heights.
    word_space, line_space : float
        The space between words, and the distance between baselines, in x-heights.
    waviness : float
        How far a line strays up and down, in x-heights.
    size : float
        The x-height, in pixels.
    quirks : int
        The seed of the way in which this hand bends each letter. 0 leaves the letters unbent.
    """

    slant: float = 10
    wobble: float = 3
    angularity: float = 0
    width: float = 1
    joined: bool = True
    pen: float = 0.14
    word_space: float = 1.5
    line_space: float = 4
    waviness: float = 0.05
    size: float = 28
    quirks: int = 0


def write(style: Style, columns: float, lines: int, seed: int = 0) -> list[np.ndarray]:
    """Lay out lines of `TEXT` as strokes of a pen.

    Parameters
    ----------
    style : Style
    columns : float
        The greatest length of a line, in x-heights. A line always has at least one word.
    lines : int
        The number of lines.
    seed : int
        It chooses the first word and the variation of the letters. 0 starts at the beginning.

    Returns
    -------
    list of (n, 2) ndarray
        The x and y of each stroke's points, in x-heights. The first baseline is at y = 0.
    """
    random = np.random.default_rng(seed)
    words = TEXT.split()
    word_index = int(random.integers(len(words))) if seed else 0
    strokes = []
    for line in range(lines):
        phase = random.uniform(0, 2 * np.pi)
        cursor = 0.0
        while True:
            word_strokes, width = _write_word(words[word_index % len(words)], style, random)
            if cursor and cursor + width > columns:
                break
            for stroke in word_strokes:
                x = stroke[:, 0] + cursor
                wave = style.waviness * np.sin(x / WAVE_SCALE + phase)
                strokes.append(np.c_[x, stroke[:, 1] + wave + line * style.line_space])
            cursor = cursor + width + style.word_space * random.uniform(*SPACE_JITTER)
            word_index += 1
    return strokes


def draw_page(style: Style, columns: float = 50, lines: int = 8, seed: int = 0) -> Image.Image:
    """Draw what `write` lays out with the same arguments, as a grey image of dark ink on white."""
    scale = style.size * SUPERSAMPLING
    width = columns + 2 * MARGIN
    height = (lines - 1) * style.line_space + 2 * MARGIN + 1
    page = np.full((round(height * scale), round(width * scale)), 255, np.uint8)
    polylines = [
        (np.add(stroke, (MARGIN, MARGIN + 1)) * scale).astype(np.int32)
        for stroke in write(style, columns, lines, seed)
    ]
    cv2.polylines(page, polylines, False, (INK_GREY,), max(1, round(style.pen * scale)))
    return Image.fromarray(page).reduce(SUPERSAMPLING)


def random_style(seed: int) -> Style:
    """Invent a plausible hand. The same seed always gives the same one."""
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


def _write_word(
    word: str, style: Style, random: np.random.Generator
) -> tuple[list[np.ndarray], float]:
    """Return the strokes of a word that starts at the origin, and its width."""
    overlap = JOIN_OVERLAP if style.joined else 0
    strokes = []
    cursor = 0.0
    for letter in word:
        upright_strokes, advance = _letter(letter, style.joined, style.angularity, style.quirks)
        shear = np.tan(np.radians(style.slant + random.normal(0, style.wobble)))
        height = random.normal(1, SIZE_JITTER)
        width = style.width * random.normal(1, SIZE_JITTER)
        drop = random.normal(0, BASELINE_JITTER)
        for stroke in upright_strokes:
            y = stroke[:, 1] * height + drop
            strokes.append(np.c_[cursor + stroke[:, 0] * width - shear * y, y])
        cursor += advance * width - overlap
    return strokes, cursor


@cache
def _letter(
    letter: str, joined: bool, angularity: float, quirks: int
) -> tuple[list[np.ndarray], float]:
    """Return a letter's upright strokes on a baseline at y = 0, and how far the pen advances."""
    font = "scripts" if joined else "futural"
    glyph = read_font(font)[letter]
    strokes = []
    for stroke in glyph.strokes:
        points = (np.array(stroke, np.float32) - (glyph.left, BASELINE)) / X_HEIGHT[font]
        points[:, 0] += FONT_SLANT[font] * points[:, 1]
        if quirks:
            random = np.random.default_rng([quirks, ord(letter)])
            frequency, phase = random.uniform(*QUIRK_FREQUENCIES, (2, 2))
            # x is moved by a wave along y, and y by a wave along x.
            points = points + QUIRK_AMPLITUDE * np.sin(frequency * points[:, ::-1] + 3 * phase)
        if angularity:
            tolerance = ANGULAR_TOLERANCE * angularity
            corners = cv2.approxPolyDP(points.astype(np.float32), tolerance, closed=False)
            points = corners[:, 0].astype(float)
        strokes.append(points)
    return strokes, (glyph.right - glyph.left) / X_HEIGHT[font]
