"""The published method: paths on the thinned writing, a weighted distance, and an SVM.

The source is "Automated Off-Line Writer Verification Using Short Sentences and Grid Features"
(AFHA 2011). The paper has many copies of one sentence from each writer, and an SVM for each
writer. Here the text is free, so Rex departs from it in these ways:

- The 2 x 2 windows lie around the centre of mass of each piece of ink.
- The known writing's deviation comes from its two halves, together with the population's.
- One SVM serves all writers.
- The writing is first brought to one size.
- The paper counts 15 paths of two steps and lists none. All 16 are counted here.

Below, an axis of length 3 holds the whole and its two halves.
"""

from itertools import product

import cv2
import numpy as np

from rex.ink.find import Ink
from rex.writers.vectors import Arrays

LABEL = "Grid features and an SVM, as published"
WRITING_SIZE = 24  # px that the size of the writing is brought to
INK_THRESHOLD = 90  # of 255, above which a pixel is ink after resizing
MAX_PATH_STEPS = 3  # The skeleton is padded by this many pixels, so that no path leaves it.
SQUARE_WIDTH = 3 * WRITING_SIZE  # px. The halves are the two colours of a chessboard of these.
KNOWN_VARIANCE_SHARE = 0.2  # of the variance, that is taken from the known writing itself
SVM_GAMMA = 0.1  # of the SVM's radial kernel, on standardised features
MAX_SVM_TRIALS = 600  # of each kind, that the SVM learns from

_STEPS = [step for step in product((-1, 0, 1), repeat=2) if step != (0, 0)]


def _paths_leaving(ring: int) -> list[np.ndarray]:
    """List the steps from a pixel `ring` away from the centre to one that is a pixel further.

    Each is a (2, 2) array: the offset in rows and columns of the inner pixel, and of the outer.
    """
    paths = []
    for inner in product(range(-ring, ring + 1), repeat=2):
        for step in _STEPS:
            outer = np.add(inner, step)
            leads_outward = np.abs(inner).max() == ring and np.abs(outer).max() == ring + 1
            # Walked backwards, a path is the same path, so only half of the directions count.
            if leads_outward and tuple(outer) > (0, 0):
                paths.append(np.array([inner, outer]))
    return paths


_TWO_STEP_PATHS = _paths_leaving(ring=1)
_THREE_STEP_PATHS = _paths_leaving(ring=2)


