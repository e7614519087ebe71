"""Error rates of a method on labelled signatures, and the papers' own studies.

A writer's first genuine signatures are known, and all their others are questioned. Five genuine
signatures of other writers stand in for random forgeries. One threshold serves all writers.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from rex.errors import InputError
from rex.evidence import rates
from rex.evidence.validation import bootstrap_metrics, det_curve, trial_table
from rex.parallel import in_parallel
from rex.signatures.file_labels import Origin
from rex.signatures.signature import Signature
from rex.signatures.verifier import Verifier

KNOWN = 5  # signatures to a writer
RANDOM_FORGERIES = 5  # to a writer
STUDIED_COUNTS = (1, 2, 3)  # of known signatures that the studies try, beside KNOWN
CHOICES = 3  # other draws of the known signatures that the studies try
# Each contrast has the kind that must be accepted, and the kind that must be rejected.
# A disguised signature is still its writer's.
CONTRASTS = {
    "skilled": ("genuine", "forged"),
    "random": ("genuine", "random"),
    "disguised": ("disguised", "forged"),
}
OUTCOME = np.dtype(  # of one questioned signature
    [
        ("writer", int),
        ("kind", "U9"),
        ("later", bool),  # whether it is from another session than all the known ones
        ("score", float),
        ("ratio", float),  # in log10, and 0 where the verdict has none
        ("decision", "U12"),
    ]
)


@dataclass(frozen=True)
class Sample:
    """A labelled signature."""

    origin: Origin
    read: Callable[[], Signature]  # A set does not fit in memory, so each is read when needed.


@dataclass(frozen=True)
class Trial:
    """The known signatures of one writer, and those that are questioned against them."""

    writer: int
    known: list[Sample]
    questioned: list[tuple[str, Sample]]  # Each has its kind, which may also be "random".


def trials(samples: Sequence[Sample], count: int = KNOWN, draw: int = 0) -> list[Trial]:
    """Make a trial for each writer who has more than `KNOWN` genuine signatures.

    Parameters
    ----------
    samples : sequence of Sample
    count : int
        The number of known signatures. `KNOWN` are set aside whatever it is, so that every count
        is tested on the same questioned signatures.
    draw : int
        With 0 the first signatures are known. Any other number seeds a random choice.

    Returns
    -------
    list of Trial
    """
    by_writer: dict[str, list[Sample]] = {}
    for sample in samples:
        by_writer.setdefault(sample.origin.writer, []).append(sample)
    all_genuine = [sample for sample in samples if sample.origin.kind == "genuine"]
    random = np.random.default_rng(draw)

    def shuffled(items: list[Sample]) -> list[Sample]:
        return [items[index] for index in random.permutation(len(items))]

    writer_trials = []
    for number, (writer, writer_samples) in enumerate(by_writer.items()):
        genuine = [sample for sample in writer_samples if sample.origin.kind == "genuine"]
        if len(genuine) <= KNOWN:
            continue
        if draw:
            genuine = shuffled(genuine)
        set_aside = genuine[:KNOWN]
        set_aside_ids = {id(sample) for sample in set_aside}
        rest = [sample for sample in writer_samples if id(sample) not in set_aside_ids]
        strangers = shuffled([sample for sample in all_genuine if sample.origin.writer != writer])
        questioned = [(sample.origin.kind, sample) for sample in rest]
        questioned += [("random", sample) for sample in strangers[:RANDOM_FORGERIES]]
        writer_trials.append(Trial(number, set_aside[:count], questioned))
    if not writer_trials:
        raise InputError(f"No writer has more than {KNOWN} genuine signatures.")
    return writer_trials


def outcomes(writer_trials: list[Trial], method: str) -> Iterator[np.ndarray]:
    """Verify the questioned signatures, and yield an array of `OUTCOME` for each trial in turn."""

    def run(trial: Trial) -> np.ndarray:
        verifier = Verifier([sample.read() for sample in trial.known], method)
        sessions = {sample.origin.session for sample in trial.known}
        rows = []
        for kind, sample in trial.questioned:
            verdict = verifier.verify(sample.read())
            later = sample.origin.session not in sessions
            ratio = verdict.log10_lr or 0
            rows.append((trial.writer, kind, later, verdict.score, ratio, verdict.decision))
        return np.array(rows, OUTCOME)

    return in_parallel(run, writer_trials)


def figures(results: np.ndarray) -> list[dict[str, Any]]:
    """Compute the error rates, with 95% intervals from a bootstrap over writers.

    Parameters
    ----------
    results : (questioned,) ndarray of OUTCOME

    Returns
    -------
    list of dict
        One for each of `CONTRASTS` that the set has. It holds that name as "against", the DET
        "curve", the "cllr", and in per cent the "eer", "far", "frr" and "inconclusive". Each figure
        is a list of its value and the ends of its interval.
    """
    rows = []
    for contrast in CONTRASTS:
        estimates = bootstrap_metrics(results, partial(_error_rates, contrast=contrast))
        if estimates:
            positives, negatives = _split(results, contrast)
            curve = det_curve(positives["score"], negatives["score"])
            rows.append({"against": contrast, "curve": curve} | estimates)
    return rows


def as_trials(results: np.ndarray) -> np.ndarray:
    """Convert an array of `OUTCOME` to the table that validation takes.

    It keeps the genuine signatures and the skilled forgeries, or the random forgeries in a set that
    has no skilled ones.
    """
    forgery_kind = "forged" if "forged" in results["kind"] else "random"
    kept = results[np.isin(results["kind"], ("genuine", forgery_kind))]
    return trial_table(kept["writer"], kept["kind"] == "genuine", kept["score"], kept["ratio"])


def skilled_eer(results: np.ndarray) -> float | None:
    """Return the equal error rate, in per cent, of an array of `OUTCOME`.

    It is against skilled forgeries, or against random ones in a set that has no skilled ones.
    """
    error_rates = _error_rates(results, "skilled") or _error_rates(results, "random")
    return round(error_rates["eer"], 1) if error_rates else None


def over_time(results: np.ndarray) -> dict[str, float | None]:
    """Return `skilled_eer` for genuine signatures of the known ones' day, and of another day.

    The result is empty if the set does not say when its signatures were written.
    """
    genuine = results["kind"] == "genuine"
    later = results["later"]
    if not (genuine & later).any():
        return {}
    return {
        "the same day": skilled_eer(results[~genuine | ~later]),
        "another day": skilled_eer(results[~genuine | later]),
    }


def _split(results: np.ndarray, contrast: str) -> tuple[np.ndarray, np.ndarray]:
    """Return the outcomes that should be accepted, and those that should be rejected."""
    to_accept, to_reject = CONTRASTS[contrast]
    return results[results["kind"] == to_accept], results[results["kind"] == to_reject]


def _error_rates(results: np.ndarray, contrast: str) -> dict[str, float]:
    positives, negatives = _split(results, contrast)
    if not len(positives) or not len(negatives):
        return {}
    decisions = np.r_[positives["decision"], negatives["decision"]]
    return {
        "eer": rates.equal_error_rate(positives["score"], negatives["score"]),
        "far": 100 * np.mean(negatives["decision"] == "genuine"),
        "frr": 100 * np.mean(positives["decision"] == "simulated"),
        "inconclusive": 100 * np.mean(decisions == "inconclusive"),
        "cllr": rates.cllr(positives["ratio"], negatives["ratio"]),
    }
