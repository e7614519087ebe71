"""What Rex keeps of a page in order to compare its hand with others."""

from dataclasses import dataclass

import numpy as np

from rex.ink.find import Ink
from rex.instruments.orientation import ANGLES
from rex.writers.duplicates import LANDMARK, LANDMARKS, landmarks_of
from rex.writers.model import Model, shipped
from rex.writers.vectors import unit
from rex.writers.vocabulary import LENGTH

QUANTUM = 1 / 1500  # of a stored number. The largest are about 0.07.
HALF_STEADY = 3300  # points of contour, about one line, at which half of a vector is chance
ONE_HAND = 0.76  # on the common scale, the usual likeness of two pages of one writer
SURELY_TWO, SURELY_ONE = 0.47, 0.70  # hands, on that scale, for piles of pages
RECORD = np.dtype(
    [
        ("vector", "i1", LENGTH),
        ("landmarks", "<f2", (LANDMARKS, LANDMARK)),
        ("profile", "<f2", ANGLES),
        ("amount", "<i4"),
    ]
)


@dataclass(frozen=True)
class Handprint:
    """Opaque: compare handprints with `rex.Hands`. `data` can be stored, within one pipeline."""

    data: bytes
    published: tuple[np.ndarray, np.ndarray] | None = None  # the co-training paper's two views


def handprint_of(
    ink: Ink, profile: np.ndarray, model: Model | None = None, vector: np.ndarray | None = None
) -> Handprint:
    """A `vector` that has been pooled already is not pooled again."""
    model, record = model or shipped(), np.zeros((), RECORD)
    vector = model.steadied(model.pool(ink.contours)) - model.mean if vector is None else vector
    record["vector"] = np.rint(vector / QUANTUM).clip(-127, 127)
    record["landmarks"], record["amount"] = landmarks_of(ink.contours), len(ink.contours.points)
    record["profile"] = profile
    return Handprint(record.tobytes())


def on_common_scale(records: np.ndarray) -> np.ndarray:
    """Rows whose product is a likeness that means the same in every collection: about ONE_HAND
    for two pages of one writer, however much is written on them."""
    steadiness = records["amount"] / (records["amount"] + np.float32(HALF_STEADY))
    lengths = np.sqrt(steadiness, dtype=np.float32)[..., None]
    return unit(records["vector"].astype(np.float32)) / lengths
