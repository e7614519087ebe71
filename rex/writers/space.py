"""Coordinates in which the likeness of two hands is a dot product.

They are found from the collection itself, with no labels, so they suit any script. What all its
documents share is subtracted. Nearest neighbours are mostly by one writer, so whatever differs
between them (the words, the pen, chance) is damped.
"""

import numpy as np

from rex.parallel import in_parallel
from rex.writers.duplicates import first_scans
from rex.writers.handprint import QUANTUM, on_common_scale
from rex.writers.nearest import Neighbours
from rex.writers.vectors import levelling, principal, unit
from rex.writers.vocabulary import VIEWS

DIMENSIONS = (192, 96)  # of each view, at most
WEIGHTS = np.sqrt([2 / 3, 1 / 3], dtype=np.float32)  # of the views: two families, and one
WHITENING = 0.25  # the power of each variance that is divided out, to find neighbours at first
PAIRED = 2  # neighbours to a document
FLOOR = 0.3  # of the mean spread between neighbours, below which no direction's is believed
MOST_FITTED = 1200  # documents. More change little, and cost their number cubed.
PRIOR = 1  # documents' worth of ordinary handwriting, without which two pages would be opposites
BLOCK = 512  # documents placed at a time


class Space:
    def __init__(self, records: np.ndarray) -> None:
        count = min(len(records), MOST_FITTED)
        some = records[np.arange(count) * settled(len(records)) // count]
        # A second scan would be each page's nearest neighbour, and show nothing of its writer.
        self.fitted = some["vector"][np.unique(first_scans(on_common_scale(some), some))]
        self.mean = self.fitted.sum(axis=0, dtype=np.float32) / (len(self.fitted) + PRIOR)
        centred = self.centred(self.fitted)
        axes = [*in_parallel(lambda at: principal(centred[:, VIEWS[at]], DIMENSIONS[at]), (0, 1))]
        plain = [centred[:, view] @ own for view, (_, own) in zip(VIEWS, axes, strict=True)]
        rough = [own / squares**WHITENING for own, (squares, _) in zip(plain, axes, strict=True)]
        near, self.bases = Neighbours(joined(rough), PAIRED), []
        for own, (_, directions) in zip(plain, axes, strict=True):
            apart = (own[:, None] - own[near.rows]) * np.sqrt(near.weights)[..., None]
            apart = apart.reshape(near.rows.size, own.shape[1])
            floor = FLOOR * float((apart**2).sum()) / max(own.shape[1], 1) + 1e-6
            self.bases.append(directions @ levelling(apart, floor))
        ends = np.cumsum([0, *(basis.shape[1] for basis in self.bases)])
        self.views = (slice(ends[0], ends[1]), slice(ends[1], ends[2]))  # of what `place` gives

    def centred(self, vectors: np.ndarray, part: slice = slice(None)) -> np.ndarray:
        return (vectors - self.mean[part]) * np.float32(QUANTUM)

    def place(self, vectors: np.ndarray) -> np.ndarray:
        """Rows of unit length. The product of two is the likeness of their hands."""

        def placed(first: int) -> np.ndarray:
            centred = self.centred(vectors[first : first + BLOCK])
            return joined(
                [centred[:, view] @ own for view, own in zip(VIEWS, self.bases, strict=True)]
            )

        firsts = range(0, len(vectors), BLOCK)
        return placed(0) if len(firsts) < 2 else np.vstack([*in_parallel(placed, firsts)])

    def pull(self, vector: np.ndarray, other: np.ndarray) -> np.ndarray:
        """What each of a vector's centred numbers adds to its likeness with `other`, per unit."""
        centred, place, parts = self.centred(vector), self.place(other[None])[0], []
        for view, basis, own, weight in zip(VIEWS, self.bases, self.views, WEIGHTS, strict=True):
            length = max(float(np.linalg.norm(centred[view] @ basis)), 1e-9)
            parts.append(basis @ place[own] * weight / length)
        return np.concatenate(parts)


def settled(count: int) -> int:
    """How many of the first documents a space is fitted among. Of very many, the last few (up to a
    sixteenth) are left out, so that an import does not move it with each page."""
    spare = count.bit_length() - 5 if count > 4 * MOST_FITTED else 0
    return count >> spare << spare


def joined(views: list[np.ndarray]) -> np.ndarray:
    return np.hstack([unit(view) * weight for view, weight in zip(views, WEIGHTS, strict=True)])
