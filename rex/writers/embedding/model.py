"""The fitted model that turns a contour into an embedding.

`docs/model-card.md` says what the shipped model was fitted on.
"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from rex.ink.contours import Contours
from rex.writers.embedding.codebook import FAMILIES, VIEWS, Codebook

MODEL_PATH = Path(__file__).with_name("model.npz")


@dataclass(frozen=True)
class Model:
    """The codebooks, and the corrections that follow pooling.

    Attributes
    ----------
    codebooks : dict of Codebook
        By the name of their family of features.
    nuisance : (K, EMBEDDING_LENGTH) ndarray
        The directions in which pen, resolution and text move a vector. The longer a row is, the
        more its direction is damped.
    mean : (EMBEDDING_LENGTH,) ndarray
        The mean of all handwriting, once the nuisance is removed.
    """

    codebooks: dict[str, Codebook]
    nuisance: np.ndarray
    mean: np.ndarray

    def pool(self, contours: Contours) -> np.ndarray:
        """Return every family's VLAD vector end to end, as an (EMBEDDING_LENGTH,) array."""
        vlads = []
        for name, family in FAMILIES.items():
            features = family.extract(contours, family.sample_points(contours))
            vlads.append(self.codebooks[name].pool(features))
        return np.concatenate(vlads)

    def remove_nuisance(self, pooled: np.ndarray) -> np.ndarray:
        """Damp the directions that do not depend on the writer (nuisance projection).

        Each view is projected by itself, so that the two stay independent.

        Parameters
        ----------
        pooled : (..., EMBEDDING_LENGTH) ndarray

        Returns
        -------
        projected : (..., EMBEDDING_LENGTH) ndarray
        """
        projected = []
        for view in VIEWS:
            vectors = pooled[..., view]
            directions = self.nuisance[:, view]
            projected.append(vectors - vectors @ directions.T @ directions)
        return np.concatenate(projected, axis=-1)

    def save(self, path: Path) -> None:
        """Write the model as an `.npz` file."""
        arrays = {"nuisance": self.nuisance.astype(np.float16), "mean": self.mean}
        for name, codebook in self.codebooks.items():
            arrays[f"{name}_projection"] = codebook.projection
            arrays[f"{name}_centres"] = codebook.centres
        np.savez(path, allow_pickle=False, **arrays)


@cache
def shipped_model() -> Model:
    """Load the model that comes with Rex."""
    with np.load(MODEL_PATH) as file:
        arrays = {name: file[name].astype(np.float32) for name in file}
    codebooks = {
        name: Codebook(arrays[f"{name}_projection"], arrays[f"{name}_centres"]) for name in FAMILIES
    }
    return Model(codebooks, arrays["nuisance"], arrays["mean"])
