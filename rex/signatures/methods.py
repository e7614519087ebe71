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
    """Its module has `enrol`, or if it has fitted parts, `rows_against` and `score`."""

    label: str
    module: Any
    kind: str  # of signature that it compares
    fewest: int  # known signatures

    def enrol(self, known: Sequence[Signature], model: Model) -> Callable[[Signature], float]:
        if hasattr(self.module, "enrol"):
            return self.module.enrol(known)
        rows = self.module.rows_against(known)
        return lambda questioned: self.module.score(rows(questioned), model)


PUBLISHED = {
    "local-gmm": Published("Sliding window and Gaussian mixtures", local_gmm, "scan", 1),
    "global-cells": Published("64 cells by centre of gravity", global_cells, "scan", 2),
    "optical-flow": Published("Optical flow and a decision tree", optical_flow, "scan", 2),
    "graphometric": Published("Graphometric grid and a network", graphometric, "scan", 1),
    "acceleration-dtw": Published("Warping of acceleration", acceleration_dtw, "pen", 1),
    "strong-features": Published("Each signer's strongest features", strong_features, "pen", 1),
}
LABELS = {DEFAULT: "Rex's own fusion"} | {name: own.label for name, own in PUBLISHED.items()}


def check_method(name: str) -> None:
    chosen("method", name, LABELS)


@cache
def shipped() -> Model:
    with np.load(PATH) as file:
        return dict(file)
