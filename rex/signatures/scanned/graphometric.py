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

ROWS, COLUMNS, CELL = 8, 20, 25  # cells, and px to a cell
HIDDEN = 12
_STEPS = ((0, 1), (1, 1), (1, 0), (1, -1))  # of the chain code, without their opposites


def features(signature: Signature) -> np.ndarray:
    """Occupation, pressure, curvature and regularity of each cell."""
    from skimage.morphology import skeletonize

    def by_cell(image: np.ndarray) -> np.ndarray:
        return image.reshape(ROWS, CELL, COLUMNS, CELL).sum(axis=(1, 3)).ravel()

    ink = stretched(signature.ink, COLUMNS * CELL, ROWS * CELL) > 0.3
    skeleton = skeletonize(ink)
    links = [skeleton & np.roll(skeleton, step, (0, 1)) for step in _STEPS]
    counts, area = np.array([by_cell(own) for own in links]), by_cell(ink)
    length = counts.sum(axis=0) + 1
    doubled = np.exp(1j * np.pi / 2 * np.arange(4)) @ counts
    straight = sum(
        by_cell(own & np.roll(own, step, (0, 1))) for own, step in zip(links, _STEPS, strict=True)
    )
    pressure = area / length / (area.sum() / length.sum())
    return np.r_[
        area / area.mean() / 3,
        pressure / 2,
        (length - 1 - abs(doubled)) / length,
        straight / length,
    ]


def rows_against(known: Sequence[Signature]) -> Callable[[Signature], np.ndarray]:
    references = np.array([features(own) for own in known])
    return lambda questioned: np.abs(references - features(questioned))


def score(rows: np.ndarray, model: Mapping[str, np.ndarray]) -> float:
    hidden = np.tanh(np.c_[rows, np.ones(len(rows))] @ model["network_hidden"])
    return float(np.tanh(np.c_[hidden, np.ones(len(rows))] @ model["network_output"] / 4).mean())
