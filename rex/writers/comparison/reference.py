"""A calibrated reference: all that a comparison needs of its population, without any sample."""

import io
import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np

from rex.writers.comparison.methods import DEFAULT, HasClassifier, method_named
from rex.writers.comparison.writing import Writing, attenuation, stack_vectors
from rex.writers.vectors import Arrays

BUILT_IN_FOLDER = Path(__file__).parent
MIN_WORDS = 1.5  # on each side, for a ratio to be given
# Each amount of writing that errors are counted for, and the number of words at which it starts.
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
    """What is known about the population that a reference was calibrated on.

    Attributes
    ----------
    name : str
    writers, documents : int
        Its size.
    bounds : pair of float
        The lowest and the highest log10 ratio that it can support.
    least_familiar : float
        Writing whose familiarity is below this is unlike the population.
    rates : dict
        For each of AMOUNTS that could be tested, the metrics on writers who were held out.
    percentiles : dict
        For each descriptor, a sorted value for each writer, or 101 percentiles of more writers.
    percentiles_of : str
        The name of the population that those percentiles come from.
    """

    name: str
    writers: int
    documents: int
    bounds: tuple[float, float]
    least_familiar: float
    rates: dict[str, dict[str, float]]
    percentiles: dict[str, list[float]]
    percentiles_of: str


@dataclass(frozen=True)
class Reference:
    """A method's calibration. Make one with `rex.calibrate`. It is opaque, but for `population`.

    Attributes
    ----------
    method : str
    arrays : dict of ndarray
        What the method fitted, and the calibration. `line` holds two rows of coefficients, for
        little writing and for much. `span` holds the two values of the last feature between which
        a score passes from the first row to the second.
    population : Population
    """

    method: str
    arrays: Arrays
    population: Population

    @cached_property
    def space(self) -> Arrays:
        """The arrays in single precision, as the method's functions take them."""
        return in_single_precision(self.arrays)

    def scores(self, features: np.ndarray) -> np.ndarray:
        """Return the (N,) unbounded log10 ratios of N trials, from their (N, F) features."""
        return calibrated_scores(self.method, self.arrays, features)

    def ratios(self, scores: Any, words: Any) -> np.ndarray:
        """Bound scores by what this population and the amounts of writing can support."""
        return bound_ratios(scores, words, self.population.bounds)

    def is_unfamiliar(self, samples: Sequence[Writing]) -> np.ndarray:
        """Tell whether each of N samples is too unlike the population, as an (N,) array."""
        familiarity = method_named(self.method).familiarity(self.space, stack_vectors(samples))
        return familiarity < self.population.least_familiar

    def as_bytes(self) -> bytes:
        """Return the reference as the contents of an `.npz` file."""
        about = json.dumps({"method": self.method, "population": asdict(self.population)})
        file = io.BytesIO()
        np.savez(file, allow_pickle=False, about=about, **self.arrays)
        return file.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> Reference:
        """Read what `as_bytes` wrote."""
        with np.load(io.BytesIO(data)) as file:
            arrays = dict(file)
        about: dict[str, Any] = json.loads(str(arrays.pop("about")))
        return cls(about["method"], arrays, Population(**about["population"]))


@cache
def built_in(method: str = DEFAULT) -> Reference:
    """Load the calibration that comes with Rex for a method."""
    method_named(method)  # An unknown name is refused before it becomes a path.
    return Reference.from_bytes((BUILT_IN_FOLDER / f"{method}.npz").read_bytes())


def in_single_precision(arrays: Arrays) -> Arrays:
    """Convert fitted arrays, some of which are stored in 16 bits, to float32."""
    return {name: array.astype(np.float32) for name, array in arrays.items()}


def trial_features(
    space: Arrays, known: Sequence[Writing], questioned: Sequence[Writing]
) -> np.ndarray:
    """Compute the features of every pair of a known and a questioned sample.

    Parameters
    ----------
    space : dict of ndarray
        The population's statistics, for the method that the samples were measured by.
    known, questioned : sequence of Writing
        K and Q samples.

    Returns
    -------
    features : (K, Q, F) ndarray
        The method's features, and last one for the amount of writing: the pair's attenuation.
    """
    method = method_named(known[0].method)
    method_features = method.pair_features(space, stack_vectors(known), stack_vectors(questioned))
    known_attenuation = attenuation(np.array([sample.words for sample in known]))
    questioned_attenuation = attenuation(np.array([sample.words for sample in questioned]))
    return np.dstack([method_features, np.outer(known_attenuation, questioned_attenuation)])


def regression_inputs(method_name: str, arrays: Arrays, features: np.ndarray) -> np.ndarray:
    """Return what is calibrated: the (N, F) features, or the (N, 1) output of their classifier."""
    method = method_named(method_name)
    return method.classify(arrays, features) if isinstance(method, HasClassifier) else features


def calibrated_scores(method: str, arrays: Arrays, features: np.ndarray) -> np.ndarray:
    """Apply the logistic regressions for little and for much writing, and interpolate.

    Parameters
    ----------
    method : str
    arrays : dict of ndarray
        As `Reference.arrays` holds them.
    features : (N, F) ndarray
        Rows of `trial_features`.

    Returns
    -------
    scores : (N,) ndarray
        The log10 likelihood ratios, before they are bounded.
    """
    coefficients = arrays["line"].T
    slopes, intercepts = coefficients[:-1], coefficients[-1]
    for_little, for_much = (regression_inputs(method, arrays, features) @ slopes + intercepts).T
    fullness = np.interp(features[:, -1], arrays["span"], (0, 1))
    return for_little + (for_much - for_little) * fullness


def bound_ratios(scores: Any, words: Any, bounds: tuple[float, float]) -> np.ndarray:
    """Clip log10 ratios to a population's bounds, and to what the amount of writing can support.

    A few words can agree by chance, so no ratio passes twice the square of their number.

    Parameters
    ----------
    scores : float or (N,) ndarray
    words : float or (N,) ndarray
        The amount of writing on the shorter side of each trial.
    bounds : pair of float
        In log10.

    Returns
    -------
    ratios : float or (N,) ndarray
    """
    limit = np.log10(2 * np.maximum(words, 1) ** 2)
    return np.clip(scores, *bounds).clip(-limit, limit)


def amount_index(words: Any) -> Any:
    """Return the index in AMOUNTS of a number of words, or of each in an array."""
    return np.searchsorted(list(AMOUNTS.values()), words, "right") - 1
