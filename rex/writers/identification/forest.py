"""Co-training as published: a random forest on each of two views.

The source is "A Co-training based Framework for Writer Identification in Offline Handwriting"
(AFHA 2011). Each round takes a cache of unlabelled documents, adopts those on which both forests
agree with enough confidence, and discards the rest. The paper gives no size of forest or cache and
no threshold, so those are ours. The answer "none of these writers" is our addition.
"""

import warnings
from collections.abc import Callable, Iterator

import numpy as np

from rex.errors import InputError
from rex.parallel import THREADS
from rex.writers.identification.open_set import stranger_by_scores
from rex.writers.identification.rounds import Round, all_candidates, scores_below_best

TREES = 100
ROUNDS = 5  # Each has one cache, which is a fifth of the unlabelled documents.
# A forest's threshold is this share of its mean confidence in the first round. A fixed one would
# not do, because confidence falls as the writers grow many.
THRESHOLD_SHARE = 0.75
MAX_PAIRS = 2_000_000  # of a document and a writer. A forest holds 1 kB for each.

type Fusion = Callable[[np.ndarray, np.ndarray], np.ndarray]


def cotrain_forests(
    views: list[np.ndarray], labels: np.ndarray, fusion: Fusion, rounds: int = ROUNDS
) -> Iterator[Round]:
    """Identify writers by co-training two random forests.

    Parameters
    ----------
    views : list of ndarray
        An (N, D1) and an (N, D2) array: the paper's two kinds of feature.
    labels : (N,) ndarray of int
        Each document's writer, from 0, or -1.
    fusion : callable
        It combines the two forests' (N, W) probabilities, such as by their sum or their maximum.
    rounds : int
        The number of rounds after the first. With none, this is the paper's baseline.

    Yields
    ------
    Round
    """
    if len(labels) * (labels.max() + 1) > MAX_PAIRS:
        raise InputError("There are too many documents and writers for forests. Use the default.")
    unlabelled = labels < 0
    shuffled = np.random.default_rng(0).permutation(np.flatnonzero(unlabelled))
    caches = np.array_split(shuffled, ROUNDS)
    training_labels = labels.copy()
    for number in range(rounds + 1):
        first, second = (_predict_probabilities(view, training_labels) for view in views)
        first_confidence = first.max(axis=1)
        second_confidence = second.max(axis=1)
        if number == 0:
            first_threshold = THRESHOLD_SHARE * first_confidence[unlabelled].mean()
            second_threshold = THRESHOLD_SHARE * second_confidence[unlabelled].mean()
        first_votes = first.argmax(axis=1)
        second_votes = second.argmax(axis=1)
        scores = np.sqrt(fusion(first, second))
        yield Round(
            all_candidates(labels),
            scores,
            impostor_scores=scores_below_best(scores),
            stranger=stranger_by_scores(scores, unlabelled),
            adopted=unlabelled & (training_labels >= 0),
            votes=(first_votes, second_votes),
        )
        if number < rounds:
            qualifies = (
                (first_votes == second_votes)
                & (first_confidence > first_threshold)
                & (second_confidence > second_threshold)
            )
            cache = caches[number]
            adopted = cache[qualifies[cache]]
            training_labels[adopted] = first_votes[adopted]


def _predict_probabilities(view: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Fit a forest on the labelled rows, and return every row's probability for each writer."""
    from sklearn.ensemble import RandomForestClassifier

    is_labelled = labels >= 0
    # Without balancing, the writers who gain documents first would draw all the rest.
    forest = RandomForestClassifier(TREES, class_weight="balanced", n_jobs=THREADS, random_state=0)
    # scikit-learn warns when each writer has few documents, which is usual here.
    with warnings.catch_warnings(action="ignore"):
        forest.fit(view[is_labelled], labels[is_labelled])
        return forest.predict_proba(view).astype(np.float32)
