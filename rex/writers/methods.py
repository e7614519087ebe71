"""Every method of identification, declared once."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from rex.errors import chosen
from rex.ink.find import Ink
from rex.instruments.concavity import structure_and_concavity
from rex.instruments.contour_angles import contour_angles
from rex.writers import cotraining, forest
from rex.writers.rounds import Round

DEFAULT = "cotraining"


@dataclass(frozen=True)
class Method:
    label: str
    learn: Callable[..., Iterator[Round]]
    rounds: int
    published: bool  # whether it needs the paper's features, in place of handprints

    def run(self, views: list[np.ndarray], known: np.ndarray) -> Iterator[Round]:
        return self.learn(views, known, rounds=self.rounds)


_SUM, _MAX = (partial(forest.cotrain_forests, fusion=own) for own in (np.add, np.maximum))
METHODS = {
    DEFAULT: Method("Co-training on handprints", cotraining.cotrain, cotraining.ROUNDS, False),
    "nearest": Method("Handprints, from the labels alone", cotraining.cotrain, 0, False),
    "cotraining-forest": Method("Published co-training, sum fusion", _SUM, forest.ROUNDS, True),
    "cotraining-forest-max": Method("Published co-training, max fusion", _MAX, forest.ROUNDS, True),
    "forest": Method("Published baseline, sum fusion", _SUM, 0, True),
    "forest-max": Method("Published baseline, max fusion", _MAX, 0, True),
}


def method_named(name: str) -> Method:
    return chosen("method", name, METHODS)


def published_features(ink: Ink) -> tuple[np.ndarray, np.ndarray]:
    return contour_angles(ink).astype(np.float32), structure_and_concavity(ink).astype(np.float32)
