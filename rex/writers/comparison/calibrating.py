"""From a labelled population to a reference. No writer is ever scored by a fit that saw them."""

from collections.abc import Sequence

import numpy as np

from rex.descriptors import DESCRIPTORS
from rex.errors import InputError
from rex.evidence.calibration import balanced, empirical_bounds, fit_logistic
from rex.evidence.validation import measured
from rex.writers.comparison.methods import method_named
from rex.writers.comparison.reference import (
    Population,
    Reference,
    bounded,
    built_in,
    scores,
    stacked,
    staged,
)
from rex.writers.comparison.trials import Member, Trials, in_folds, trials_among
from rex.writers.vectors import Arrays

FOLDS = 4
FEWEST_WRITERS = 4  # two to a fold
TRUST = 0.005  # in the usual coefficients, against one writer's worth of the population's own
OTHER = 0.1  # the weight of cuts in the line for whole documents, and the other way round
SHORTER = 0.85  # of the steadiness of whole documents, below which the line for cuts alone is used
# Of the familiarity that all but a twentieth of the population's own hands reach. Between English
# and Arabic, the rarest hands of its own script lie just above this, and the other script below.
UNLIKE = 0.5
PERCENTILES = 101


def calibrate(members: Sequence[Member], name: str) -> Reference:
    """Without two pages by one writer, it supports no ratio, and gives scores alone."""
    writers = len({own.writer for own in members})
    if writers < FEWEST_WRITERS:
        raise InputError(
            f"A population needs {FEWEST_WRITERS} or more writers beside the case's own, and "
            f"{name} has {writers}. Label more of it, or use the built-in calibration."
        )
    method = members[0].whole.method
    folds = in_folds(members, min(FOLDS, writers // 2))
    parts, familiar = held_out(folds, folds)
    prior = built_in(method).arrays.get("aided_line")
    repeated = [set(own.writer[own.same]) for own in parts]
    penalty = TRUST / max(sum(map(len, repeated)), 1)
    tested = [
        scores(method, line_of(method, parts[:at] + parts[at + 1 :], penalty, prior), own.features)
        for at, own in enumerate(parts)
    ]
    trials, found = Trials.joined(parts), np.concatenate(tested)
    bounds = (0.0, 0.0)
    if (trials.same & trials.whole).any():
        low, high = empirical_bounds(
            *(found[trials.whole & own] for own in (trials.same, ~trials.same))
        )
        # Trials share their writers, and only the documents and pairs of writers are independent.
        pages = sum(own.writer in set.union(*repeated) for own in members)
        pairs = sum((count := len({one.writer for one in own})) * (count - 1) / 2 for own in folds)
        bounds = (max(low, -float(np.log10(pages + 1))), min(high, float(np.log10(pairs + 1))))
    arrays = line_of(method, parts, penalty, prior) | space_of(members)
    return Reference(method, arrays, population_of(name, members, trials, found, bounds, familiar))


def held_out(
    tested: Sequence[Sequence[Member]], fitted: Sequence[Sequence[Member]]
) -> tuple[list[Trials], np.ndarray]:
    """Each fold's trials in the space of the other folds, and every member's familiarity there."""
    parts, familiar = [], []
    for at, fold in enumerate(tested):
        space = space_of([one for other, own in enumerate(fitted) if other != at for one in own])
        space = {name: own.astype(np.float32) for name, own in space.items()}
        parts.append(trials_among(fold, space))
        wholes = stacked([own.whole for own in fold])
        familiar.append(method_named(fold[0].whole.method).familiarity(space, wholes))
    return parts, np.concatenate(familiar)


def space_of(members: Sequence[Member]) -> Arrays:
    return method_named(members[0].whole.method).fit_space(stacked([own.whole for own in members]))


def line_of(
    method: str, parts: Sequence[Trials], penalty: float, prior: np.ndarray | None = None
) -> Arrays:
    """One line for cuts and one for whole documents. Every part counts the same in each."""
    trials, own = Trials.joined(parts), method_named(method)
    if trials.same.all() or not trials.same.any():
        usual = built_in(method).arrays
        return usual | {"line": usual["line"] if prior is None else prior}
    learnt = own.learn(trials.features, trials.same) if hasattr(own, "learn") else {}
    group = np.repeat(np.arange(len(parts)), [len(one.same) for one in parts])
    features, same, lines = staged(method, learnt, trials.features), trials.same, []
    for whole in range(2):
        weights = balanced(same, 2 * group + trials.whole) * np.where(
            trials.whole == whole, 1, OTHER
        )
        weights /= 2 * np.where(same, weights[same].sum(), weights[~same].sum())
        lines.append(
            fit_logistic(features, same, weights, penalty, None if prior is None else prior[whole])
        )
    full = np.quantile(trials.features[trials.whole, -1], 0.1)
    return learnt | {"line": np.array(lines), "span": np.array([SHORTER * full, full])}


def population_of(
    name: str,
    members: Sequence[Member],
    trials: Trials,
    found: np.ndarray,
    bounds: tuple[float, float],
    familiar: np.ndarray,
) -> Population:
    groups = trials.by_amount(found, bounded(found, trials.words, bounds))
    rates = {
        amount: {key: round(value, 3) for key, value in own.items()}
        for amount, table in groups.items()
        if (own := measured(table))
    }
    writers, least = (
        len({own.writer for own in members}),
        UNLIKE * float(np.quantile(familiar, 0.05)),
    )
    return Population(name, writers, len(members), bounds, least, rates, percentiles(members), name)


def percentiles(members: Sequence[Member]) -> dict[str, list[float]]:
    """Each writer counts once, by their median."""
    found = {}
    for name in DESCRIPTORS:
        by_writer: dict[str, list[float]] = {}
        for own in members:
            if (value := own.whole.values.get(name)) is not None:
                by_writer.setdefault(own.writer, []).append(value)
        if medians := [np.median(own) for own in by_writer.values()]:
            shares = np.linspace(0, 1, min(len(medians), PERCENTILES))
            found[name] = np.quantile(medians, shares).round(3).tolist()
    return found
