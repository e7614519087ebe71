"""From a labelled population to a reference, by cross-validation over writers.

No writer is ever scored by a fit that saw them.
"""

import math
from collections.abc import Sequence
from itertools import chain

import numpy as np

from rex.descriptors import DESCRIPTORS
from rex.errors import InputError
from rex.evidence.calibration import balanced_weights, empirical_bounds, fit_logistic
from rex.evidence.validation import performance_metrics
from rex.writers.comparison.methods import HasClassifier, method_named
from rex.writers.comparison.reference import (
    Population,
    Reference,
    bound_ratios,
    built_in,
    calibrated_scores,
    in_single_precision,
    regression_inputs,
)
from rex.writers.comparison.trials import Member, Trials, make_trials, split_by_writer
from rex.writers.comparison.writing import stack_vectors
from rex.writers.vectors import Arrays

MAX_FOLDS = 4
MIN_WRITERS = 4  # two for each of two folds
# The penalty that holds the built-in coefficients against one writer's worth of a population.
PRIOR_STRENGTH = 0.005
# The weight of cuts in the regression for whole documents, and of whole documents in that for cuts.
OTHER_LENGTH_WEIGHT = 0.1
# The regression for whole documents is used alone from this quantile of their attenuation upward.
WHOLE_QUANTILE = 0.1
CUT_SHARE = 0.85  # of that attenuation, below which the regression for cuts is used alone
# Writing is unlike a population below UNFAMILIAR_SHARE of the familiarity that all but a twentieth
# of the population's own hands reach. Between English and Arabic, the rarest hands of its own
# script lie just above this, and the other script lies below.
FAMILIAR_QUANTILE = 0.05
UNFAMILIAR_SHARE = 0.5
MAX_PERCENTILES = 101


