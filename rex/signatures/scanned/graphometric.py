"""Four graphometric features on a grid of 8 by 20, and one network on their differences.

From Santos, Justino, Bortolozzi and Sabourin's method after the questioned-document expert. As
there, the network has 640 inputs and one hidden layer, and learns from random forgeries alone.
Departures: the signature is stretched to the grid, since its resolution is not known; pressure is
the stroke's width, since paper and pen tone must not decide; curvature and regularity take all the
skeleton in a cell, and not its largest piece; and the vote of the references is soft.
"""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from rex.signatures.scanned.framing import stretched
from rex.signatures.signature import Signature

ROWS = 8
COLUMNS = 20
CELL_SIZE = 25  # px
MIN_INK_SHARE = 0.3  # of a pixel of the stretched image, for it to count as ink
HIDDEN_UNITS = 12
_CHAIN_STEPS = ((0, 1), (1, 1), (1, 0), (1, -1))  # of the chain code, without their opposites


def features(signature: Signature) -> np.ndarray:
    """Compute the four graphometric features of each cell of the grid.

    Parameters
    ----------
    signature : Signature

    Returns
    -------
    (640,) ndarray
        The occupation of all 160 cells, then their pressure, curvature and regularity. None has a
        unit, and each is scaled to lie mostly between 0 and 1.
    """
    from skimage.morphology import skeletonize

    ink = stretched(signature.ink, COLUMNS * CELL_SIZE, ROWS * CELL_SIZE) > MIN_INK_SHARE
    skeleton = skeletonize(ink)
    link_counts = []  # pairs of neighbours in the skeleton, by direction
    straight_counts = []  # three in a row
    for step in _CHAIN_STEPS:
        links = skeleton & np.roll(skeleton, step, (0, 1))
        link_counts.append(_sum_by_cell(links))
        straight_counts.append(_sum_by_cell(links & np.roll(links, step, (0, 1))))
    area = _sum_by_cell(ink)
    length = np.sum(link_counts, axis=0) + 1
    # With the angles doubled, the resultant is as long as the stroke only if that is straight.
    resultant = np.exp(1j * np.pi / 2 * np.arange(4)) @ np.array(link_counts)

    occupation = area / area.mean()
    pressure = area / length / (area.sum() / length.sum())
    curvature = (length - 1 - abs(resultant)) / length
    regularity = np.sum(straight_counts, axis=0) / length
    return np.r_[occupation / 3, pressure / 2, curvature, regularity]


def pair_features(known: Sequence[Signature]) -> Callable[[Signature], np.ndarray]:
    """Return a function from a questioned signature to its (known, 640) absolute differences."""
    references = np.array([features(signature) for signature in known])
    return lambda questioned: np.abs(references - features(questioned))


def score(rows: np.ndarray, model: Mapping[str, np.ndarray]) -> float:
    """Average the network's soft votes.

    Parameters
    ----------
    rows : (known, 640) ndarray
        From `pair_features`.
    model : mapping
        It holds the weights of both layers, each with its biases as the last row.

    Returns
    -------
    float
        From -1 to 1. Higher is more alike.
    """
    ones = np.ones(len(rows))
    hidden = np.tanh(np.c_[rows, ones] @ model["network_hidden"])
    logits = np.c_[hidden, ones] @ model["network_output"]
    return float(np.tanh(logits / 4).mean())


def _sum_by_cell(image: np.ndarray) -> np.ndarray:
    return image.reshape(ROWS, CELL_SIZE, COLUMNS, CELL_SIZE).sum(axis=(1, 3)).ravel()
