"""Structural and concavity features: the second view of the published co-training.

They come from character recognition, where they are taken on a grid over one character. A page has
no such box, so here they are taken in bands above and below the middle of each line.
"""

import cv2
import numpy as np

from rex.ink.find import UNITS, Ink

PIXELS = 16  # to a size
REACH = 16  # px that a ray from the paper travels to look for ink
LONG_RUN = 10  # px of a large stroke
BANDS = (-1.0, -0.33, 0.33, 1.0)  # their borders, in sizes from the middle of the line
# Each is the two neighbours along which the edge goes on: eight kinds of line, and four corners.
EAST, NORTH, WEST, SOUTH = (0, 1), (-1, 0), (0, -1), (1, 0)
STRUCTURES = (
    *((WEST, other) for other in (EAST, (-1, 1), (1, 1))),
    *((NORTH, other) for other in (SOUTH, (1, -1), (1, 1))),
    ((1, -1), (-1, 1)),
    ((-1, -1), (1, 1)),
    *((one, other) for one in (NORTH, SOUTH) for other in (EAST, WEST)),
)


def structure_and_concavity(ink: Ink) -> np.ndarray:
    """In each of 5 bands: 12 structures, 15 ways for paper to be enclosed, ink, 2 long strokes."""
    points = ink.contours.points * (PIXELS / UNITS)
    corner = points.min(axis=0) - REACH
    pixels = np.rint(points - corner).astype(np.int32)
    image = np.zeros(pixels.max(axis=0)[::-1] + REACH, np.uint8)
    cv2.fillPoly(image, [pixels[first:end] for first, end, _ in ink.contours.spans], (1,))
    edge = image > cv2.erode(image, cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3)))
    marks = [
        edge & np.roll(edge, one, (0, 1)) & np.roll(edge, other, (0, 1))
        for one, other in STRUCTURES
    ]
    marks.append(image > 0)
    for shape in ((1, LONG_RUN), (LONG_RUN, 1)):
        marks.append(cv2.morphologyEx(image, cv2.MORPH_OPEN, np.ones(shape, np.uint8)) > 0)
    enclosure = np.zeros_like(image)
    for bit, (shape, end) in enumerate((s, e) for s in ((1, REACH), (REACH, 1)) for e in (0, 1)):
        anchor = ((shape[1] - 1) * end, (shape[0] - 1) * end)
        enclosure += cv2.dilate(image << bit, np.ones(shape, np.uint8), anchor=anchor)
    y, x = np.nonzero(enclosure)
    across, down = (x + corner[0]) / PIXELS, (y + corner[1]) / PIXELS
    node = ink.lines.node_at(across, down)
    band = np.digitize(np.where(node >= 0, down - ink.lines.y[node], -np.inf), BANDS)
    count = len(BANDS) + 1
    found = [np.bincount(band[mark[y, x]], minlength=count) for mark in marks]
    paper = np.bincount(enclosure[y, x] * (1 - image[y, x]) * count + band, minlength=16 * count)
    return np.r_[np.ravel(found), paper[count:]] / edge.sum()
