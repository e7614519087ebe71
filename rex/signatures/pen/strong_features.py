"""Nine global features of a recording, of which each signer's strongest five are compared.

From "Classification of Features into Strong and Weak Features for an Intelligent Online Signature
Verification System" (AFHA 2011). A feature's strength is its mean over its deviation among the
known signatures, less the same among forgeries, for which the paper's own table is used.
Departures: the five are chosen from the known signatures alone, and not anew for each questioned
one; length is relative to size; and a zero is a value under a twentieth of the usual.
"""

from collections.abc import Callable, Sequence

import numpy as np

from rex.signatures.signature import Signature

STRONG_COUNT = 5
MAX_ZERO = 0.05  # of the mean absolute acceleration. Anything less counts as a zero.
MIN_SPREAD = 0.04  # of the mean. A few signatures can agree closely by chance.
# The paper's mean over deviation among forgeries, in the order of `features`.
STRENGTH_AMONG_FORGERIES = np.array([1.27, 1.03, 1.32, 1.23, 1.52, 1.22, 1.71, 2.25, 2.11])


def features(signature: Signature) -> np.ndarray:
    """Compute the paper's nine global features.

    Parameters
    ----------
    signature : Signature
        From a tablet.

    Returns
    -------
    (9,) ndarray
        The counts of zeros of acceleration, of its zero crossings, and of those of velocity, each
        for x and y. Then the length over the size, the mean pressure, and the time in samples.
    """
    recording = signature.recording
    velocity = np.diff(recording.points, axis=0)
    acceleration = np.diff(velocity, axis=0)
    zeros = (np.abs(acceleration) < MAX_ZERO * np.abs(acceleration).mean(axis=0)).sum(axis=0)
    crossings = [np.diff(series > 0, axis=0).sum(axis=0) for series in (acceleration, velocity)]
    length = np.hypot(*velocity.T).sum() / np.hypot(*recording.points.std(axis=0))
    pressure = recording.down if recording.pressure is None else recording.pressure
    return np.r_[zeros + 1, *crossings, length, pressure.mean(), len(velocity)] + 1e-3


def enrol(known: Sequence[Signature]) -> Callable[[Signature], float]:
    """Return a function that scores a questioned signature against the known ones.

    The score falls from 0 with the standardised Euclidean distance in the strongest features.
    """
    references = np.array([features(signature) for signature in known])
    mean = references.mean(axis=0)
    spread = np.hypot(references.std(axis=0), MIN_SPREAD * mean)
    strongest = np.argsort(STRENGTH_AMONG_FORGERIES - mean / spread)[:STRONG_COUNT]

    def score(questioned: Signature) -> float:
        z_scores = (features(questioned) - mean) / spread
        return -np.log1p(np.linalg.norm(z_scores[strongest]))

    return score
