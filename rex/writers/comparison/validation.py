"""Test a method on a labelled collection: calibrate on half of its writers, and try the others."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from rex.errors import InputError
from rex.evidence.validation import validate_groups
from rex.writers.comparison.calibration import MIN_WRITERS, calibrate
from rex.writers.comparison.reference import MIN_WORDS, built_in
from rex.writers.comparison.trials import Member, Trials, make_trials, split_by_writer


def check_writers(writers: Iterable[str]) -> None:
    """Raise an `InputError` unless each half of the writers is enough to calibrate on."""
    if len(set(writers)) < 2 * MIN_WRITERS:
        raise InputError(f"A validation needs {2 * MIN_WRITERS} or more labelled writers.")


def validate(members: Sequence[Member], unaided: bool = False) -> list[dict[str, Any]]:
    """Measure how far a method's ratios can be trusted, by two-fold cross-validation over writers.

    Parameters
    ----------
    members : sequence of Member
    unaided : bool
        Whether to test the built-in calibration, in place of one fitted on the other half.

    Returns
    -------
    results : list of dict
        The metrics and curves for each amount of writing, as `validate_groups` gives them.
    """
    check_writers(member.writer for member in members)
    first_half, second_half = split_by_writer(members, 2)
    fold_trials = []
    fold_scores = []
    fold_ratios = []
    for tested, fitted in ((first_half, second_half), (second_half, first_half)):
        reference = built_in(tested[0].whole.method) if unaided else calibrate(fitted, "a half")
        is_unfamiliar = reference.is_unfamiliar([member.whole for member in tested])
        trials = make_trials(tested, reference.space, is_unfamiliar)
        scores = reference.scores(trials.features)
        ratios = reference.ratios(scores, trials.words)
        # Where a comparison would abstain, the log10 ratio is 0.
        abstains = trials.is_unfamiliar | (trials.words < MIN_WORDS)
        ratios[abstains] = 0
        fold_trials.append(trials)
        fold_scores.append(scores)
        fold_ratios.append(ratios)
    all_trials = Trials.concatenate(fold_trials)
    groups = all_trials.by_amount(np.concatenate(fold_scores), np.concatenate(fold_ratios))
    results = validate_groups(groups)
    if not results:
        raise InputError("A validation needs writers who have two or more pages.")
    return results
