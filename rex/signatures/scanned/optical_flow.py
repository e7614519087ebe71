"""Horn and Schunck's optical flow between two signatures, judged by an alternating decision tree.

From Impedovo and Pirlo, "Static Signature Verification by Optical Flow Analysis" (AFHA 2011).
Departures: theirs is a tree for each writer, trained on that writer's forgeries, which no user has.
Ours is one tree for all, and sees each region's flow beside its flow among the known signatures,
which is that region's stability. The vote of the references is soft, to give a score.
"""

from collections.abc import Callable, Mapping, Sequence
from itertools import combinations

import cv2
import numpy as np

from rex.signatures.scanned.decision_tree import margins
from rex.signatures.scanned.framing import stretched
from rex.signatures.signature import Signature

SIZE = (80, 40)  # px
REGIONS = (5, 3)
BLUR = 1.6  # px. The flow is found from gradients, which thin strokes have only close by.
ALPHA = 0.3  # the weight of smoothness
ITERATIONS = 40
RULES = 25
_AROUND = np.array([[1, 2, 1], [2, 0, 2], [1, 2, 1]], np.float32) / 12


def frame(signature: Signature) -> np.ndarray:
    image = cv2.GaussianBlur(stretched(signature.ink, *SIZE), (0, 0), BLUR)
    return image / (3 * image.mean())


def flow(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """(2, height, width), by Jacobi's iteration."""
    (dy, dx), change = np.gradient((one + other) / 2), other - one
    u, v, norm = np.zeros_like(one), np.zeros_like(one), ALPHA**2 + dx * dx + dy * dy
    for _ in range(ITERATIONS):
        u, v = cv2.filter2D(u, -1, _AROUND), cv2.filter2D(v, -1, _AROUND)
        error = (dx * u + dy * v + change) / norm
        u, v = u - dx * error, v - dy * error
    return np.array([u, v])


def rows_against(known: Sequence[Signature]) -> Callable[[Signature], np.ndarray]:
    """A row to each known signature: its regions' excess flow, in rising order, and its mean."""
    frames = [frame(own) for own in known]
    stability = np.mean([_by_region(flow(*pair)) for pair in combinations(frames, 2)], axis=0)

    def rows(questioned: Signature) -> np.ndarray:
        image = frame(questioned)
        flows = np.log([_by_region(flow(image, own)) for own in frames])
        excess = flows - np.log(stability)
        return np.c_[np.sort(excess, axis=1), excess.mean(axis=1), flows.mean(axis=1)]

    return rows


def score(rows: np.ndarray, model: Mapping[str, np.ndarray]) -> float:
    return float(np.tanh(margins(model["flow_tree"], rows)).mean())


def _by_region(field: np.ndarray) -> np.ndarray:
    return cv2.resize(np.hypot(*field), REGIONS, interpolation=cv2.INTER_AREA).ravel() + 0.01
