"""Paths of two and three steps on the thinned writing, a weighted distance, and an SVM.

From "Automated Off-Line Writer Verification Using Short Sentences and Grid Features" (AFHA 2011).
Departures: the paper has many copies of one sentence from each writer, and an SVM for each. Here
the text is free, so the 2 x 2 windows lie around each piece of ink's centre of mass, the known
writing's deviation comes from its two halves together with the population's, and one SVM serves
all writers. The writing is first brought to one size. The paper counts 15 paths of two steps and
lists none; all 16 are counted here.
"""

from itertools import product

import cv2
import numpy as np

from rex.ink.find import Ink
from rex.writers.vectors import Arrays

GAMMA = 0.1  # of the SVM's kernel, on standardised features

LABEL = "Grid features and an SVM, as published"
SIZE = 24  # px that the size of the writing is brought to
SQUARE = 3 * SIZE  # of the chessboard whose colours are the two halves
OWN = 0.2  # of the variance that is taken from the known writing itself
MOST_TRIALS = 600  # of each kind, that the SVM learns from

_STEPS = [step for step in product((-1, 0, 1), repeat=2) if any(step)]


def _paths(ring: int) -> list[np.ndarray]:
    """Pairs of neighbouring pixels, `ring` and `ring` + 1 from the centre."""
    pairs = [
        np.array([near, np.add(near, step)])
        for near in product(range(-ring, ring + 1), repeat=2)
        for step in _STEPS
    ]
    return [own for own in pairs if np.abs(own).max(axis=1).tolist() == [ring, ring + 1]]


# Walked backwards, a path is the same path.
_TWO, _THREE = ([own for own in _paths(ring) if tuple(own[1]) > (0, 0)] for ring in (1, 2))


def measure(ink: Ink, chosen: np.ndarray) -> np.ndarray:
    """(3, 92): the whole, and its halves."""
    from skimage.morphology import skeletonize

    mask = np.zeros(ink.shape, np.uint8)
    ink.components.paint(chosen, mask)
    left, top, width, height = cv2.boundingRect(mask)
    scale, cropped = SIZE / ink.size, mask[top : top + height, left : left + width] * np.uint8(255)
    size = [max(1, round(side * scale)) for side in (width, height)]
    resized = cv2.resize(
        cropped, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR
    )
    thin = np.pad(skeletonize(resized > 90), 3)
    y, x = np.nonzero(thin)
    piece = np.asarray(cv2.connectedComponents(thin.view(np.uint8))[1], np.int32)[y, x]
    below, right = (
        own > (np.bincount(piece, own) / np.bincount(piece).clip(1))[piece] for own in (y, x)
    )
    two, three = (
        np.array([thin[y + a, x + b] & thin[y + c, x + d] for (a, b), (c, d) in paths], "f")
        for paths in (_TWO, _THREE)
    )
    rows = np.vstack([*(two * (2 * below + right == window) for window in range(4)), three])
    second = (x // SQUARE + y // SQUARE) % 2
    counts = np.array([np.ones(len(x)), 1 - second, second], "f") @ rows.T
    return counts / counts.sum(axis=1, keepdims=True).clip(1)


def fit_space(vectors: np.ndarray) -> Arrays:
    return {
        "variance": _variances(vectors).mean(axis=0) + 1e-9,
        "mean": vectors[:, 0].mean(axis=0),
        "spread": vectors[:, 0].var(axis=0) + 1e-9,
    }


def evidence(space: Arrays, known: np.ndarray, questioned: np.ndarray) -> np.ndarray:
    """(known, questioned, 1): the logarithm of the weighted distance, negated."""
    weights = 1 / (OWN * _variances(known) + (1 - OWN) * space["variance"])
    apart = [
        (questioned[:, 0] - own) ** 2 @ one for own, one in zip(known[:, 0], weights, strict=True)
    ]
    return -0.5 * np.log(np.array(apart) + 1)[..., None]


def familiarity(space: Arrays, vectors: np.ndarray) -> np.ndarray:
    """1 at the population's mean. The halves are multiplied, so that chance drops out."""
    apart = (vectors[:, 1:] - space["mean"]).prod(axis=1) / space["spread"]
    return 1 / (1 + np.sqrt(apart.mean(axis=1).clip(0)))


def learn(features: np.ndarray, same: np.ndarray) -> Arrays:
    from sklearn.svm import SVC

    random = np.random.default_rng(0)
    rows = np.r_[*(random.permutation(np.flatnonzero(own))[:MOST_TRIALS] for own in (same, ~same))]
    scale = features.std(axis=0) + 1e-3
    machine = SVC(gamma=GAMMA, class_weight="balanced").fit(features[rows] / scale, same[rows])
    return {"scale": scale, "support": machine.support_vectors_, "duals": machine.dual_coef_[0]}


def staged(learnt: Arrays, features: np.ndarray) -> np.ndarray:
    """(trials, 1): the SVM's output, but for a constant. It is not trusted beyond its support."""
    support = learnt["support"]
    points = (features / learnt["scale"]).clip(support.min(axis=0), support.max(axis=0))
    squares = (points**2).sum(axis=1)[:, None] + (support**2).sum(axis=1) - 2 * points @ support.T
    return np.exp(-GAMMA * squares) @ learnt["duals"][:, None]


def _variances(vectors: np.ndarray) -> np.ndarray:
    return (vectors[:, 1] - vectors[:, 2]) ** 2 / 4
