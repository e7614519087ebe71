"""Rex's own co-training: a nearest-mean classifier on each of the two views of the embedding.

In each round, both classifiers vote on every unlabelled document. Those on which they agree, and
that are unlikely to be a stranger's, are adopted with a pseudo-label, the clearest first. They
move the writers' means, and show each classifier what varies within a writer. Adoption is decided
afresh in every round, and is always checked against the labelled documents alone, so an early
mistake cannot grow.
"""

import math
from collections.abc import Iterator

import numpy as np

from rex.writers.embedding.projection import VIEW_WEIGHTS, join_views
from rex.writers.identification.open_set import REJECTION_THRESHOLD, stranger_by_scores
from rex.writers.identification.rounds import Round, best_candidates
from rex.writers.identification.shortlist import Shortlist
from rex.writers.neighbours import NeighbourGraph
from rex.writers.vectors import l2_normalize, sum_by_group, whitening_matrix

ROUNDS = 6
RAMP_ROUNDS = 3  # rounds until every document that qualifies is adopted
BLENDED_NEIGHBOURS = 6  # of each document, in the check against the labelled ones


def cotrain(views: list[np.ndarray], labels: np.ndarray, rounds: int = ROUNDS) -> Iterator[Round]:
    """Identify writers by co-training two nearest-mean classifiers.

    Parameters
    ----------
    views : list of ndarray
        An (N, D1) and an (N, D2) array: the two views of the projected embeddings.
    labels : (N,) ndarray of int
        Each document's writer, from 0, or -1.
    rounds : int
        The number of rounds after the first, which uses the labels alone.

    Yields
    ------
    Round
    """
    unlabelled = labels < 0
    embeddings = join_views(views)
    graph = NeighbourGraph(embeddings, BLENDED_NEIGHBOURS)
    shortlist = Shortlist(graph.blend(embeddings), labels)
    # A shortlist may end with a random writer, who is no candidate.
    candidate_columns = np.s_[:, : shortlist.length]
    candidates = shortlist.writers[candidate_columns]

    training_labels = labels  # with the pseudo-labels of the round before
    for number in range(rounds + 1):
        whitened = [_whiten_within_writers(l2_normalize(view), training_labels) for view in views]
        first_scores, second_scores = (
            shortlist.leave_one_out_similarities(view, training_labels) for view in whitened
        )
        # No pseudo-label counts in the means behind these scores, so they anchor the others.
        anchor_scores = shortlist.similarities(graph.blend(join_views(whitened)), labels)
        scores = VIEW_WEIGHTS[0] ** 2 * first_scores + VIEW_WEIGHTS[1] ** 2 * second_scores
        if number > 0:
            scores = (scores + anchor_scores) / 2

        state = Round(
            candidates,
            scores[candidate_columns],
            impostor_scores=shortlist.impostor_scores(scores),
            stranger=stranger_by_scores(anchor_scores[candidate_columns], unlabelled),
            adopted=unlabelled & (training_labels >= 0),
            votes=(
                best_candidates(candidates, first_scores[candidate_columns]),
                best_candidates(candidates, second_scores[candidate_columns]),
            ),
        )
        yield state
        anchor_votes = best_candidates(candidates, anchor_scores[candidate_columns])
        training_labels = _with_pseudo_labels(labels, state, anchor_votes, number + 1)


def _whiten_within_writers(view: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Damp what varies within a writer (within-class covariance normalisation)."""
    rows = np.flatnonzero(labels >= 0)
    writers = labels[rows]
    counts = np.bincount(writers).astype(np.float32)
    means = sum_by_group(view, labels, len(counts)) / counts[:, None]
    deviations = view[rows] - means[writers]
    regularization = 1 + float((deviations**2).sum()) / view.shape[1]
    return l2_normalize(view @ whitening_matrix(deviations, regularization))


def _with_pseudo_labels(
    labels: np.ndarray, state: Round, anchor_votes: np.ndarray, rounds_done: int
) -> np.ndarray:
    """Add to the labels the clearest of the predictions that every vote agrees on."""
    best = state.best
    is_unanimous = (state.votes[0] == best) & (state.votes[1] == best) & (anchor_votes == best)
    qualified = np.flatnonzero((labels < 0) & is_unanimous & (state.stranger < REJECTION_THRESHOLD))
    top_two = np.partition(state.scores[qualified], -2, axis=1)[:, -2:]
    margins = top_two[:, 1] - top_two[:, 0]
    adopted_count = math.ceil(len(qualified) * rounds_done / RAMP_ROUNDS)
    adopted = qualified[np.argsort(-margins)[:adopted_count]]
    training_labels = labels.copy()
    training_labels[adopted] = best[adopted]
    return training_labels
