"""Structural and concavity features: the second view of the published co-training.

They come from character recognition, where they are taken on a grid over one character. A page has
no such box, so here they are taken in bands above and below the middle of each line.
"""

import cv2
import numpy as np

from rex.ink.contours import Contours
from rex.ink.find import UNITS_PER_SIZE, Ink

PIXELS_PER_SIZE = 16  # at which the writing is redrawn
RAY_LENGTH = 16  # px that a ray from the paper travels in search of ink
LONG_RUN = 10  # px of a large stroke
BAND_BORDERS = (-1.0, -0.33, 0.33, 1.0)  # sizes from the middle of the line
BAND_COUNT = len(BAND_BORDERS) + 1
ENCLOSURE_CODES = 16  # Each of four rays meets ink or does not.

# Offsets to a pixel's neighbours, as y and x.
EAST, NORTH, WEST, SOUTH = (0, 1), (-1, 0), (0, -1), (1, 0)
NORTHEAST, NORTHWEST, SOUTHWEST, SOUTHEAST = (-1, 1), (-1, -1), (1, -1), (1, 1)
# A structure is the pair of neighbours along which the edge goes on.
STRUCTURES = (
    # Eight kinds of line.
    (WEST, EAST),
    (WEST, NORTHEAST),
    (WEST, SOUTHEAST),
    (NORTH, SOUTH),
    (NORTH, SOUTHWEST),
    (NORTH, SOUTHEAST),
    (SOUTHWEST, NORTHEAST),
    (NORTHWEST, SOUTHEAST),
    # Four corners.
    (NORTH, EAST),
    (NORTH, WEST),
    (SOUTH, EAST),
    (SOUTH, WEST),
)


def structure_and_concavity(ink: Ink) -> np.ndarray:
    """Count local structures of the edge, and concavities of the paper, in bands along the lines.

    Returns
    -------
    (150,) ndarray of float
        Thirty features with five bands each, as counts of pixels divided by the number of edge
        pixels. The features are 12 structures, the ink itself, long horizontal and long vertical
        strokes, and 15 ways in which paper can be enclosed by ink.
    """
    image, origin = _redraw(ink.contours)
    edge = image > cv2.erode(image, cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3)))
    feature_masks = [
        edge & np.roll(edge, first_neighbour, (0, 1)) & np.roll(edge, second_neighbour, (0, 1))
        for first_neighbour, second_neighbour in STRUCTURES
    ]
    feature_masks.append(image > 0)
    for shape in ((1, LONG_RUN), (LONG_RUN, 1)):
        feature_masks.append(cv2.morphologyEx(image, cv2.MORPH_OPEN, np.ones(shape, np.uint8)) > 0)

    enclosure = _enclosure_codes(image)
    y, x = np.nonzero(enclosure)
    band = _band_at(ink, (x + origin[0]) / PIXELS_PER_SIZE, (y + origin[1]) / PIXELS_PER_SIZE)
    structures = [np.bincount(band[mask[y, x]], minlength=BAND_COUNT) for mask in feature_masks]
    # The ink itself is given the code 0, which is left out.
    code = np.where(image[y, x], 0, enclosure[y, x])
    concavities = np.bincount(code * BAND_COUNT + band, minlength=ENCLOSURE_CODES * BAND_COUNT)
    return np.r_[np.ravel(structures), concavities[BAND_COUNT:]] / edge.sum()


def _redraw(contours: Contours) -> tuple[np.ndarray, np.ndarray]:
    """Fill the contours with 1. Return the image, and the x and y of its corner in its pixels."""
    points = contours.points * (PIXELS_PER_SIZE / UNITS_PER_SIZE)
    origin = points.min(axis=0) - RAY_LENGTH
    pixels = np.rint(points - origin).astype(np.int32)
    image = np.zeros(pixels.max(axis=0)[::-1] + RAY_LENGTH, np.uint8)
    cv2.fillPoly(image, [pixels[start:stop] for start, stop, _ in contours.spans], (1,))
    return image, origin


def _enclosure_codes(image: np.ndarray) -> np.ndarray:
    """Give each pixel a bit for each direction in which there is ink within `RAY_LENGTH`."""
    horizontal = np.ones((1, RAY_LENGTH), np.uint8)
    vertical = np.ones((RAY_LENGTH, 1), np.uint8)
    rays = (
        (horizontal, (0, 0)),  # to the right
        (horizontal, (RAY_LENGTH - 1, 0)),  # to the left
        (vertical, (0, 0)),  # downward
        (vertical, (0, RAY_LENGTH - 1)),  # upward
    )
    codes = np.zeros_like(image)
    for bit, (ray, anchor) in enumerate(rays):
        codes += cv2.dilate(image << bit, ray, anchor=anchor)
    return codes


def _band_at(ink: Ink, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Return the band of each place, given in sizes. Far from any line, it is the top band."""
    node = ink.lines.node_at(x, y)
    below_middle = np.where(node >= 0, y - ink.lines.y[node], -np.inf)
    return np.digitize(below_middle, BAND_BORDERS)
