"""Name the unlabelled documents, with a calibrated confidence.

A *rehearsal* runs beside the real identification, with some of the labels held out. It gives the
held-out accuracy of each round, calibrates the confidence by temperature scaling, and stops
co-training from ending worse than it started.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from rex.errors import InputError
from rex.writers.identification.methods import Method
from rex.writers.identification.open_set import REJECTION_THRESHOLD, stranger_by_common_scale
from rex.writers.identification.rounds import Round

HOLD_OUT_EVERY = 3  # One label in this many is held out of the rehearsal.
# The softmax multiplies standardised scores by one of these inverse temperatures.
INVERSE_TEMPERATURES = np.geomspace(0.5, 8, 25)
PRIOR_INVERSE_TEMPERATURE = 2.8  # It is used where no label can be held out.
PRIOR_STRENGTH = 8  # how firmly that is held against the rehearsal's evidence
MAX_LOSS = 6  # nats for one held-out document, since its label may itself be wrong
# This deviation counts as one more impostor score, because a few nearly equal ones show nothing.
PRIOR_SPREAD = 0.4
MAX_CONFIDENCE = 0.999
RUNNERS_UP = 3


@dataclass(frozen=True)
class Progress:
    """How one round of identification went."""

    round: int
    adopted: int  # the number of documents with a pseudo-label
    agreement: float  # the share of unlabelled documents on which both views choose one writer
    accuracy: float | None  # on the held-out labels, if there are any
    hidden: int  # the number of held-out labels
    sound: bool  # whether it is no worse than the first. The last sound round gives the answers.


@dataclass(frozen=True)
class Suggestion:
    """A model's label for the document at `row`."""

    row: int
    writer: str  # the likeliest of the known writers
    confidence: float  # the probability that this is right
    stranger: float  # the probability that the document is by none of the known writers
    runners_up: list[str]
    informative: float  # how much doubt a person's answer would settle, here and in similar cases

    @property
    def none_of_these(self) -> bool:
        """Whether the document is more likely by a stranger than by a known writer."""
        return self.stranger > REJECTION_THRESHOLD


def encode_writers(writers: Sequence[str | None]) -> tuple[list[str], np.ndarray]:
    """Number the writers.

    Parameters
    ----------
    writers : sequence of str or None
        The writer of each of N documents. It is None or empty where there is no label.

    Returns
    -------
    names : list of str
        The distinct names, sorted.
    labels : (N,) ndarray of int
        Each document's index in `names`, or -1.
    """
    names = sorted({name for name in writers if name})
    index_of = {name: index for index, name in enumerate(names)}
    return names, np.array([index_of[name] if name else -1 for name in writers], int)


def check_labels(writers: Sequence[str | None]) -> None:
    """Raise an `InputError` that says what to add, if these labels allow no identification."""
    names, labels = encode_writers(writers)
    if len(labels) < 3:
        raise InputError("Import more: it takes two labelled documents, and one to name.")
    if not names:
        raise InputError("No document has a writer yet. Label one each of two or more writers.")
    if len(names) == 1:
        raise InputError(f"Only {names[0]} is known. Label a document of another writer too.")
    if (labels >= 0).all():
        raise InputError("Every document has a writer already. Import some that have none.")


def identify(
    method: Method,
    views: list[np.ndarray],
    records: np.ndarray,
    writers: Sequence[str | None],
    report: Callable[[Progress], object],
) -> list[Suggestion]:
    """Suggest a writer for each unlabelled document.

    Parameters
    ----------
    method : Method
    views : list of ndarray
        The two arrays of N rows that the method learns from.
    records : (N,) ndarray of RECORD
    writers : sequence of str or None
        Each document's writer. It is None or empty for the documents to name.
    report : callable
        It is called with the `Progress` of each round.

    Returns
    -------
    suggestions : list of Suggestion
        In the order of their rows.
    """
    check_labels(writers)
    names, labels = encode_writers(writers)
    held_out = _choose_held_out(labels)
    state, rehearsed = _last_sound_round(method, views, labels, held_out, report)
    far_from_writer = stranger_by_common_scale(records, labels, state.best)
    state = replace(state, stranger=np.maximum(state.stranger, far_from_writer))
    inverse_temperature = _fit_inverse_temperature(rehearsed, labels, held_out)
    return _make_suggestions(state, inverse_temperature, labels < 0, names)


