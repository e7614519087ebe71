"""All that a comparison needs of its population: statistics, and no sample."""

import io
import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np

from rex.writers.comparison.methods import DEFAULT, method_named
from rex.writers.comparison.writing import Writing, steadiness
from rex.writers.vectors import Arrays

FOLDER = Path(__file__).parent
FEWEST_WORDS = 1.5
# Each amount of writing that errors are counted for, by the words that it starts at.
AMOUNTS = {
    "2 words": 0,
    "4 words": 3,
    "8 words": 6,
    "16 words": 12,
    "32 words": 24,
    "48 words or more": 48,
}


@dataclass(frozen=True)
class Population:
    name: str
    writers: int
    documents: int
    bounds: tuple[float, float]  # log10 of the ratios that it can support
    least_familiar: float  # Writing that it accounts for less of is unlike it.
    rates: dict[str, dict[str, float]]  # by amount of writing, on writers who were held out
    percentiles: dict[str, list[float]]  # by descriptor: a value to each writer, or 101 of them
    percentiles_of: str  # the name of the population that those are from


@dataclass(frozen=True)
class Reference:
    """Opaque, but for `population`. Make one with `rex.calibrate`."""

    method: str
    arrays: Arrays  # the method's own, and `line`: coefficients for little writing and for much
    population: Population

    @cached_property
    def space(self) -> Arrays:
        return {name: own.astype(np.float32) for name, own in self.arrays.items()}

    def scores(self, features: np.ndarray) -> np.ndarray:
        return scores(self.method, self.arrays, features)

    def ratios(self, scores: Any, words: Any) -> np.ndarray:
        return bounded(scores, words, self.population.bounds)

    def unlike(self, samples: Sequence[Writing]) -> np.ndarray:
        found = method_named(self.method).familiarity(self.space, stacked(samples))
        return found < self.population.least_familiar

    def as_bytes(self) -> bytes:
        about = json.dumps({"method": self.method, "population": asdict(self.population)})
        np.savez(file := io.BytesIO(), allow_pickle=False, about=about, **self.arrays)
        return file.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> Reference:
        with np.load(io.BytesIO(data)) as file:
            arrays = dict(file)
        about: dict[str, Any] = json.loads(str(arrays.pop("about")))
        return cls(about["method"], arrays, Population(**about["population"]))


@cache
def built_in(method: str = DEFAULT) -> Reference:
    method_named(method)
    return Reference.from_bytes((FOLDER / f"{method}.npz").read_bytes())


def features_of(
    space: Arrays, known: Sequence[Writing], questioned: Sequence[Writing]
) -> np.ndarray:
    """(known, questioned, features): the method's own, and last the amount of writing."""
    own = method_named(known[0].method).evidence(space, stacked(known), stacked(questioned))
    amounts = (steadiness(np.array([one.words for one in side])) for side in (known, questioned))
    return np.dstack([own, np.outer(*amounts)])


def staged(method: str, arrays: Arrays, features: np.ndarray) -> np.ndarray:
    own = method_named(method)
    return own.staged(arrays, features) if hasattr(own, "staged") else features


def scores(method: str, arrays: Arrays, features: np.ndarray) -> np.ndarray:
    """log10 ratios before they are bounded, from (trials, features)."""
    lines = arrays["line"].T
    short, full = (staged(method, arrays, features) @ lines[:-1] + lines[-1]).T
    return short + (full - short) * np.interp(features[:, -1], arrays["span"], (0, 1))


def bounded(scores: Any, words: Any, bounds: tuple[float, float]) -> np.ndarray:
    """A few words can agree by chance, so no ratio passes twice the square of their number."""
    most = np.log10(2 * np.maximum(words, 1) ** 2)
    return np.clip(scores, *bounds).clip(-most, most)


def amount_of(words: Any) -> Any:
    """The place in AMOUNTS of each number of words."""
    return np.searchsorted(list(AMOUNTS.values()), words, "right") - 1


def stacked(samples: Sequence[Writing]) -> np.ndarray:
    return np.array([own.vectors for own in samples], np.float32)
