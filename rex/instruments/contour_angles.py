"""Contour-angle features: the first view of the published co-training.

The paper cites them without giving their form. These are the usual ones: the direction of the
contour, and the joint directions of the two legs of a hinge laid on it.
"""

import numpy as np

from rex.ink.find import Ink
from rex.instruments.chords import chords

LEG = 3  # steps of contour, about a fifth of a size
BINS = 16  # to a full turn


def contour_angles(ink: Ink) -> np.ndarray:
    """16 shares of direction, and 256 of the hinge."""
    legs = chords(ink.contours, np.arange(len(ink.contours.points)), (LEG,))
    turns = np.arctan2(legs[:, 1::2], legs[:, ::2]) / (2 * np.pi)
    ahead, behind = np.rint(turns * BINS).astype(int).T % BINS
    hinge = np.bincount(ahead * BINS + behind, minlength=BINS**2) / len(legs)
    return np.r_[hinge.reshape(BINS, BINS).sum(axis=1), hinge]
