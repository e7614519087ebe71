"""The published methods of verification, declared once, and the fitted numbers of all methods."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from rex.errors import chosen
from rex.signatures.pen import acceleration_dtw, strong_features
from rex.signatures.scanned import global_cells, graphometric, local_gmm, optical_flow
from rex.signatures.signature import Signature

Model = Mapping[str, np.ndarray]

DEFAULT = "fusion"
PATH = Path(__file__).with_name("model.npz")


@dataclass(frozen=True)
class Published:
    """A method from the literature.

    Its module has `enrol`. If the method has a fitted classifier, the module has `pair_features`
    and `score` in its place, so that the fitting can get at the features.
    """

    label: str
    module: Any
    kind: str  # of signature that it compares: scan or pen
    min_known: int  # signatures that it needs

    @property
    def has_classifier(self) -> bool:
        """Whether the method needs fitted numbers to give a score."""
        return not hasattr(self.module, "enrol")

    def enrol(self, known: Sequence[Signature], model: Model) -> Callable[[Signature], float]:
        """Return a function that scores a questioned signature. Higher is more alike."""
        if not self.has_classifier:
            return self.module.enrol(known)
        features_of = self.module.pair_features(known)
        return lambda questioned: self.module.score(features_of(questioned), model)


PUBLISHED = {
    "local-gmm": Published("Sliding window and Gaussian mixtures", local_gmm, "scan", 1),
    "global-cells": Published("64 cells by centre of gravity", global_cells, "scan", 2),
    "optical-flow": Published("Optical flow and a decision tree", optical_flow, "scan", 2),
    "graphometric": Published("Graphometric grid and a network", graphometric, "scan", 1),
    "acceleration-dtw": Published("Warping of acceleration", acceleration_dtw, "pen", 1),
    "strong-features": Published("Each signer's strongest features", strong_features, "pen", 1),
}
LABELS = {DEFAULT: "Rex's own fusion"} | {name: method.label for name, method in PUBLISHED.items()}


def check_method(name: str) -> None:
    """Raise an `InputError` unless a method has this name."""
    chosen("method", name, LABELS)


@cache
def shipped() -> Model:
    """Return the fitted numbers that ship with Rex, which `fitting.py` makes."""
    with np.load(PATH) as file:
        return dict(file)
