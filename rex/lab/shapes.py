"""Primitive shapes and free strokes, drawn in ink and traced as a page would be."""

from collections.abc import Callable
from functools import cache

import cv2
import numpy as np

from rex.errors import InputError, chosen
from rex.ink.contours import Contours, resample, trace
from rex.ink.find import STEP, UNITS
from rex.ink.pieces import find_pieces
from rex.ink.threshold import find_marks
from rex.synthetic import Style, write

Strokes = list[np.ndarray]  # in sizes

PEN = 4  # px, where a size is UNITS px
WIDEST = 60  # sizes
ROWS, COLUMNS, APART = 4, 8, 2.6  # of copies of a shape, so many sizes apart


def traced(strokes: Strokes) -> Contours:
    """In units, like the contours of a page."""
    every = np.concatenate(strokes)
    if not 0.2 < np.ptp(every, axis=0).max() <= WIDEST:
        raise InputError(f"Draw a little more. A drawing is at most {WIDEST} small letters wide.")
    lines = [
        np.rint(16 * UNITS * (own - every.min(axis=0) + 1)).astype(np.int32) for own in strokes
    ]
    page = np.full((UNITS * (np.ptp(every, axis=0) + 2)).astype(int)[::-1], 255, np.uint8)
    cv2.polylines(page, lines, False, (0,), PEN, cv2.LINE_AA, 4)
    pieces = find_pieces(marks := find_marks(page))
    if not len(pieces):
        raise InputError("Draw a little more.")
    return resample(trace(marks, pieces, np.ones(len(pieces), bool)), np.eye(2), STEP)


def _arc(start: float, end: float) -> np.ndarray:
    angles = np.radians(np.linspace(start, end, 90))
    return np.c_[np.cos(angles), -np.sin(angles)]


def _stroke(slant: float) -> np.ndarray:
    return np.outer((-1, 1), (np.sin(np.radians(slant)), -np.cos(np.radians(slant))))


def _copies(shape: Callable[[int, int], np.ndarray]) -> Callable[[], Strokes]:
    return lambda: [
        shape(row, column) + APART * np.array([column, row])
        for row, column in np.ndindex(ROWS, COLUMNS)
    ]


SHAPES: dict[str, tuple[str, Callable[[], Strokes]]] = {
    "writing": (
        "Synthetic writing",
        lambda: write(Style(slant=5, joined=False, width=1.15), 26, 3),
    ),
    "circles": (
        "Circles",
        _copies(lambda row, column: _arc(0, 360) * (1 - 0.011 * (row * COLUMNS + column))),
    ),
    "strokes": ("Upright strokes", _copies(lambda row, column: _stroke(0))),
    "zigzags": (
        "Zigzags",
        _copies(lambda row, column: np.array([(-1, 1), (-0.5, -1), (0, 1), (0.5, -1)])),
    ),
    "arches": ("Arches", _copies(lambda row, column: _arc(0, 180) * (0.7, 1.6))),
    "all-ways": (
        "Strokes in all directions",
        _copies(lambda row, column: _stroke(180 * (row * COLUMNS + column) / (ROWS * COLUMNS))),
    ),
    "one-line": ("One line leans", _copies(lambda row, column: _stroke(30 * (row == 1)))),
    "scattered": (
        "Every fourth stroke leans",
        _copies(lambda row, column: _stroke(30 * ((row + column) % 4 == 0))),
    ),
}


@cache
def shape_named(name: str) -> Contours:
    chosen("shape", name, SHAPES)
    return traced(SHAPES[name][1]())
