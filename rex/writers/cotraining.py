"""Rex's own co-training: a nearest-mean learner on each view of the handprint.

In each round, both learners vote on every unlabelled document. Those on which they agree, and that
are unlikely to be a stranger's, are adopted, the clearest first. They move the writers' means, and
show each learner what varies within a writer. Adoption is decided afresh every round, and always
checked against the labelled documents alone, so an early mistake cannot grow.
"""

from collections.abc import Iterator

import numpy as np

from rex.writers.nearest import Neighbours
from rex.writers.rounds import Round, best_of, chance_of_stranger
from rex.writers.shortlist import Shortlist
from rex.writers.space import WEIGHTS, joined
from rex.writers.vectors import levelling, sums_by, unit

ROUNDS = 6
RAMP = 3  # rounds until everything that qualifies is adopted
LEANED_ON = 6  # neighbours


def cotrain(views: list[np.ndarray], known: np.ndarray, rounds: int = ROUNDS) -> Iterator[Round]:
    """`known` is each document's writer, from 0, or -1. The first round uses the labels alone."""
    count, unlabelled, taught = known.max() + 1, known < 0, known
    neighbours = Neighbours(joined(views), LEANED_ON)
    listed = Shortlist(neighbours.blend(joined(views)), known)
    for number in range(rounds + 1):
        learnt = [_within_writers_damped(unit(view), taught, count) for view in views]
        one, other = (listed.likeness_to_rest(view, taught) for view in learnt)
        anchored = listed.likeness(neighbours.blend(joined(learnt)), known)
        scores = WEIGHTS[0] ** 2 * one + WEIGHTS[1] ** 2 * other
        if number:
            scores = (scores + anchored) / 2
        others = listed.others(scores)
        writers, scores, one, other, anchored = (
            own[:, : listed.length] for own in (listed.writers, scores, one, other, anchored)
        )
        votes = best_of(writers, one), best_of(writers, other)
        stranger = chance_of_stranger(anchored, unlabelled)
        yield Round(writers, scores, others, stranger, unlabelled & (taught >= 0), votes)

        best = best_of(writers, scores)
        agreed = (votes[0] == best) & (votes[1] == best) & (best_of(writers, anchored) == best)
        rows = np.flatnonzero(unlabelled & agreed & (stranger < 0.5))
        margins = np.diff(np.partition(scores[rows], -2, axis=1)[:, -2:]).ravel()
        rows = rows[np.argsort(-margins)[: -(-len(rows) * (number + 1) // RAMP)]]
        taught = known.copy()
        taught[rows] = best[rows]


def _within_writers_damped(view: np.ndarray, taught: np.ndarray, count: int) -> np.ndarray:
    rows = np.flatnonzero(taught >= 0)
    means = sums_by(view, taught, count) / np.bincount(taught[rows]).astype(np.float32)[:, None]
    apart = view[rows] - means[taught[rows]]
    return unit(view @ levelling(apart, 1 + float((apart**2).sum()) / view.shape[1]))
