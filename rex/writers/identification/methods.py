"""Every method of identification, declared once."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from rex.errors import chosen
from rex.ink.find import Ink
from rex.instruments.concavity import structure_and_concavity
from rex.instruments.contour_angles import contour_angles
from rex.writers.identification import cotraining, forest
from rex.writers.identification.rounds import Round

DEFAULT = "cotraining"


@dataclass(frozen=True)
class Method:
    """A way to name unlabelled documents."""

    label: str  # what users see
    learn: Callable[..., Iterator[Round]]
    rounds: int  # of co-training, after the first round, which uses the labels alone
    published: bool  # whether it needs the paper's features, in place of embeddings

    def run(self, views: list[np.ndarray], labels: np.ndarray) -> Iterator[Round]:
        """Yield each round, from two views of N rows and (N,) labels in which -1 is unknown."""
        return self.learn(views, labels, rounds=self.rounds)


_SUM_FUSION = partial(forest.cotrain_forests, fusion=np.add)
_MAX_FUSION = partial(forest.cotrain_forests, fusion=np.maximum)
METHODS = {
    DEFAULT: Method(
        "Co-training on handprints", cotraining.cotrain, cotraining.ROUNDS, published=False
    ),
    "nearest": Method(
        "Handprints, from the labels alone", cotraining.cotrain, rounds=0, published=False
    ),
    "cotraining-forest": Method(
        "Published co-training, sum fusion", _SUM_FUSION, forest.ROUNDS, published=True
    ),
    "cotraining-forest-max": Method(
        "Published co-training, max fusion", _MAX_FUSION, forest.ROUNDS, published=True
    ),
    "forest": Method("Published baseline, sum fusion", _SUM_FUSION, rounds=0, published=True),
    "forest-max": Method("Published baseline, max fusion", _MAX_FUSION, rounds=0, published=True),
}


def method_named(name: str) -> Method:
    """Return a method, or raise an `InputError` that lists the names."""
    return chosen("method", name, METHODS)


def published_features(ink: Ink) -> tuple[np.ndarray, np.ndarray]:
    """Measure the two views of the co-training paper (AFHA 2011), which the forests learn from.

    Returns
    -------
    angles : 1-D ndarray of float32
        The features of contour angles.
    structure : 1-D ndarray of float32
        The features of structure and concavity.
    """
    return contour_angles(ink).astype(np.float32), structure_and_concavity(ink).astype(np.float32)
