"""The fitted numbers that Rex ships. `docs/model-card.md` says what they were fitted on."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from rex.ink.contours import Contours
from rex.writers.vocabulary import FAMILIES, VIEWS, Codebook

PATH = Path(__file__).with_name("model.npz")


@dataclass(frozen=True)
class Model:
    codebooks: dict[str, Codebook]
    nuisance: np.ndarray  # (directions, LENGTH): how pen, resolution and text move a vector
    mean: np.ndarray  # of all handwriting, once the nuisance is damped

    def pool(self, contours: Contours) -> np.ndarray:
        return np.concatenate(
            [
                self.codebooks[name].pool(family.look(contours, family.spread_over(contours)))
                for name, family in FAMILIES.items()
            ]
        )

    def steadied(self, pooled: np.ndarray) -> np.ndarray:
        """Each view by itself, so that the two stay independent."""
        parts = ((pooled[..., view], self.nuisance[:, view]) for view in VIEWS)
        return np.concatenate([own - own @ ways.T @ ways for own, ways in parts], axis=-1)

    def save(self, path: Path) -> None:
        arrays = {"nuisance": self.nuisance.astype(np.float16), "mean": self.mean}
        for name, book in self.codebooks.items():
            arrays |= {f"{name}_projection": book.projection, f"{name}_centres": book.centres}
        np.savez(path, allow_pickle=False, **arrays)


@cache
def shipped() -> Model:
    with np.load(PATH) as file:
        arrays = {name: file[name].astype(np.float32) for name in file}
    books = {
        own: Codebook(arrays[f"{own}_projection"], arrays[f"{own}_centres"]) for own in FAMILIES
    }
    return Model(books, arrays["nuisance"], arrays["mean"])