def _choose_held_out(labels: np.ndarray) -> np.ndarray:
    """Return a mask of every third label of each writer, from the second on."""
    order = np.argsort(labels, kind="stable")
    sorted_labels = labels[order]
    writer_starts = np.searchsorted(sorted_labels, sorted_labels)
    rank_within_writer = np.empty(len(labels), int)
    rank_within_writer[order] = np.arange(len(labels)) - writer_starts
    return (labels >= 0) & (rank_within_writer % HOLD_OUT_EVERY == 1)


def _last_sound_round(
    method: Method,
    views: list[np.ndarray],
    labels: np.ndarray,
    held_out: np.ndarray,
    report: Callable[[Progress], object],
) -> tuple[Round, Round]:
    """Run every round beside its rehearsal, and return the last pair that did no harm."""
    unlabelled = labels < 0
    rehearsal = method.run(views, np.where(held_out, -1, labels)) if held_out.any() else None
    for number, state in enumerate(method.run(views, labels)):
        rehearsed = next(rehearsal) if rehearsal else state
        correct = (rehearsed.best == labels)[held_out]
        if number == 0:
            correct_at_first = correct
        is_sound = _is_no_worse(correct_at_first, correct)
        if is_sound:
            last_sound = (state, rehearsed)
        report(
            Progress(
                round=number,
                adopted=int(state.adopted.sum()),
                agreement=float(np.equal(*state.votes)[unlabelled].mean()),
                accuracy=float(correct.mean()) if rehearsal else None,
                hidden=len(correct),
                sound=is_sound,
            )
        )
    return last_sound


def _is_no_worse(correct_before: np.ndarray, correct_after: np.ndarray) -> bool:
    """Tell whether the net loss of right answers is within one standard deviation of chance."""
    lost = (correct_before & ~correct_after).sum()
    gained = (correct_after & ~correct_before).sum()
    return bool(lost - gained <= np.sqrt(lost + gained))


def _standardised_scores(state: Round) -> np.ndarray:
    """Measure each score from its document's best, in deviations of the impostor scores."""
    impostors = state.impostor_scores
    sum_of_squares = float(impostors.var() * len(impostors)) if len(impostors) else 0
    deviation = np.sqrt((sum_of_squares + PRIOR_SPREAD**2) / (len(impostors) + 1))
    return (state.scores - state.scores.max(axis=1, keepdims=True)) / deviation


def _fit_inverse_temperature(rehearsed: Round, labels: np.ndarray, held_out: np.ndarray) -> float:
    """Choose the softmax's scale by the cross-entropy of the held-out labels, and by a prior."""
    scores = _standardised_scores(rehearsed)[held_out]
    is_true_writer = rehearsed.candidates[held_out] == labels[held_out, None]
    true_scores = scores.max(axis=1, where=is_true_writer, initial=-np.inf)
    losses = []
    for scale in INVERSE_TEMPERATURES:
        cross_entropies = np.log(np.exp(scale * scores).sum(axis=1)) - scale * true_scores
        losses.append(cross_entropies.clip(max=MAX_LOSS).sum())
    penalties = PRIOR_STRENGTH * np.log(INVERSE_TEMPERATURES / PRIOR_INVERSE_TEMPERATURE) ** 2
    return float(INVERSE_TEMPERATURES[np.argmin(losses + penalties)])


def _make_suggestions(
    state: Round, inverse_temperature: float, unlabelled: np.ndarray, names: list[str]
) -> list[Suggestion]:
    # Each document's best candidate has odds of 1, so its softmax is 1 over the sum of the odds.
    odds = np.exp(inverse_temperature * _standardised_scores(state)[unlabelled])
    stranger = state.stranger[unlabelled]
    confidence = (1 - stranger) / odds.sum(axis=1)
    best_columns = np.argsort(-odds, axis=1, kind="stable")[:, : 1 + RUNNERS_UP]
    ranked_writers = np.take_along_axis(state.candidates[unlabelled], best_columns, axis=1)

    # Documents with the same two likeliest writers are in doubt for one reason.
    doubt = 1 - np.maximum(confidence, stranger)
    _, writer_pair = np.unique(np.sort(ranked_writers[:, :2]), axis=0, return_inverse=True)
    shared_doubt = np.bincount(writer_pair, doubt)[writer_pair]
    informative = (1 - confidence + doubt) * np.sqrt(1 + shared_doubt)

    return [
        Suggestion(
            row=int(row),
            writer=names[ranked_writers[index, 0]],
            confidence=round(min(float(confidence[index]), MAX_CONFIDENCE), 4),
            stranger=round(float(stranger[index]), 4),
            runners_up=[names[writer] for writer in ranked_writers[index, 1:]],
            informative=float(informative[index]),
        )
        for index, row in enumerate(np.flatnonzero(unlabelled))
    ]
