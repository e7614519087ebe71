"""What a person has said about a page before it is measured: its turn, its ink and its regions."""

from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from typing import Any

import cv2
import numpy as np
from PIL import Image, ImageStat

from rex.boxes import WHOLE_PAGE, Box
from rex.ink.decode import Page

Polygon = tuple[tuple[float, float], ...]  # corners, as shares of the page before it is turned
Size = tuple[int, int]  # width and height, in pixels

LINE_MARGIN = 0.25  # of a line's height, for the ascenders and descenders that its outline cuts off
MASK_CELL = 4  # px. Regions are drawn on a grid this coarse.
DECIMALS = 5  # of a share of the page


@dataclass(frozen=True)
class Preparation:
    """How a page is turned, thresholded and masked. The names of the fields are stored in JSON.

    Attributes
    ----------
    turn : float
        Degrees clockwise.
    threshold : float
        From -1, which keeps only the darkest ink, to 1, which keeps the faintest too.
    frame : Polygon
        The outline of a part of a page, such as a half or a unit. Nothing outside it is measured.
    include : tuple of Polygon
        If there are any, only these regions are measured.
    exclude : tuple of Polygon
        Regions that are not measured.
    lines : tuple of (str, Polygon)
        Lines from a layout file, each with the type of its zone.
    zones : tuple of str
        The types of zone whose lines are measured. If there are none, `lines` is not used.
    """

    turn: float = 0
    threshold: float = 0
    frame: Polygon = ()
    include: tuple[Polygon, ...] = ()
    exclude: tuple[Polygon, ...] = ()
    lines: tuple[tuple[str, Polygon], ...] = ()
    zones: tuple[str, ...] = ()

    @classmethod
    def of(cls, stored: dict[str, Any]) -> Preparation:
        """Restore a preparation from what `as_json` returned."""
        return cls(**{name: _lists_to_tuples(value) for name, value in stored.items()})

    def as_json(self) -> dict[str, Any]:
        """Return the fields that differ from their defaults, as plain data."""
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        return {name: _tuples_to_lists(value) for name, value in values.items() if value}

    @property
    def measured_lines(self) -> list[Polygon]:
        """The outlines of the lines in the chosen zones."""
        return [polygon for zone, polygon in self.lines if zone in self.zones]

    @property
    def outlines(self) -> tuple[Polygon, ...]:
        """The polygons that bound the document: its frame, or else the included regions."""
        return (self.frame,) if self.frame else self.include

    def turned_size(self, size: Size) -> Size:
        """Return the size of the image that holds a page of `size` once it is turned."""
        width, height = (np.abs(self._rotation) @ size).round().astype(int).tolist()
        return width, height

    def turned(self, polygon: Any, size: Size) -> np.ndarray:
        """Map corners from the page as it was scanned to the turned page.

        Parameters
        ----------
        polygon : (n, 2) array_like
            x and y, as shares of the page before it is turned.
        size : Size
            The size of the page before it is turned.

        Returns
        -------
        (n, 2) ndarray of float
            x and y, as shares of the turned page.
        """
        from_centre = np.subtract(polygon, 0.5) * size
        return from_centre @ self._rotation.T / self.turned_size(size) + 0.5

    def unturned(self, polygon: Any, size: Size) -> Polygon:
        """Map (n, 2) corners back, as the inverse of `turned` with the same `size`."""
        from_centre = np.subtract(polygon, 0.5) * self.turned_size(size)
        corners = from_centre @ self._rotation / size + 0.5
        return _lists_to_tuples(corners.round(DECIMALS).tolist())

    def bounds(self, size: Size) -> Box:
        """Return the bounding box of `outlines` on the turned page, or else the whole page."""
        if not self.outlines:
            return WHOLE_PAGE
        corners = self.turned(np.concatenate(self.outlines), size).clip(0, 1)
        left, top = corners.min(axis=0).round(DECIMALS).tolist()
        right, bottom = corners.max(axis=0).round(DECIMALS).tolist()
        return left, top, right, bottom

    def apply(self, page: Page) -> Page:
        """Return the page turned, with its threshold and the mask of what may be measured."""
        return replace(
            page,
            image=self._turn_image(page.image),
            allowed=self._allowed_mask(page.image.size),
            threshold=self.threshold,
        )

    @property
    def _rotation(self) -> np.ndarray:
        sine, cosine = np.sin(np.radians(self.turn)), np.cos(np.radians(self.turn))
        return np.array([[cosine, -sine], [sine, cosine]])

    def _turn_image(self, image: Image.Image) -> Image.Image:
        if not self.turn:
            return image
        if self.turn % 90 == 0:
            return image.rotate(-self.turn, expand=True)
        turned_size = self.turned_size(image.size)
        # Pillow takes the affine map from the turned image back to the original.
        shift = (image.size - self._rotation.T @ turned_size) / 2
        inverse = np.c_[self._rotation.T, shift].ravel().tolist()
        paper = tuple(ImageStat.Stat(image).median)
        return image.transform(
            turned_size, Image.Transform.AFFINE, inverse, Image.Resampling.BICUBIC, fillcolor=paper
        )

    def _allowed_mask(self, size: Size) -> Image.Image | None:
        """Draw 1 where the turned page may be measured, or return None if that is everywhere."""
        uses_lines = bool(self.zones and self.lines)
        if not (self.outlines or self.exclude or uses_lines):
            return None
        grid_size = np.floor_divide(self.turned_size(size), MASK_CELL) + 1

        def mask_of(polygons: Iterable[Polygon]) -> np.ndarray:
            mask = np.zeros(grid_size[::-1], np.uint8)
            for polygon in polygons:
                corners = (self.turned(polygon, size) * grid_size).astype(np.int32)
                cv2.fillPoly(mask, [corners], (1,))
            return mask

        allowed = 1 - mask_of(self.exclude)
        if self.include:
            allowed &= mask_of(self.include)
        if self.frame:
            allowed &= mask_of([self.frame])
        if uses_lines:
            margin = round(LINE_MARGIN * self._median_line_height(size) / MASK_CELL)
            footprint = np.ones((2 * margin + 1, 2 * margin + 1), np.uint8)
            allowed &= cv2.dilate(mask_of(self.measured_lines), footprint)
        return Image.fromarray(allowed).resize(self.turned_size(size), Image.Resampling.NEAREST)

    def _median_line_height(self, size: Size) -> float:
        """A line's height, in pixels, is the shorter side of the smallest rectangle around it."""
        heights = []
        for _zone, polygon in self.lines:
            _centre, sides, _angle = cv2.minAreaRect(np.multiply(polygon, size).astype(np.float32))
            heights.append(min(sides))
        return float(np.median(heights))


def rectangle(box: Box) -> Polygon:
    """Return the corners of a box, clockwise from the top left."""
    left, top, right, bottom = box
    return (left, top), (right, top), (right, bottom), (left, bottom)


def _lists_to_tuples(value: Any) -> Any:
    return tuple(map(_lists_to_tuples, value)) if isinstance(value, list) else value


def _tuples_to_lists(value: Any) -> Any:
    return list(map(_tuples_to_lists, value)) if isinstance(value, tuple) else value
