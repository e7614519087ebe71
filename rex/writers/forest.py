"""Co-training as published in "A Co-training based Framework for Writer Identification in Offline
Handwriting" (AFHA 2011): a random forest on each of two views.

Each round takes a cache of unlabelled documents, adopts those on which both forests agree with
enough confidence, and discards the rest. The paper gives no size of forest or cache and no
threshold, so those are ours. "None of these writers" is our addition.
"""

import warnings
from collections.abc import Callable, Iterator

import numpy as np

from rex.errors import InputError
from rex.parallel import THREADS
from rex.writers.rounds import Round, chance_of_stranger, every_writer, not_best

TREES = 100
ROUNDS = 5  # and so each cache is a fifth of the unlabelled documents
THRESHOLD = 0.75  # of a forest's usual first confidence, which falls as the writers grow many
MOST_CELLS = 2_000_000  # documents times writers. A forest holds 1 kB for each.

Fusion = Callable[[np.ndarray, np.ndarray], np.ndarray]


def cotrain_forests(
    views: list[np.ndarray], known: np.ndarray, fusion: Fusion, rounds: int = ROUNDS
) -> Iterator[Round]:
    """With no rounds, this is the paper's baseline."""
    unlabelled, taught = known < 0, known.copy()
    if len(known) * (known.max() + 1) > MOST_CELLS:
        raise InputError("There are too many documents and writers for forests. Use the default.")
    caches = np.array_split(
        np.random.default_rng(0).permutation(np.flatnonzero(unlabelled)), ROUNDS
    )
    thresholds: list[float] = []
    for number in range(rounds + 1):
        one, other = chances = [_chances(view, taught) for view in views]
        thresholds = thresholds or [THRESHOLD * own[unlabelled].max(1).mean() for own in chances]
        scores, votes = np.sqrt(fusion(one, other)), (one.argmax(axis=1), other.argmax(axis=1))
        stranger, adopted = chance_of_stranger(scores, unlabelled), unlabelled & (taught >= 0)
        yield Round(every_writer(known), scores, not_best(scores), stranger, adopted, votes)
        if number < rounds:
            sure = (one.max(axis=1) > thresholds[0]) & (other.max(axis=1) > thresholds[1])
            rows = caches[number][(sure & (votes[0] == votes[1]))[caches[number]]]
            taught[rows] = votes[0][rows]


def _chances(view: np.ndarray, taught: np.ndarray) -> np.ndarray:
    from sklearn.ensemble import RandomForestClassifier

    rows = taught >= 0
    # Balanced, or the writers who gain documents first would draw all the rest.
    forest = RandomForestClassifier(TREES, class_weight="balanced", n_jobs=THREADS, random_state=0)
    with warnings.catch_warnings(action="ignore"):  # about having few documents to a writer
        return forest.fit(view[rows], taught[rows]).predict_proba(view).astype(np.float32)