def measure(ink: Ink, pieces: np.ndarray) -> np.ndarray:
    """Count the paths of two and of three steps along the skeleton of some writing.

    Parameters
    ----------
    ink : Ink
    pieces : (P,) ndarray of bool
        The pieces of ink to measure.

    Returns
    -------
    vectors : (3, 92) ndarray of float32
        The share of each of 16 two-step paths in each of 4 windows, and of 28 three-step paths.
    """
    skeleton = _skeleton(ink, pieces)
    y, x = np.nonzero(skeleton)
    _, component_image = cv2.connectedComponents(skeleton.view(np.uint8))
    components = np.asarray(component_image, np.int32)[y, x]
    windows = 2 * _side_of_centre(y, components) + _side_of_centre(x, components)

    two_step = _path_occurrences(skeleton, y, x, _TWO_STEP_PATHS)
    two_step_by_window = [np.where(windows == window, two_step, 0) for window in range(4)]
    three_step = _path_occurrences(skeleton, y, x, _THREE_STEP_PATHS)
    occurrences = np.vstack([*two_step_by_window, three_step])

    halves = (x // SQUARE_WIDTH + y // SQUARE_WIDTH) % 2
    membership = np.array([np.ones(len(x)), halves == 0, halves == 1], np.float32)
    counts = membership @ occurrences.T
    return counts / counts.sum(axis=1, keepdims=True).clip(1)


def fit_space(vectors: np.ndarray) -> Arrays:
    """Compute a population's statistics. It needs no labels.

    Parameters
    ----------
    vectors : (N, 3, 92) ndarray

    Returns
    -------
    space : dict of (92,) ndarray
        The `variance` within a sample, the `mean`, and as `spread` the variance between samples.
    """
    wholes = vectors[:, 0]
    return {
        "variance": _variance_within(vectors).mean(axis=0) + 1e-9,
        "mean": wholes.mean(axis=0),
        "spread": wholes.var(axis=0) + 1e-9,
    }


def pair_features(space: Arrays, known: np.ndarray, questioned: np.ndarray) -> np.ndarray:
    """Compute the weighted distance of every pair of a known and a questioned sample.

    Parameters
    ----------
    space : dict of ndarray
        As `fit_space` gives it.
    known : (K, 3, 92) ndarray
    questioned : (Q, 3, 92) ndarray

    Returns
    -------
    features : (K, Q, 1) ndarray
        The logarithm of the distance, negated so that higher is more similar.
    """
    variances = (
        KNOWN_VARIANCE_SHARE * _variance_within(known)
        + (1 - KNOWN_VARIANCE_SHARE) * space["variance"]
    )
    squared_distances = [
        (questioned[:, 0] - whole) ** 2 @ weights
        for whole, weights in zip(known[:, 0], 1 / variances, strict=True)
    ]
    return -0.5 * np.log(np.array(squared_distances) + 1)[..., None]


def familiarity(space: Arrays, vectors: np.ndarray) -> np.ndarray:
    """Measure how like a population each sample is.

    Parameters
    ----------
    space : dict of ndarray
        As `fit_space` gives it.
    vectors : (N, 3, 92) ndarray

    Returns
    -------
    familiarity : (N,) ndarray
        It is 1 at the population's mean, and falls toward 0 with the standardised distance.
    """
    # The two halves' deviations are multiplied, so that chance drops out of the square.
    squared_deviations = (vectors[:, 1:] - space["mean"]).prod(axis=1) / space["spread"]
    return 1 / (1 + np.sqrt(squared_deviations.mean(axis=1).clip(0)))


def fit_classifier(features: np.ndarray, is_same: np.ndarray) -> Arrays:
    """Fit the SVM that tells same-writer trials from different-writer trials.

    Parameters
    ----------
    features : (N, F) ndarray
    is_same : (N,) ndarray of bool

    Returns
    -------
    classifier : dict of ndarray
        The (F,) `scale` of the features, the (S, F) `support` vectors, and their (S,) `duals`.
    """
    from sklearn.svm import SVC

    random = np.random.default_rng(0)
    same_rows = random.permutation(np.flatnonzero(is_same))[:MAX_SVM_TRIALS]
    different_rows = random.permutation(np.flatnonzero(~is_same))[:MAX_SVM_TRIALS]
    rows = np.r_[same_rows, different_rows]
    scale = features.std(axis=0) + 1e-3
    svm = SVC(gamma=SVM_GAMMA, class_weight="balanced").fit(features[rows] / scale, is_same[rows])
    return {"scale": scale, "support": svm.support_vectors_, "duals": svm.dual_coef_[0]}


def classify(classifier: Arrays, features: np.ndarray) -> np.ndarray:
    """Compute the SVM's decision function, without its intercept.

    Parameters
    ----------
    classifier : dict of ndarray
        As `fit_classifier` gives it.
    features : (N, F) ndarray
        They are clipped to the range of the support vectors, beyond which it is not trusted.

    Returns
    -------
    outputs : (N, 1) ndarray
    """
    support = classifier["support"]
    points = (features / classifier["scale"]).clip(support.min(axis=0), support.max(axis=0))
    squared_distances = (
        (points**2).sum(axis=1)[:, None] + (support**2).sum(axis=1) - 2 * points @ support.T
    )
    return np.exp(-SVM_GAMMA * squared_distances) @ classifier["duals"][:, None]


def _skeleton(ink: Ink, pieces: np.ndarray) -> np.ndarray:
    """Crop the chosen pieces, bring them to WRITING_SIZE, and thin them to lines of one pixel."""
    from skimage.morphology import skeletonize

    mask = np.zeros(ink.shape, np.uint8)
    ink.components.paint(pieces, mask)
    left, top, width, height = cv2.boundingRect(mask)
    cropped = mask[top : top + height, left : left + width] * np.uint8(255)
    scale = WRITING_SIZE / ink.size
    size = [max(1, round(side * scale)) for side in (width, height)]
    interpolation = cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR
    resized = cv2.resize(cropped, size, interpolation=interpolation)
    return np.pad(skeletonize(resized > INK_THRESHOLD), MAX_PATH_STEPS)


def _side_of_centre(coordinates: np.ndarray, components: np.ndarray) -> np.ndarray:
    """Return 1 for each pixel beyond its connected component's centre of mass, and else 0."""
    centres = np.bincount(components, coordinates) / np.bincount(components).clip(1)
    return np.where(coordinates > centres[components], 1, 0)


def _path_occurrences(
    skeleton: np.ndarray, y: np.ndarray, x: np.ndarray, paths: list[np.ndarray]
) -> np.ndarray:
    """Return a (paths, pixels) array, which is 1 where a path from a pixel lies on the skeleton."""
    occurrences = [
        skeleton[y + inner_y, x + inner_x] & skeleton[y + outer_y, x + outer_x]
        for (inner_y, inner_x), (outer_y, outer_x) in paths
    ]
    return np.array(occurrences, np.float32)


def _variance_within(vectors: np.ndarray) -> np.ndarray:
    """Estimate the variance of each whole from the difference of its halves."""
    return (vectors[:, 1] - vectors[:, 2]) ** 2 / 4
