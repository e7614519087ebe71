"""Test a method on a labelled collection: calibrate on half of its writers, and try the others."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from rex.errors import InputError
from rex.evidence.validation import validated
from rex.writers.comparison.calibrating import FEWEST_WRITERS, calibrate
from rex.writers.comparison.reference import FEWEST_WORDS, built_in
from rex.writers.comparison.trials import Member, Trials, in_folds, trials_among


def check_writers(writers: Iterable[str]) -> None:
    if len(set(writers)) < 2 * FEWEST_WRITERS:
        raise InputError(f"A validation needs {2 * FEWEST_WRITERS} or more labelled writers.")


def validate(members: Sequence[Member], unaided: bool = False) -> list[dict[str, Any]]:
    """By amount of writing. `unaided` tests the built-in calibration in place of the halves'."""
    check_writers(own.writer for own in members)
    halves, parts, scores, ratios = in_folds(members, 2), [], [], []
    for tested, other in (halves, halves[::-1]):
        reference = built_in(tested[0].whole.method) if unaided else calibrate(other, "a half")
        odd = reference.unlike([own.whole for own in tested]).tolist()
        parts.append(trials := trials_among(tested, reference.space, odd))
        scores.append(reference.scores(trials.features))
        ratios.append(
            reference.ratios(scores[-1], trials.words)
            * ~(trials.unlike | (trials.words < FEWEST_WORDS))
        )
    found = validated(
        Trials.joined(parts).by_amount(np.concatenate(scores), np.concatenate(ratios))
    )
    if not found:
        raise InputError("A validation needs writers who have two or more pages.")
    return found
