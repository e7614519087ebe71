"""Rex's own co-training: a nearest-mean learner on each view of the handprint.

In each round, both learners vote on every unlabelled document. Those on which they agree, and that
are unlikely to be a stranger's, are adopted, the clearest first. They move the writers' means, and
show each learner what varies within a writer. Adoption is decided afresh every round, and always
checked against the labelled documents alone, so an early mistake cannot grow.
"""

from collections.abc import Iterator

import numpy as np

from rex.writers.rounds import Round, chance_of_stranger
from rex.writers.space import WEIGHTS, joined
from rex.writers.vectors import Neighbours, levelling, likeness_to_groups, sums_by, unit

ROUNDS = 6
RAMP = 3  # rounds until everything that qualifies is adopted
LEANED_ON = 6  # neighbours


def cotrain(views: list[np.ndarray], known: np.ndarray, rounds: int = ROUNDS) -> Iterator[Round]:
    """`known` is each document's writer, from 0, or -1. The first round uses the labels alone."""
    count, unlabelled, taught = known.max() + 1, known < 0, known
    neighbours = Neighbours(joined(views), LEANED_ON)
    for number in range(rounds + 1):
        learnt = [_within_writers_damped(unit(view), taught, count) for view in views]
        one, other = (likeness_to_groups(view, taught, count) for view in learnt)
        scores, votes = (
            WEIGHTS[0] ** 2 * one + WEIGHTS[1] ** 2 * other,
            (one.argmax(1), other.argmax(1)),
        )
        blended = neighbours.blend(joined(learnt))
        anchored = blended @ unit(sums_by(blended, known, count)).T
        if number:
            scores = (scores + anchored) / 2
        stranger = chance_of_stranger(anchored, unlabelled)
        yield Round(scores, stranger, unlabelled & (taught >= 0), votes)

        best = scores.argmax(axis=1)
        agreed = (votes[0] == best) & (votes[1] == best) & (anchored.argmax(axis=1) == best)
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
