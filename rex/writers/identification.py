"""Name the unlabelled documents, with a confidence that means what it says.

A rehearsal runs beside the real thing, with some labels hidden. It gives the held-out accuracy of
each round, calibrates the confidence, and stops co-training from ending worse than it started.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from rex.errors import InputError
from rex.writers.handprint import SURELY_TWO, on_common_scale
from rex.writers.methods import Method
from rex.writers.rounds import Round
from rex.writers.vectors import positions

SHARPNESSES = np.geomspace(0.5, 8, 25)  # of the softmax, by which standardised scores are scaled
USUAL_SHARPNESS = 2.8  # where no label can be hidden
DOUBT = 8  # how firmly that is held, against the rehearsal's evidence
PRIOR_SPREAD = 0.4  # of scores, as one more of them: a few that are nearly equal show nothing
RUNNERS_UP = 3
BLOCK = 1024  # documents put on the common scale at a time
EXAMPLES = 50  # labelled documents of a writer that are enough to stand for them
SOFTNESS = 0.03  # on the common scale, of the step from known to stranger
RELIEF = 0.06  # by which that step is lowered as the writers multiply by e, and tell more


@dataclass(frozen=True)
class Progress:
    round: int
    adopted: int
    agreement: float  # the share of unlabelled documents on which both views choose one writer
    accuracy: float | None  # on the hidden labels
    hidden: int  # their number
    sound: bool  # The suggestions come from the last round that is.


@dataclass(frozen=True)
class Suggestion:
    """A model's label for the document at `row`."""

    row: int
    writer: str  # the likeliest of the known writers
    confidence: float  # that it is right
    stranger: float  # the chance that it is by none of them
    runners_up: list[str]
    informative: float  # how much a person's answer would settle: its doubt, and that of its like

    @property
    def none_of_these(self) -> bool:
        return self.stranger > 0.5


def numbered(writers: Sequence[str | None]) -> tuple[list[str], np.ndarray]:
    """The names, and each document's index among them, or -1."""
    names = sorted({name for name in writers if name})
    index = {name: at for at, name in enumerate(names)}
    return names, np.array([index.get(name or "", -1) for name in writers], int)


def check_labels(writers: Sequence[str | None]) -> None:
    names, known = numbered(writers)
    if len(known) < 3:
        raise InputError("Import more: it takes two labelled documents, and one to name.")
    if not names:
        raise InputError("No document has a writer yet. Label one each of two or more writers.")
    if len(names) == 1:
        raise InputError(f"Only {names[0]} is known. Label a document of another writer too.")
    if (known >= 0).all():
        raise InputError("Every document has a writer already. Import some that have none.")


def identify(
    method: Method,
    views: list[np.ndarray],
    records: np.ndarray,
    writers: Sequence[str | None],
    report: Callable[[Progress], object],
) -> list[Suggestion]:
    check_labels(writers)
    names, known = numbered(writers)
    hidden, unlabelled = _to_hide(known), known < 0
    rehearsal = method.run(views, np.where(hidden, -1, known)) if hidden.any() else None
    at_first = None
    for number, state in enumerate(method.run(views, known)):
        trial = next(rehearsal) if rehearsal else state
        right = (trial.best == known)[hidden]
        at_first = right if at_first is None else at_first
        lost, gained = (at_first & ~right).sum(), (right & ~at_first).sum()
        if sound := bool(lost - gained <= np.sqrt(lost + gained)):  # no worse, beyond chance
            kept = state, trial
        agreement = float(np.equal(*state.votes)[unlabelled].mean())
        accuracy = float(right.mean()) if rehearsal else None
        report(Progress(number, int(state.adopted.sum()), agreement, accuracy, len(right), sound))
    state, trial = kept
    unlike = _unlike_its_writer(records, known, state.best)
    state = replace(state, stranger=np.maximum(state.stranger, unlike))
    return _suggestions(state, _sharpness(trial, known, hidden), unlabelled, names)


def _unlike_its_writer(records: np.ndarray, known: np.ndarray, best: np.ndarray) -> np.ndarray:
    """Among a few writers, the nearest stands out however far it is. The common scale tells."""
    likeness = np.empty(len(known))
    for labelled, chosen in zip(positions(known + 1)[1:], positions(best), strict=False):
        own = on_common_scale(records[labelled[:EXAMPLES]]).mean(axis=0)
        for first in range(0, len(chosen), BLOCK):
            rows = chosen[first : first + BLOCK]
            likeness[rows] = on_common_scale(records[rows]) @ own
    least = SURELY_TWO - RELIEF * np.log((known.max() + 1) / 2)
    return 1 / (1 + np.exp((likeness - least) / SOFTNESS))


def _to_hide(known: np.ndarray) -> np.ndarray:
    """Every third label of each writer, from the second on."""
    order = np.argsort(known, kind="stable")
    place = np.empty(len(known), int)
    place[order] = np.arange(len(known)) - np.searchsorted(known[order], known[order])
    return (known >= 0) & (place % 3 == 1)


def _standardised(state: Round) -> np.ndarray:
    """From each document's best, in deviations of the scores that are not the best."""
    best, rest = state.scores.max(axis=1, keepdims=True), state.others
    squares = float(rest.var() * len(rest)) if len(rest) else 0
    return (state.scores - best) / np.sqrt((squares + PRIOR_SPREAD**2) / (len(rest) + 1))


def _sharpness(trial: Round, known: np.ndarray, hidden: np.ndarray) -> float:
    scores = _standardised(trial)[hidden]
    own = scores.max(axis=1, where=trial.writers[hidden] == known[hidden, None], initial=-np.inf)
    # Capped, since a hidden label may itself be wrong.
    losses = [
        (np.log(np.exp(tried * scores).sum(axis=1)) - tried * own).clip(max=6).sum()
        for tried in SHARPNESSES
    ]
    return float(
        SHARPNESSES[np.argmin(losses + DOUBT * np.log(SHARPNESSES / USUAL_SHARPNESS) ** 2)]
    )


def _suggestions(
    state: Round, sharpness: float, unlabelled: np.ndarray, names: list[str]
) -> list[Suggestion]:
    chances = np.exp(sharpness * _standardised(state)[unlabelled])
    places, stranger = np.argsort(-chances, axis=1, kind="stable"), state.stranger[unlabelled]
    order = np.take_along_axis(state.writers[unlabelled], places[:, : 1 + RUNNERS_UP], axis=1)
    confidence = (1 - stranger) / chances.sum(axis=1)
    doubt = 1 - np.maximum(confidence, stranger)
    # Documents with the same two likeliest writers are in doubt for one reason.
    _, like = np.unique(np.sort(order[:, :2]), axis=0, return_inverse=True)
    informative = (1 - confidence + doubt) * np.sqrt(1 + np.bincount(like, doubt)[like])
    return [
        Suggestion(
            int(row),
            names[order[at, 0]],
            round(min(float(confidence[at]), 0.999), 4),
            round(float(stranger[at]), 4),
            [names[writer] for writer in order[at, 1:]],
            float(informative[at]),
        )
        for at, row in enumerate(np.flatnonzero(unlabelled))
    ]