def calibrate(members: Sequence[Member], name: str) -> Reference:
    """Calibrate likelihood ratios on a population, by logistic regression.

    The coefficients are drawn toward the built-in ones, the more so the smaller the population.
    The ratios are bounded by ELUB (Vergeer and others, 2016) on writers who were held out.

    Parameters
    ----------
    members : sequence of Member
        From `rex.read_member`, by at least MIN_WRITERS writers. Leave the case's own writer out.
    name : str
        What warnings and reports call the population.

    Returns
    -------
    reference : Reference
        If no writer has two pages, it gives scores alone, and supports no ratio.
    """
    writer_count = _count_writers(members)
    if writer_count < MIN_WRITERS:
        raise InputError(
            f"A population needs {MIN_WRITERS} or more writers beside the case's own, and "
            f"{name} has {writer_count}. Label more of it, or use the built-in calibration."
        )
    method = members[0].whole.method
    folds = split_by_writer(members, min(MAX_FOLDS, writer_count // 2))
    fold_trials, familiarity = held_out_trials(folds, folds)
    trials = Trials.concatenate(fold_trials)

    prior = built_in(method).arrays.get("aided_line")
    writers_with_two_pages = set(trials.writers[trials.is_same])
    penalty = PRIOR_STRENGTH / max(len(writers_with_two_pages), 1)
    fold_scores = []
    for index, tested in enumerate(fold_trials):
        other_folds = fold_trials[:index] + fold_trials[index + 1 :]
        regressions = fit_regressions(method, other_folds, penalty, prior)
        fold_scores.append(calibrated_scores(method, regressions, tested.features))
    scores = np.concatenate(fold_scores)

    bounds = _supported_bounds(trials, scores, folds, writers_with_two_pages)
    arrays = fit_regressions(method, fold_trials, penalty, prior) | fit_space(members)
    population = describe_population(name, members, trials, scores, bounds, familiarity)
    return Reference(method, arrays, population)


def held_out_trials(
    tested_folds: Sequence[Sequence[Member]], fitted_folds: Sequence[Sequence[Member]]
) -> tuple[list[Trials], np.ndarray]:
    """Make each fold's trials, in a space that was fitted on the other folds.

    Parameters
    ----------
    tested_folds : sequence of sequence of Member
        M members in all.
    fitted_folds : sequence of sequence of Member
        The space for each tested fold is fitted on all of these but the one with its index.

    Returns
    -------
    trials : list of Trials
        Those of each tested fold.
    familiarity : (M,) ndarray
        That of each tested member, in its fold's space.
    """
    trials = []
    familiarities = []
    for index, tested in enumerate(tested_folds):
        others = chain(*fitted_folds[:index], *fitted_folds[index + 1 :])
        space = in_single_precision(fit_space(list(others)))
        trials.append(make_trials(tested, space))
        method = method_named(tested[0].whole.method)
        familiarities.append(method.familiarity(space, _whole_vectors(tested)))
    return trials, np.concatenate(familiarities)


def fit_space(members: Sequence[Member]) -> Arrays:
    """Fit the statistics that the members' method of comparison needs of a population."""
    return method_named(members[0].whole.method).fit_space(_whole_vectors(members))


def fit_regressions(
    method_name: str, groups: Sequence[Trials], penalty: float, prior: np.ndarray | None = None
) -> Arrays:
    """Fit one logistic regression for cuts, and one for whole documents.

    Parameters
    ----------
    method_name : str
    groups : sequence of Trials
        Every group counts the same in each regression.
    penalty : float
        How strongly the coefficients are drawn toward `prior`, or else toward zero.
    prior : (2, F + 1) ndarray, optional

    Returns
    -------
    arrays : dict of ndarray
        `line` and `span`, as `Reference.arrays` holds them, and the method's classifier, if it has
        one. Without trials of both kinds, they are the built-in ones, or the prior.
    """
    trials = Trials.concatenate(groups)
    is_same = trials.is_same
    if is_same.all() or not is_same.any():
        defaults = built_in(method_name).arrays
        return defaults | {"line": defaults["line"] if prior is None else prior}

    method = method_named(method_name)
    classifier = {}
    if isinstance(method, HasClassifier):
        classifier = method.fit_classifier(trials.features, is_same)
    inputs = regression_inputs(method_name, classifier, trials.features)

    group_of_trial = np.repeat(np.arange(len(groups)), [len(group.is_same) for group in groups])
    # A group's cuts and its whole documents are balanced as if they were two groups.
    even_weights = balanced_weights(is_same, 2 * group_of_trial + trials.is_whole.astype(int))
    coefficients = []
    for index, for_whole in enumerate((False, True)):
        weights = even_weights * np.where(trials.is_whole == for_whole, 1, OTHER_LENGTH_WEIGHT)
        # Each kind of trial weighs a half, so that the fitted odds are a likelihood ratio.
        weights /= 2 * np.where(is_same, weights[is_same].sum(), weights[~is_same].sum())
        prior_coefficients = None if prior is None else prior[index]
        coefficients.append(fit_logistic(inputs, is_same, weights, penalty, prior_coefficients))

    whole_attenuation = np.quantile(trials.features[trials.is_whole, -1], WHOLE_QUANTILE)
    span = np.array([CUT_SHARE * whole_attenuation, whole_attenuation])
    return classifier | {"line": np.array(coefficients), "span": span}


def describe_population(
    name: str,
    members: Sequence[Member],
    trials: Trials,
    scores: np.ndarray,
    bounds: tuple[float, float],
    familiarity: np.ndarray,
) -> Population:
    """Summarise a population: its size, its error rates and its descriptors.

    Parameters
    ----------
    name : str
    members : sequence of Member
    trials : Trials
        N trials among them.
    scores : (N,) ndarray
        Each trial's held-out log10 ratio, before it is bounded.
    bounds : pair of float
        In log10.
    familiarity : 1-D ndarray
        The held-out familiarity of the population's own hands.
    """
    ratios = bound_ratios(scores, trials.words, bounds)
    rates = {}
    for amount, table in trials.by_amount(scores, ratios).items():
        if metrics := performance_metrics(table):
            rates[amount] = {metric: round(value, 3) for metric, value in metrics.items()}
    return Population(
        name=name,
        writers=_count_writers(members),
        documents=len(members),
        bounds=bounds,
        least_familiar=UNFAMILIAR_SHARE * float(np.quantile(familiarity, FAMILIAR_QUANTILE)),
        rates=rates,
        percentiles=descriptor_percentiles(members),
        percentiles_of=name,
    )


def descriptor_percentiles(members: Sequence[Member]) -> dict[str, list[float]]:
    """Return evenly spaced quantiles of each descriptor. A writer counts once, by their median."""
    percentiles = {}
    for name in DESCRIPTORS:
        values_by_writer: dict[str, list[float]] = {}
        for member in members:
            value = member.whole.values.get(name)
            if value is not None:
                values_by_writer.setdefault(member.writer, []).append(value)
        medians = [np.median(values) for values in values_by_writer.values()]
        if medians:
            shares = np.linspace(0, 1, min(len(medians), MAX_PERCENTILES))
            percentiles[name] = np.quantile(medians, shares).round(3).tolist()
    return percentiles


def _supported_bounds(
    trials: Trials,
    scores: np.ndarray,
    folds: Sequence[Sequence[Member]],
    writers_with_two_pages: set[str],
) -> tuple[float, float]:
    """Return the log10 bounds: ELUB on whole documents, limited by the population's size."""
    same_scores = scores[trials.is_whole & trials.is_same]
    if not len(same_scores):
        return 0.0, 0.0
    lower, upper = empirical_bounds(same_scores, scores[trials.is_whole & ~trials.is_same])
    # Trials share their writers, and only the documents and the pairs of writers are independent.
    page_count = sum(member.writer in writers_with_two_pages for member in chain(*folds))
    pair_count = sum(math.comb(_count_writers(fold), 2) for fold in folds)
    return max(lower, -float(np.log10(page_count + 1))), min(upper, float(np.log10(pair_count + 1)))


def _count_writers(members: Sequence[Member]) -> int:
    return len({member.writer for member in members})


def _whole_vectors(members: Sequence[Member]) -> np.ndarray:
    return stack_vectors([member.whole for member in members])
