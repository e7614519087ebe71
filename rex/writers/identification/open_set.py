"""Open-set rejection: the probability that a document is by a *stranger*, an unknown writer."""

import numpy as np

from rex.writers.embedding.handprint import SURELY_TWO_HANDS, on_common_scale
from rex.writers.vectors import rows_by_group

REJECTION_THRESHOLD = 0.5  # the probability of a stranger above which the answer is "none of these"

# Known writers' scores are taken to exceed strangers' by this many standard deviations at least.
# If the wide gap makes strangers of nearly all, the hands are more likely just close to each
# other, and the narrow gap is used.
WIDE_GAP = 3
NARROW_GAP = 2
MAX_STRANGER_SHARE = 0.95  # of the unlabelled documents, by the wide gap
# Known writers' scores follow Student's t, because a short or smudged sample scores low.
DEGREES_OF_FREEDOM = 12
SPREAD_MARGIN = 0.05  # of the deviation of all scores, that is added to that of strangers' scores
INITIAL_STRANGER_SHARE = 0.3
INITIAL_KNOWN_QUANTILE = 0.75  # of the best scores, at which the known writers' mean starts
EM_ITERATIONS = 30

MAX_EXAMPLES = 50  # labelled documents of a writer, which are enough to stand for them
BLOCK_ROWS = 1024  # documents that are put on the common scale at a time
THRESHOLD_SOFTNESS = 0.03  # on the common scale: the width of the step from known to stranger
# That step is lowered by this much each time the writers multiply by e, since their scores then
# tell more.
THRESHOLD_RELIEF = 0.06


def stranger_by_scores(scores: np.ndarray, unlabelled: np.ndarray) -> np.ndarray:
    """Estimate the probability of a stranger from how a document's best score compares with others.

    A document's second-best score is what it would get if its own writer were unknown. So best
    scores are a mixture of scores like those and of higher ones, and expectation-maximisation (EM)
    fits that mixture.

    Parameters
    ----------
    scores : (N, C) ndarray
        Each document's score for each of two or more candidate writers.
    unlabelled : (N,) ndarray of bool
        The documents that the mixture is fitted on.

    Returns
    -------
    probabilities : (N,) ndarray
    """
    second_best, best = np.partition(scores, -2, axis=1)[:, -2:].T
    stranger_mean = second_best[unlabelled].mean()
    stranger_spread = second_best[unlabelled].std() + SPREAD_MARGIN * scores.std() + 1e-9
    by_wide_gap = _fit_mixture(best, unlabelled, stranger_mean, stranger_spread, WIDE_GAP)
    if by_wide_gap[unlabelled].mean() > MAX_STRANGER_SHARE:
        return _fit_mixture(best, unlabelled, stranger_mean, stranger_spread, NARROW_GAP)
    return by_wide_gap


def stranger_by_common_scale(
    records: np.ndarray, labels: np.ndarray, predicted: np.ndarray
) -> np.ndarray:
    """Estimate the probability of a stranger from how far a document is from its likeliest writer.

    Among a few writers, the nearest stands out however far away it is. The common scale shows
    that, where scores within the collection cannot.

    Parameters
    ----------
    records : (N,) ndarray of RECORD
    labels : (N,) ndarray of int
        Each document's writer, from 0, or -1.
    predicted : (N,) ndarray of int
        Each document's likeliest writer.

    Returns
    -------
    probabilities : (N,) ndarray
    """
    _unlabelled, *labelled_by_writer = rows_by_group(labels + 1)
    similarities = np.empty(len(labels))
    for labelled, assigned in zip(labelled_by_writer, rows_by_group(predicted), strict=False):
        writer_mean = on_common_scale(records[labelled[:MAX_EXAMPLES]]).mean(axis=0)
        for start in range(0, len(assigned), BLOCK_ROWS):
            rows = assigned[start : start + BLOCK_ROWS]
            similarities[rows] = on_common_scale(records[rows]) @ writer_mean
    writer_count = labels.max() + 1
    threshold = SURELY_TWO_HANDS - THRESHOLD_RELIEF * np.log(writer_count / 2)
    return 1 / (1 + np.exp((similarities - threshold) / THRESHOLD_SOFTNESS))


def _fit_mixture(
    best_scores: np.ndarray,
    unlabelled: np.ndarray,
    stranger_mean: float,
    stranger_spread: float,
    gap: float,
) -> np.ndarray:
    """Fit a t distribution for known writers beside a fixed normal one for strangers.

    Return the posterior probability of a stranger for each score.
    """
    observed = best_scores[unlabelled]
    min_known_mean = stranger_mean + gap * stranger_spread
    known_mean = max(np.quantile(observed, INITIAL_KNOWN_QUANTILE), min_known_mean)
    known_spread = 2 * stranger_spread
    stranger_share = INITIAL_STRANGER_SHARE

    def posterior(scores: np.ndarray) -> np.ndarray:
        # Beyond the two means, the heavier tail would win, and a very low score would look known.
        scores = scores.clip(stranger_mean, known_mean)
        stranger_z = (scores - stranger_mean) / stranger_spread
        stranger_mass = stranger_share * np.exp(-0.5 * stranger_z**2) / stranger_spread
        known_z = (scores - known_mean) / known_spread
        t_exponent = -(DEGREES_OF_FREEDOM + 1) / 2
        known_density = (1 + known_z**2 / DEGREES_OF_FREEDOM) ** t_exponent / known_spread
        return stranger_mass / (stranger_mass + (1 - stranger_share) * known_density)

    for _ in range(EM_ITERATIONS):
        known_weights = 1 - posterior(observed) + 1e-9
        # The prior is one stranger among four more documents.
        stranger_share = (len(observed) - known_weights.sum() + 1) / (len(observed) + 4)
        known_mean = max(np.average(observed, weights=known_weights), min_known_mean)
        known_variance = np.average((observed - known_mean) ** 2, weights=known_weights)
        known_spread = max(np.sqrt(known_variance), stranger_spread)
    return posterior(best_scores)
