"""The handprint: what Rex keeps of a page in order to compare its hand with others."""

from dataclasses import dataclass

import numpy as np

from rex.ink.find import Ink
from rex.instruments.orientation import ANGLES
from rex.writers.duplicates import LANDMARK_COUNT, LANDMARK_LENGTH, landmarks_of
from rex.writers.embedding.codebook import EMBEDDING_LENGTH
from rex.writers.embedding.model import Model, shipped_model
from rex.writers.vectors import l2_normalize

# An embedding is stored as 8-bit multiples of this. Its largest numbers are about 0.07.
QUANTIZATION_STEP = 1 / 1500
# With this many points of contour, about one line, half of an embedding's variance is chance.
HALF_RELIABLE_POINTS = 3300

# Similarities on the common scale, which `on_common_scale` defines.
USUAL_SAME_HAND = 0.76  # between two pages of one writer
SURELY_TWO_HANDS = 0.47  # Two clusters of pages that are less similar are by different hands.
SURELY_ONE_HAND = 0.70  # Two clusters that are more similar are by one hand.

# The layout of a handprint's bytes, which are stored.
RECORD = np.dtype(
    [
        ("vector", "i1", EMBEDDING_LENGTH),  # the quantized embedding
        ("landmarks", "<f2", (LANDMARK_COUNT, LANDMARK_LENGTH)),  # for finding near-duplicates
        ("profile", "<f2", ANGLES),  # the orientation profile
        ("amount", "<i4"),  # of writing, in points of contour
    ]
)


@dataclass(frozen=True)
class Handprint:
    """The embedding of one page. It is opaque: compare handprints with `rex.Hands`.

    Attributes
    ----------
    data : bytes
        It can be stored, and compared with others that the same pipeline made.
    published : pair of ndarray, or None
        The two views of the co-training paper, which the forest methods need.
    """

    data: bytes
    published: tuple[np.ndarray, np.ndarray] | None = None


def handprint_of(
    ink: Ink, profile: np.ndarray, model: Model | None = None, vector: np.ndarray | None = None
) -> Handprint:
    """Embed a page's ink, by VLAD and nuisance projection, and pack the result for storage.

    Parameters
    ----------
    ink : Ink
    profile : (ANGLES,) ndarray
        The page's orientation profile, which is stored beside the embedding.
    model : Model, optional
        By default, the shipped one.
    vector : (EMBEDDING_LENGTH,) ndarray, optional
        The embedding, if the caller has computed it already.
    """
    if vector is None:
        model = model or shipped_model()
        vector = model.remove_nuisance(model.pool(ink.contours)) - model.mean
    record = np.zeros((), RECORD)
    record["vector"] = np.rint(vector / QUANTIZATION_STEP).clip(-127, 127)
    record["landmarks"] = landmarks_of(ink.contours)
    record["profile"] = profile
    record["amount"] = len(ink.contours.points)
    return Handprint(record.tobytes())


def record_of(handprint: Handprint) -> np.ndarray:
    """Unpack a handprint's bytes as one RECORD."""
    return np.frombuffer(handprint.data, RECORD)[0]


def on_common_scale(records: np.ndarray) -> np.ndarray:
    """Return vectors whose dot product is a similarity that means the same in every collection.

    It is the cosine similarity, corrected for the attenuation that chance causes in a short
    sample. So two pages of one writer reach about USUAL_SAME_HAND, however much is on them.

    Parameters
    ----------
    records : (...) ndarray of RECORD

    Returns
    -------
    vectors : (..., EMBEDDING_LENGTH) ndarray of float32
    """
    reliability = records["amount"] / (records["amount"] + np.float32(HALF_RELIABLE_POINTS))
    attenuation = np.sqrt(reliability, dtype=np.float32)[..., None]
    return l2_normalize(records["vector"].astype(np.float32)) / attenuation
