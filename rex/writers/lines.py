"""A page as a sequence of lines."""

from dataclasses import dataclass

import numpy as np

from rex.ink.find import Ink
from rex.ink.reading_order import lines_in_reading_order
from rex.readings import Profiles, profile_of
from rex.writers.changes import Sequence
from rex.writers.comparison.shapes import measure_contours


@dataclass(frozen=True)
class Lines:
    points: list[np.ndarray]  # of each one's contour, in the ink's pixels
    profiles: Profiles
    sequence: Sequence


def lines_of(ink: Ink) -> Lines:
    contours = [ink.contours.of(own).packed() for own in lines_in_reading_order(ink)]
    vectors = np.array([measure_contours(own)[0] for own in contours])
    return Lines(
        [ink.in_pixels(own.points) for own in contours],
        Profiles(np.array([profile_of(own.points) for own in contours])),
        Sequence(vectors, np.array([len(own.points) for own in contours])),
    )
