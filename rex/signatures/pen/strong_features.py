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

CHOSEN = 5
ZERO = 0.05
LEAST_SPREAD = 0.04  # of the mean. A few signatures can agree closely by chance.
# Zeros of x and y acceleration, crossings of those and of velocity, length, pressure, time.
AMONG_FORGERIES = np.array([1.27, 1.03, 1.32, 1.23, 1.52, 1.22, 1.71, 2.25, 2.11])


def features(signature: Signature) -> np.ndarray:
    recording = signature.recording
    velocity = np.diff(recording.points, axis=0)
    acceleration = np.diff(velocity, axis=0)
    zeros = (np.abs(acceleration) < ZERO * np.abs(acceleration).mean(axis=0)).sum(axis=0)
    crossings = [np.diff(own > 0, axis=0).sum(axis=0) for own in (acceleration, velocity)]
    length = np.hypot(*velocity.T).sum() / np.hypot(*recording.points.std(axis=0))
    pressure = recording.down if recording.pressure is None else recording.pressure
    return np.r_[zeros + 1, *crossings, length, pressure.mean(), len(velocity)] + 1e-3


def enrol(known: Sequence[Signature]) -> Callable[[Signature], float]:
    rows = np.array([features(own) for own in known])
    mean = rows.mean(axis=0)
    spread = np.hypot(rows.std(axis=0), LEAST_SPREAD * mean)
    strong = np.argsort(AMONG_FORGERIES - mean / spread)[:CHOSEN]
    return lambda questioned: (
        -np.log1p(np.linalg.norm(((features(questioned) - mean) / spread)[strong]))
    )
