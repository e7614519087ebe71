"""What a person has said about a page before it is measured: its turn, its ink and its regions."""

from dataclasses import dataclass, replace
from typing import Any

import cv2
import numpy as np
from PIL import Image, ImageStat

from rex.boxes import WHOLE_PAGE, Box
from rex.ink.decode import Page

Polygon = tuple[tuple[float, float], ...]  # corners, as shares of the page before it is turned
Size = tuple[int, int]

MARGIN = 0.25  # of a line's height, for the tails that its outline cuts off
COARSE = 4  # px. Regions are drawn on a grid this coarse.


@dataclass(frozen=True)
class Preparation:
    turn: float = 0  # degrees clockwise
    threshold: float = 0  # from -1, only the darkest ink, to 1, the faintest too
    frame: Polygon = ()  # of a part of a page: a half or a unit. Nothing outside it is measured.
    include: tuple[Polygon, ...] = ()  # If there are any, only these are measured.
    exclude: tuple[Polygon, ...] = ()
    lines: tuple[tuple[str, Polygon], ...] = ()  # from a layout file, each with its zone's type
    zones: tuple[str, ...] = ()  # whose lines are measured; with none, the lines are not used

    @classmethod
    def of(cls, stored: dict[str, Any]) -> Preparation:
        return cls(**{name: _frozen(value) for name, value in stored.items()})

    def as_json(self) -> dict[str, Any]:
        return {name: _thawed(value) for name, value in vars(self).items() if value}

    @property
    def measured_lines(self) -> list[Polygon]:
        return [polygon for zone, polygon in self.lines if zone in self.zones]

    @property
    def outlines(self) -> tuple[Polygon, ...]:
        return (self.frame,) if self.frame else self.include

    def turned_size(self, size: Size) -> Size:
        width, height = (np.abs(self._rotation) @ size).round().astype(int).tolist()
        return width, height

    def turned(self, polygon: Any, size: Size) -> np.ndarray:
        """From shares of a page of that size to shares of the turned page."""
        return (np.subtract(polygon, 0.5) * size) @ self._rotation.T / self.turned_size(size) + 0.5

    def unturned(self, polygon: Any, size: Size) -> Polygon:
        corners = (np.subtract(polygon, 0.5) * self.turned_size(size)) @ self._rotation / size + 0.5
        return _frozen(corners.round(5).tolist())

    def bounds(self, size: Size) -> Box:
        """Of what is included, on the turned page."""
        if not self.outlines:
            return WHOLE_PAGE
        corners = self.turned(np.concatenate(self.outlines), size).clip(0, 1)
        left, top, right, foot = np.r_[corners.min(axis=0), corners.max(axis=0)].round(5).tolist()
        return left, top, right, foot

    def apply(self, page: Page) -> Page:
        image, size = page.image, page.image.size
        if self.turn % 90:
            paper, turned = tuple(ImageStat.Stat(image).median), self.turned_size(size)
            back = np.c_[self._rotation.T, (size - self._rotation.T @ turned) / 2].ravel().tolist()
            image = image.transform(
                turned, Image.Transform.AFFINE, back, Image.Resampling.BICUBIC, fillcolor=paper
            )
        elif self.turn:
            image = image.rotate(-self.turn, expand=True)
        return replace(page, image=image, allowed=self._allowed(size), threshold=self.threshold)

    @property
    def _rotation(self) -> np.ndarray:
        sine, cosine = np.sin(np.radians(self.turn)), np.cos(np.radians(self.turn))
        return np.array([[cosine, -sine], [sine, cosine]])

    def _allowed(self, size: Size) -> Image.Image | None:
        if not (self.outlines or self.exclude or (self.zones and self.lines)):
            return None
        grid = np.floor_divide(self.turned_size(size), COARSE) + 1

        def filled(polygons: Any) -> np.ndarray:
            mask = np.zeros(grid[::-1], np.uint8)
            for own in polygons:
                cv2.fillPoly(mask, [(self.turned(own, size) * grid).astype(np.int32)], (1,))
            return mask

        allowed = (filled(self.include) if self.include else 1) & ~filled(self.exclude)
        if self.frame:
            allowed &= filled([self.frame])
        if self.zones and self.lines:
            heights = [
                min(cv2.minAreaRect(np.multiply(own, size).astype("f"))[1]) for _, own in self.lines
            ]
            reach = 2 * round(MARGIN * np.median(heights) / COARSE) + 1
            allowed &= cv2.dilate(filled(self.measured_lines), np.ones((reach, reach), np.uint8))
        return Image.fromarray(allowed).resize(self.turned_size(size), Image.Resampling.NEAREST)


def rectangle(box: Box) -> Polygon:
    left, top, right, foot = box
    return (left, top), (right, top), (right, foot), (left, foot)


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value


def _thawed(value: Any) -> Any:
    return [*map(_thawed, value)] if isinstance(value, tuple) else value
