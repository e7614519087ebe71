"""Dynamic time warping on the magnitude of the pen's acceleration.

From "The Effect of Training Data Selection and Sampling Time Intervals on Signature Verification"
(AFHA 2011), where the threshold comes from the references' own distances. Departures: from a
tablet, the acceleration is derived from position; magnitudes are standardised, so that units do not
matter; one reference is given a usual distance; and the score is the logarithm of the ratio that
the paper thresholds.
"""

from collections.abc import Callable, Sequence
from itertools import combinations

import numpy as np

from rex.signatures.pen.matching import MAX_SAMPLES
from rex.signatures.pen.recording import Acceleration
from rex.signatures.pen.warping import warp
from rex.signatures.signature import Signature

BLUR = 1.3  # samples: half the power at 10 Hz, which is the paper's bandwidth
# These two are warping costs, in standard deviations to a sample.
USUAL_COST = 0.25  # between two signatures of one writer, for when only one is known
MAX_REPLAY_COST = 0.08  # Two signatures of one writer are several times this far apart.
COST_OFFSET = 0.1  # keeps the logarithm of a perfect match finite
OUTLIER_FACTOR = 2.2  # times the median distance from a known signature to the nearest other
MIN_KNOWN_FOR_OUTLIERS = 3  # Of two signatures, neither can be called the odd one.


def magnitude(signature: Signature) -> np.ndarray:
    """Compute the smoothed magnitude of the pen's acceleration.

    Parameters
    ----------
    signature : Signature
        From a tablet or an accelerometer.

    Returns
    -------
    (samples, 1) ndarray
        With a mean of 0 and a standard deviation of 1. A long recording is thinned.
    """
    from scipy.ndimage import gaussian_filter1d

    if isinstance(signature.source, Acceleration):
        values = gaussian_filter1d(signature.source.magnitude, BLUR)
    else:
        points = gaussian_filter1d(signature.recording.points, BLUR, axis=0, mode="nearest")
        values = np.hypot(*np.diff(points, 2, axis=0).T)
    stride = len(values) // (2 * MAX_SAMPLES) + 1
    values = values[::stride, None]
    return (values - values.mean()) / (values.std() + 1e-9)


def enrol(known: Sequence[Signature]) -> Callable[[Signature], float]:
    """Return a function that scores a questioned signature against the known ones.

    The score is the logarithm of the mean cost among the known signatures over the mean cost from
    the questioned one to them. Higher is more alike.
    """
    references = [magnitude(signature) for signature in known]
    pair_costs = [_cost(*pair) for pair in combinations(references, 2)]
    expected_cost = np.mean(pair_costs or [USUAL_COST * len(references[0])]) + COST_OFFSET

    def score(questioned: Signature) -> float:
        series = magnitude(questioned)
        cost = np.mean([_cost(series, reference) for reference in references]) + COST_OFFSET
        return float(np.log(expected_cost / cost))

    return score


def is_replayed(known: Sequence[Signature], questioned: Signature) -> bool:
    """Return whether the questioned signature is too like a known one to be natural."""
    series = magnitude(questioned)
    max_cost = MAX_REPLAY_COST * len(series)
    return any(_cost(series, magnitude(signature)) < max_cost for signature in known)


def outliers(known: Sequence[Signature]) -> list[Signature]:
    """Return the known signatures that are unusually far from their nearest neighbour."""
    if len(known) < MIN_KNOWN_FOR_OUTLIERS:
        return []
    references = [magnitude(signature) for signature in known]
    nearest_costs = []
    for series in references:
        nearest_costs.append(
            min(_cost(series, other) for other in references if other is not series)
        )
    max_cost = OUTLIER_FACTOR * np.median(nearest_costs)
    return [
        signature for signature, cost in zip(known, nearest_costs, strict=True) if cost > max_cost
    ]


def _cost(first: np.ndarray, second: np.ndarray) -> float:
    cost, _ = warp(first, second)
    return cost
