"""The default method: the similarity of two embeddings, beside how consistent each is in itself.

Each sample is measured whole and in two interleaved halves. The halves show how much similarity
one writer can be expected to reach with this script, this pen and this amount of writing. Whatever
the population has in common is damped first, so a shared rarity counts for more than a shared
habit.

Below, D is EMBEDDING_LENGTH, and an axis of length 3 holds the whole and its two halves.
"""

import numpy as np

from rex.ink.contours import Contours
from rex.ink.find import UNITS_PER_SIZE, Ink
from rex.writers.embedding.codebook import FAMILIES
from rex.writers.embedding.model import shipped_model
from rex.writers.vectors import Arrays, l2_normalize, principal_axes

LABEL = "Stroke shapes"
SQUARE_WIDTH = 3 * UNITS_PER_SIZE  # The halves are the two colours of a chessboard of such squares.
COMMON_DIRECTIONS = 50  # the directions that a population's hands most often lie in
# A direction is hardly damped if its variance is less than this many times the mean variance.
REGULARIZATION = 30
# This is added to the expected similarity, so that a ratio to a small one is not mere chance.
EXPECTED_OFFSET = 0.1
MIN_HALF_SIMILARITY = 0.01  # It keeps the expected similarity positive.


def measure(ink: Ink, pieces: np.ndarray) -> np.ndarray:
    """Embed the pieces of ink that a boolean mask chooses, as `measure_contours` does."""
    return measure_contours(ink.contours.of(pieces).packed())


def measure_contours(contours: Contours) -> np.ndarray:
    """Embed a contour and its two halves, by VLAD and nuisance projection.

    Returns
    -------
    vectors : (3, D) ndarray of float32
    """
    model = shipped_model()
    vlads = []
    for name, family in FAMILIES.items():
        points = family.sample_points(contours)
        squares = contours.points[points] // SQUARE_WIDTH
        halves = (squares.sum(axis=1) % 2).astype(int)
        vlads.append(model.codebooks[name].pool_halves(family.extract(contours, points), halves))
    return model.remove_nuisance(np.hstack(vlads)) - model.mean


def fit_space(vectors: np.ndarray) -> Arrays:
    """Find what a population's hands have in common, by PCA. It needs no labels.

    Parameters
    ----------
    vectors : (N, 3, D) ndarray

    Returns
    -------
    space : dict of ndarray of float16
        `common` holds (D, K) principal axes, each as long as it is to be damped, and `mean` the
        (D,) direction of the population's mean.
    """
    wholes = vectors[:, 0]
    eigenvalues, axes = principal_axes(wholes, COMMON_DIRECTIONS)
    floor = REGULARIZATION * (wholes**2).sum() / wholes.shape[1]
    common = axes * np.sqrt(1 - np.sqrt(floor / (floor + eigenvalues)))
    mean = l2_normalize(wholes.mean(axis=0))
    return {"common": common.astype(np.float16), "mean": mean.astype(np.float16)}


def damp_common(space: Arrays, vectors: np.ndarray) -> np.ndarray:
    """Damp, in (..., D) vectors, the directions that a population shares (partial whitening)."""
    rows = vectors.reshape(-1, vectors.shape[-1])
    common = space["common"].astype(np.float32, copy=False)
    return (rows - rows @ common @ common.T).reshape(vectors.shape)


def pair_features(space: Arrays, known: np.ndarray, questioned: np.ndarray) -> np.ndarray:
    """Compute the features of every pair of a known and a questioned sample.

    Parameters
    ----------
    space : dict of ndarray
        As `fit_space` gives it.
    known : (K, 3, D) ndarray
    questioned : (Q, 3, D) ndarray

    Returns
    -------
    features : (K, Q, 4) ndarray
        The cosine similarity; the similarity expected of one writer, negated; its square, negated;
        and the ratio of the similarity to the expected one.
    """
    known = l2_normalize(damp_common(space, known))
    questioned = l2_normalize(damp_common(space, questioned))
    similarity = known[:, 0] @ questioned[:, 0].T
    expected = np.sqrt(
        np.outer(_split_half_reliability(known), _split_half_reliability(questioned))
    )
    ratio = similarity / (expected + EXPECTED_OFFSET)
    return np.dstack([similarity, -expected, -(expected**2), ratio])


def familiarity(space: Arrays, vectors: np.ndarray) -> np.ndarray:
    """Measure how like a population each sample is.

    Parameters
    ----------
    space : dict of ndarray
        As `fit_space` gives it.
    vectors : (N, 3, D) ndarray

    Returns
    -------
    familiarity : (N,) ndarray
        The share of each hand that the population's common directions account for. It is less for
        a hand that lies opposite to the population's mean.
    """
    # The product of the two halves is a squared length from which chance has dropped out.
    squared_length = _product_of_halves(vectors)
    remaining = _product_of_halves(damp_common(space, vectors))
    explained_share = 1 - remaining / squared_length.clip(1e-3)
    cosine_to_mean = vectors[:, 0] @ space["mean"] / np.sqrt(squared_length.clip(0.05))
    return explained_share * (1 + cosine_to_mean.clip(-1)) ** 2


def _product_of_halves(vectors: np.ndarray) -> np.ndarray:
    return (vectors[:, 1] * vectors[:, 2]).sum(axis=1)


def _split_half_reliability(vectors: np.ndarray) -> np.ndarray:
    """Raise the similarity of the halves to that of two wholes, by the Spearman-Brown formula."""
    half_similarity = _product_of_halves(vectors).clip(MIN_HALF_SIMILARITY)
    return 2 * half_similarity / (1 + half_similarity)
