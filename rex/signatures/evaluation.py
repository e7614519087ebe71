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
from rex.evidence.validation import det_curve, trial_table, with_intervals
from rex.parallel import in_parallel
from rex.signatures.layouts import Origin
from rex.signatures.signature import Signature
from rex.signatures.verifier import Verifier

KNOWN = 5
STRANGERS = 5
STUDIED_COUNTS = (1, 2, 3)  # beside KNOWN
CHOICES = 3  # other draws of the known signatures
# What must be accepted, and what must be rejected. A disguised signature is still its writer's.
CONTRASTS = {
    "skilled": (("genuine",), ("forged",)),
    "random": (("genuine",), ("random",)),
    "disguised": (("disguised",), ("forged",)),
}
OUTCOME = np.dtype(
    [
        ("writer", int),
        ("kind", "U9"),
        ("later", bool),
        ("score", float),
        ("ratio", float),
        ("decision", "U12"),
    ]
)


@dataclass(frozen=True)
class Sample:
    origin: Origin
    read: Callable[[], Signature]  # A set does not fit in memory, so each is read when needed.


@dataclass(frozen=True)
class Trial:
    writer: int
    known: list[Sample]
    questioned: list[tuple[str, Sample]]  # each with its kind


def trials(samples: Sequence[Sample], count: int = KNOWN, draw: int = 0) -> list[Trial]:
    """Writers with too few genuine signatures are left out. A `draw` picks the known at random."""
    by_writer: dict[str, list[Sample]] = {}
    for sample in samples:
        by_writer.setdefault(sample.origin.writer, []).append(sample)
    genuine = [own for own in samples if own.origin.kind == "genuine"]
    random, found = np.random.default_rng(draw), []
    for number, (writer, own) in enumerate(by_writer.items()):
        true = [sample for sample in own if sample.origin.kind == "genuine"]
        if len(true) > KNOWN:
            held = [true[at] for at in (random.permutation(len(true)) if draw else range(KNOWN))][
                :KNOWN
            ]
            others = [sample for sample in genuine if sample.origin.writer != writer]
            strangers = [
                ("random", others[at]) for at in random.permutation(len(others))[:STRANGERS]
            ]
            asked = [
                (sample.origin.kind, sample)
                for sample in own
                if all(sample is not one for one in held)
            ]
            found.append(Trial(number, held[:count], asked + strangers))
    if not found:
        raise InputError(f"No writer has more than {KNOWN} genuine signatures.")
    return found


def outcomes(chosen: list[Trial], method: str) -> Iterator[np.ndarray]:
    """For each trial in turn."""

    def run(trial: Trial) -> np.ndarray:
        verifier, rows = Verifier([own.read() for own in trial.known], method), []
        sessions = {own.origin.session for own in trial.known}
        for kind, sample in trial.questioned:
            own = verifier.verify(sample.read())
            later = sample.origin.session not in sessions
            rows.append((trial.writer, kind, later, own.score, own.log10_lr or 0, own.decision))
        return np.array(rows, OUTCOME)

    return in_parallel(run, chosen)


def figures(found: np.ndarray) -> list[dict[str, Any]]:
    """A row to each contrast that the set has. Each figure is a value and its 95% interval."""
    return [
        {"against": name, "curve": det_curve(*(own["score"] for own in _sides(found, name)))} | row
        for name in CONTRASTS
        if (row := with_intervals(found, partial(_rates, contrast=name)))
    ]


def as_trials(found: np.ndarray) -> np.ndarray:
    """For validation: against skilled forgeries, or random ones in a set that has no others."""
    false = "forged" if "forged" in found["kind"] else "random"
    own = found[np.isin(found["kind"], ("genuine", false))]
    return trial_table(own["writer"], own["kind"] == "genuine", own["score"], own["ratio"])


def skilled_eer(found: np.ndarray) -> float | None:
    """Or against random forgeries, in a set that has no skilled ones."""
    own = _rates(found, "skilled") or _rates(found, "random")
    return round(own["eer"], 1) if own else None


def over_time(found: np.ndarray) -> dict[str, float | None]:
    """For genuine signatures of the known ones' own day and of another, if the set says."""
    genuine = found["kind"] == "genuine"
    if not (found["later"] & genuine).any():
        return {}
    days = {"the same day": False, "another day": True}
    return {
        name: skilled_eer(found[~genuine | (found["later"] == own)]) for name, own in days.items()
    }


def _sides(found: np.ndarray, contrast: str) -> list[np.ndarray]:
    return [found[np.isin(found["kind"], kinds)] for kinds in CONTRASTS[contrast]]


def _rates(found: np.ndarray, contrast: str) -> dict[str, float]:
    true, false = _sides(found, contrast)
    if not len(true) or not len(false):
        return {}
    return {
        "eer": rates.equal_error_rate(true["score"], false["score"]),
        "far": 100 * np.mean(false["decision"] == "genuine"),
        "frr": 100 * np.mean(true["decision"] == "simulated"),
        "inconclusive": 100 * np.mean(np.r_[true["decision"], false["decision"]] == "inconclusive"),
        "cllr": rates.cllr(true["ratio"], false["ratio"]),
    }
