"""The methods of comparison. Each is a module, with the functions that `Method` lists."""

from typing import Protocol, runtime_checkable

import numpy as np

from rex.errors import chosen
from rex.ink.find import Ink
from rex.writers.comparison import grid, shapes
from rex.writers.vectors import Arrays


class Method(Protocol):
    """What every method of comparison provides. D is the length of its vectors."""

    LABEL: str  # what users see

    def measure(self, ink: Ink, pieces: np.ndarray) -> np.ndarray:
        """Return (3, D) vectors of the chosen pieces of ink: the whole, and its two halves."""

    def fit_space(self, vectors: np.ndarray) -> Arrays:
        """Return the statistics of a population, from its (N, 3, D) vectors."""

    def pair_features(self, space: Arrays, known: np.ndarray, questioned: np.ndarray) -> np.ndarray:
        """Return the (K, Q, F) features of every pair, from (K, 3, D) and (Q, 3, D) vectors."""

    def familiarity(self, space: Arrays, vectors: np.ndarray) -> np.ndarray:
        """Return how like the population each of N samples is, from their (N, 3, D) vectors."""


@runtime_checkable
class HasClassifier(Protocol):
    """A method whose features pass through a classifier before they are calibrated."""

    def fit_classifier(self, features: np.ndarray, is_same: np.ndarray) -> Arrays:
        """Fit it on the (N, F) features of N trials."""

    def classify(self, classifier: Arrays, features: np.ndarray) -> np.ndarray:
        """Return its (N, 1) output for (N, F) features."""


DEFAULT = "shapes"
METHODS: dict[str, Method] = {DEFAULT: shapes, "grid": grid}
LABELS = {name: method.LABEL for name, method in METHODS.items()}


def method_named(name: str) -> Method:
    """Return a method, or raise an `InputError` that lists the names."""
    return chosen("method", name, METHODS)
