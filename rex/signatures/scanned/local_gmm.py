"""Nine features of a sliding window, in a Gaussian mixture for each writer.

From "Evaluation of Local and Global Features for Offline Signature Verification" (AFHA 2011).
Departures: signatures have no baselines to find, so the three zones are the quartiles of the ink's
height, and skew is left as written. The mixture's size, which the paper leaves open, is ours.
"""

from collections.abc import Callable, Sequence

import cv2
import numpy as np

from rex.signatures.scanned.framing import cropped
from rex.signatures.signature import Signature

ZONE = 24  # px that each zone is scaled to
STROKE_WIDTH = 10  # px of width to each stroke that the middle zone's rows cross
COMPONENTS = 24


def windows(signature: Signature) -> np.ndarray:
    """(columns with ink, 9)."""
    mask = cropped(signature.ink)
    zones = np.r_[0, np.quantile(np.nonzero(mask)[0], (0.25, 0.75)), len(mask) - 1]
    rows = np.interp(np.arange(3 * ZONE), ZONE * np.arange(4), zones).round().astype(int)
    crossings = (np.diff(mask[rows[ZONE : 2 * ZONE]], axis=1) == 1).sum(axis=1).mean()
    size = (max(64, round(STROKE_WIDTH * crossings)), 3 * ZONE)
    grey = cv2.resize(mask[rows].astype(np.float32), size, interpolation=cv2.INTER_AREA)
    ink = grey > 0.3 * grey.max()
    grey, ink, y = grey[:, ink.any(axis=0)], ink[:, ink.any(axis=0)], np.arange(3 * ZONE)[:, None]
    top, foot, amount = (
        ink.argmax(axis=0),
        len(ink) - 1 - ink[::-1].argmax(axis=0),
        grey.sum(axis=0),
    )
    steps = (np.diff(own, prepend=own[0]).clip(-4, 4) for own in (top, foot))
    moments = ((grey * y**power).sum(axis=0) / amount for power in (1, 2))
    changes = np.diff(ink, axis=0).sum(axis=0)
    return np.column_stack(
        [amount, *moments, top, foot, *steps, changes, ink.sum(axis=0) / (foot - top + 1)]
    )


def enrol(known: Sequence[Signature]) -> Callable[[Signature], float]:
    from sklearn.mixture import GaussianMixture

    rows = np.concatenate([windows(own) for own in known])
    mean, spread = rows.mean(axis=0), rows.std(axis=0) + 1e-6
    mixture = GaussianMixture(
        min(COMPONENTS, len(rows) // 4 + 1), covariance_type="diag", reg_covar=0.03, random_state=0
    )
    own = mixture.fit((rows - mean) / spread).score((rows - mean) / spread)
    return lambda questioned: (
        -np.log1p(max(own - mixture.score((windows(questioned) - mean) / spread), -0.9))
    )
