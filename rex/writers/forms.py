"""Find one letter form again, by sliding its edges over other writing of the same size."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from rex.boxes import Box
from rex.errors import InputError

CELLS = 8  # to a size
BLUR = 0.9  # cells: how far a stroke may stray
STRETCHES = (0.88, 1, 1.14)  # of the form, since no letter is written twice at one size
LEAST_LIKENESS = 0.45  # a correlation
LARGEST = 25  # sizes across a form: a long word


@dataclass(frozen=True)
class Edges:
    """The contour of some writing, in the pixels of its page."""

    points: np.ndarray
    spans: np.ndarray
    size: float
    shape: tuple[int, int]  # width, height

    @cached_property
    def grid(self) -> np.ndarray:
        """(rows, columns, 4): how much of the edge runs right, left, down and up."""
        steps = np.roll(self.points, -1, axis=0) - self.points
        steps[self.spans[:, 1] - 1] = 0
        columns, rows = (np.array(self.shape) * CELLS / self.size).astype(int) + 1
        x, y = (self.points * CELLS / self.size).astype(int).clip(0, (columns - 1, rows - 1)).T
        ways = (sign * steps[:, axis] / self.size for axis in (0, 1) for sign in (1, -1))
        sums = [np.bincount(y * columns + x, own.clip(0), rows * columns) for own in ways]
        grid = np.stack(sums, axis=1).reshape(rows, columns, 4).astype(np.float32)
        return np.sqrt(cv2.GaussianBlur(grid, (0, 0), BLUR))


def form_in(edges: Edges, box: Box) -> np.ndarray:
    left, top, right, foot = (
        (np.multiply(box, edges.shape * 2) * CELLS / edges.size).round().astype(int)
    )
    form = edges.grid[top:foot, left:right]
    if min(form.shape[:2]) < 3 or form.max() < 0.1:
        raise InputError("There is no handwriting in that box. Draw it around a letter or a word.")
    if max(form.shape) > LARGEST * CELLS:
        raise InputError("That box holds more than a word. Draw a smaller one.")
    return form


def find_form(form: np.ndarray, edges: Edges, most: int) -> list[tuple[float, Box]]:
    """The likest places, with their likeness. No two overlap by half."""
    found = []
    for stretch in STRETCHES:
        tried = cv2.resize(form, None, fx=stretch, fy=stretch)
        rows, columns = tried.shape[:2]
        if rows <= edges.grid.shape[0] and columns <= edges.grid.shape[1]:
            likeness = cv2.matchTemplate(edges.grid, tried, cv2.TM_CCOEFF_NORMED)
            inked = cv2.boxFilter(edges.grid.sum(axis=2), -1, (columns, rows), anchor=(0, 0))
            likeness *= inked[: len(likeness), : likeness.shape[1]] > tried.sum(axis=2).mean() / 3
            peaks = (likeness > LEAST_LIKENESS) & (
                likeness == cv2.dilate(likeness, np.ones((5, 5), "u1"))
            )
            found += [
                (float(likeness[y, x]), np.array([x, y, x + columns, y + rows]))
                for y, x in np.argwhere(peaks)
            ]
    kept: list[tuple[float, np.ndarray]] = []
    for own, box in sorted(found, key=lambda pair: -pair[0]):
        if len(kept) < most and all(
            (np.abs(box - one)[:2] > (box[2:] - box[:2]) / 2).any() for _, one in kept
        ):
            kept.append((own, box))
    scale = edges.size / CELLS / np.array(edges.shape * 2)
    return [(round(own, 3), tuple((box * scale).clip(0, 1).round(5).tolist())) for own, box in kept]
