"""A page as a sequence of lines, among which a change of hand can be sought."""

from dataclasses import dataclass

import numpy as np

from rex.ink.find import Ink
from rex.ink.reading_order import lines_in_reading_order
from rex.readings import Profiles, profile_of
from rex.writers.clustering.change_points import HandSequence
from rex.writers.comparison.shapes import measure_contours


@dataclass(frozen=True)
class Lines:
    """The lines of a page, in order."""

    points: list[np.ndarray]  # each line's (P, 2) points of contour, in the ink's pixels
    profiles: Profiles  # each line's orientation profile
    sequence: HandSequence


def measure_lines(ink: Ink) -> Lines:
    """Split a page's ink into lines, and embed each line by itself."""
    lines = [ink.contours.of(pieces).packed() for pieces in lines_in_reading_order(ink)]
    embeddings = np.array([measure_contours(line)[0] for line in lines])  # without the halves
    amounts = np.array([len(line.points) for line in lines])
    return Lines(
        points=[ink.in_pixels(line.points) for line in lines],
        profiles=Profiles(np.array([profile_of(line.points) for line in lines])),
        sequence=HandSequence(embeddings, amounts),
    )
