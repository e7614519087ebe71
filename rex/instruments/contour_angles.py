"""Contour-angle features: the first view of the published co-training.

The paper cites them without giving their form. These are the usual ones: the direction of the
contour, and the joint directions of the two legs of a hinge laid on it.
"""

import numpy as np

from rex.ink.find import Ink
from rex.instruments.chords import chords

LEG_STEPS = 3  # points of contour, about a fifth of a size
BINS = 16  # in a full turn


def contour_angles(ink: Ink) -> np.ndarray:
    """Compute the contour-direction and contour-hinge histograms of a page.

    Returns
    -------
    (272,) ndarray of float
        16 shares for the direction, and then 16 by 16 for the hinge. Each histogram sums to 1.
    """
    legs = chords(ink.contours, np.arange(len(ink.contours.points)), (LEG_STEPS,))
    turns = np.arctan2(legs[:, 1::2], legs[:, ::2]) / (2 * np.pi)
    bin_ahead, bin_behind = np.rint(turns * BINS).astype(int).T % BINS
    hinge = np.bincount(bin_ahead * BINS + bin_behind, minlength=BINS**2) / len(legs)
    direction = hinge.reshape(BINS, BINS).sum(axis=1)
    return np.r_[direction, hinge]
