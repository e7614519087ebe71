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

ZONE_HEIGHT = 24  # px that each of the three zones is scaled to
WIDTH_PER_STROKE = 10  # px of width for each stroke that a row of the middle zone crosses
MIN_WIDTH = 64  # px
MIN_INK_SHARE = 0.3  # of the darkest pixel, for a pixel of the scaled image to count as ink
MAX_CONTOUR_STEP = 4  # px from one column to the next. More is a jump to another stroke.
MAX_COMPONENTS = 24
WINDOWS_PER_COMPONENT = 4  # at least, so that a short signature gets a smaller mixture


def window_features(signature: Signature) -> np.ndarray:
    """Describe each column of the normalised signature that has ink.

    Parameters
    ----------
    signature : Signature

    Returns
    -------
    (columns, 9) ndarray
        The amount of ink, its first and second moments, the upper and lower contours, their
        gradients, the number of changes between ink and paper, and the share of ink between the
        contours. Lengths are in pixels of the normalised image.
    """
    coverage = _normalise(cropped(signature.ink))
    ink = coverage > MIN_INK_SHARE * coverage.max()
    has_ink = ink.any(axis=0)
    coverage = coverage[:, has_ink]
    ink = ink[:, has_ink]

    y = np.arange(len(ink))[:, None]
    amount = coverage.sum(axis=0)
    moments = [(coverage * y**power).sum(axis=0) / amount for power in (1, 2)]
    top = ink.argmax(axis=0)
    bottom = len(ink) - 1 - ink[::-1].argmax(axis=0)
    gradients = [
        np.diff(contour, prepend=contour[0]).clip(-MAX_CONTOUR_STEP, MAX_CONTOUR_STEP)
        for contour in (top, bottom)
    ]
    transitions = np.diff(ink, axis=0).sum(axis=0)
    filled_share = ink.sum(axis=0) / (bottom - top + 1)
    return np.column_stack([amount, *moments, top, bottom, *gradients, transitions, filled_share])


def enrol(known: Sequence[Signature]) -> Callable[[Signature], float]:
    """Return a function that scores a questioned signature against the known ones.

    The score falls as the log-likelihood of its windows drops below that of the known windows.
    """
    from sklearn.mixture import GaussianMixture

    windows = np.concatenate([window_features(signature) for signature in known])
    mean = windows.mean(axis=0)
    spread = windows.std(axis=0) + 1e-6
    standardised = (windows - mean) / spread
    components = min(MAX_COMPONENTS, len(windows) // WINDOWS_PER_COMPONENT + 1)
    mixture = GaussianMixture(components, covariance_type="diag", reg_covar=0.03, random_state=0)
    known_likelihood = mixture.fit(standardised).score(standardised)

    def score(questioned: Signature) -> float:
        drop = known_likelihood - mixture.score((window_features(questioned) - mean) / spread)
        return -np.log1p(max(drop, -0.9))  # The logarithm is undefined from -1 down.

    return score


def _normalise(mask: np.ndarray) -> np.ndarray:
    """Scale the three zones to one height, and the width to the number of strokes."""
    zone_edges = np.r_[0, np.quantile(np.nonzero(mask)[0], (0.25, 0.75)), len(mask) - 1]
    source_rows = np.interp(np.arange(3 * ZONE_HEIGHT), ZONE_HEIGHT * np.arange(4), zone_edges)
    zones = mask[source_rows.round().astype(int)]
    middle_zone = zones[ZONE_HEIGHT : 2 * ZONE_HEIGHT]
    strokes = (np.diff(middle_zone, axis=1) == 1).sum(axis=1).mean()
    width = max(MIN_WIDTH, round(WIDTH_PER_STROKE * strokes))
    return cv2.resize(zones.astype(np.float32), (width, len(zones)), interpolation=cv2.INTER_AREA)
