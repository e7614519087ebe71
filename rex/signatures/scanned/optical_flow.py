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

FRAME_SIZE = (80, 40)  # px, across and down
REGIONS = (5, 3)  # across and down
BLUR = 1.6  # px. The flow is found from gradients, which thin strokes have only close by.
ALPHA = 0.3  # the weight of smoothness
ITERATIONS = 40
TREE_RULES = 25
_NEIGHBOUR_MEAN = np.array([[1, 2, 1], [2, 0, 2], [1, 2, 1]], np.float32) / 12


def frame(signature: Signature) -> np.ndarray:
    """Return the ink as a blurred (40, 80) image whose mean is a third."""
    image = cv2.GaussianBlur(stretched(signature.ink, *FRAME_SIZE), (0, 0), BLUR)
    return image / (3 * image.mean())


def flow(source: np.ndarray, target: np.ndarray) -> np.ndarray:
    """Compute Horn and Schunck's optical flow by Jacobi's iteration.

    Parameters
    ----------
    source, target : (height, width) ndarray

    Returns
    -------
    (2, height, width) ndarray
        The displacement across and down, in pixels.
    """
    dy, dx = np.gradient((source + target) / 2)
    change = target - source
    norm = ALPHA**2 + dx * dx + dy * dy
    across = np.zeros_like(source)
    down = np.zeros_like(source)
    for _ in range(ITERATIONS):
        across = cv2.filter2D(across, -1, _NEIGHBOUR_MEAN)
        down = cv2.filter2D(down, -1, _NEIGHBOUR_MEAN)
        residual = (dx * across + dy * down + change) / norm
        across = across - dx * residual
        down = down - dy * residual
    return np.array([across, down])


def pair_features(known: Sequence[Signature]) -> Callable[[Signature], np.ndarray]:
    """Return a function from a questioned signature to a (known, 17) array.

    A region's excess is the logarithm of its flow over its mean flow among the known signatures.
    Each row has the 15 excesses in rising order, their mean, and the mean logarithm of the flow.
    """
    frames = [frame(signature) for signature in known]
    known_flow = np.mean([_flow_by_region(*pair) for pair in combinations(frames, 2)], axis=0)

    def rows(questioned: Signature) -> np.ndarray:
        image = frame(questioned)
        log_flows = np.log([_flow_by_region(image, reference) for reference in frames])
        excess = log_flows - np.log(known_flow)
        return np.c_[np.sort(excess, axis=1), excess.mean(axis=1), log_flows.mean(axis=1)]

    return rows


def score(rows: np.ndarray, model: Mapping[str, np.ndarray]) -> float:
    """Average the tree's soft votes.

    Parameters
    ----------
    rows : (known, 17) ndarray
        From `pair_features`.
    model : mapping
        It holds the tree.

    Returns
    -------
    float
        From -1 to 1. Higher is more alike.
    """
    return float(np.tanh(margins(model["flow_tree"], rows)).mean())


def _flow_by_region(source: np.ndarray, target: np.ndarray) -> np.ndarray:
    """Return the mean length of the flow in each region, kept above zero for the logarithm."""
    lengths = np.hypot(*flow(source, target))
    return cv2.resize(lengths, REGIONS, interpolation=cv2.INTER_AREA).ravel() + 0.01
