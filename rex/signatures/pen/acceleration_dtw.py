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

from rex.signatures.pen.matching import MOST_SAMPLES
from rex.signatures.pen.recording import Acceleration
from rex.signatures.pen.warping import warp
from rex.signatures.signature import Signature

BLUR = 1.3  # samples: half the power at 10 Hz, which is the paper's bandwidth
USUAL = 0.25  # deviations to a sample between two of a writer, for when only one is known
ODD = 2.2  # times the usual distance to the nearest other known signature
REPLAYED = (
    0.08  # deviations to a sample. Two signatures of one writer are several times that apart.
)


def magnitude(signature: Signature) -> np.ndarray:
    from scipy.ndimage import gaussian_filter1d

    if isinstance(signature.source, Acceleration):
        values = gaussian_filter1d(signature.source.magnitude, BLUR)
    else:
        points = gaussian_filter1d(signature.recording.points, BLUR, axis=0, mode="nearest")
        values = np.hypot(*np.diff(points, 2, axis=0).T)
    values = values[:: len(values) // (2 * MOST_SAMPLES) + 1, None]
    return (values - values.mean()) / (values.std() + 1e-9)


def enrol(known: Sequence[Signature]) -> Callable[[Signature], float]:
    references = [magnitude(own) for own in known]
    apart = [warp(*pair)[0] for pair in combinations(references, 2)]
    own = np.mean(apart or [USUAL * len(references[0])]) + 0.1

    def score(questioned: Signature) -> float:
        series = magnitude(questioned)
        return float(np.log(own / (np.mean([warp(series, one)[0] for one in references]) + 0.1)))

    return score


def is_replayed(known: Sequence[Signature], questioned: Signature) -> bool:
    series = magnitude(questioned)
    return any(warp(series, magnitude(own))[0] < REPLAYED * len(series) for own in known)


def misfits(known: Sequence[Signature]) -> list[Signature]:
    if len(known) < 3:
        return []
    series = [magnitude(own) for own in known]
    nearest = [min(warp(own, other)[0] for other in series if other is not own) for own in series]
    return [own for own, far in zip(known, nearest, strict=True) if far > ODD * np.median(nearest)]
