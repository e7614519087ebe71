"""Known signatures, and the verdict on any number of questioned ones."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from rex.errors import InputError
from rex.evidence.scale import in_words
from rex.evidence.validation import RATES
from rex.signatures.disguise import undone
from rex.signatures.fusion import COUNTS, Comparison, Known, count_class
from rex.signatures.methods import DEFAULT, PUBLISHED, Model, check_method, shipped
from rex.signatures.pen import acceleration_dtw
from rex.signatures.pen.matching import is_upside_down
from rex.signatures.signature import Signature

MOST_KNOWN = 40  # Every pair of them is matched.
GENUINE, SIMULATED = 0.7, -0.6  # log10 of the ratios beyond which a decision is given
UNDISGUISED = 0.3  # the same, once a disguise is undone, which blurs a scan a little
MISFIT = -1.5  # log10 of the ratio for a known signature against the rest, below which it is odd
PROPOSITIONS = (
    "the writer of the known signatures wrote it",
    "someone else imitated the signature",
)


@dataclass(frozen=True)
class Verdict:
    score: float  # higher is more alike
    log10_lr: float | None  # of PROPOSITIONS; None where it would mislead
    decision: str  # genuine, simulated, disguised or inconclusive
    method: str  # that was used
    kind: str  # what was compared: scan, pen or acceleration
    known: int  # signatures that it rests on, without repeats
    warnings: list[str] = field(default_factory=list)

    @property
    def words(self) -> str:
        return in_words(self.log10_lr, *PROPOSITIONS)


class Verifier:
    """A verdict depends on the known signatures and its own questioned one, and on nothing else."""

    def __init__(self, known: Sequence[Signature], method: str = DEFAULT) -> None:
        check_method(method)
        if not 1 <= len(known) <= MOST_KNOWN:
            raise InputError(f"Give from 1 to {MOST_KNOWN} known signatures.")
        self.known, self.method, self.model = list(known), method, shipped()
        self._enrolled: dict[tuple[str, bool], Enrolment] = {}
        self._published: dict[tuple[str, int], Callable[[Signature], float]] = {}

    def enrolment(self, questioned: Signature) -> Enrolment:
        """In the richest form that all of the signatures share."""
        every = [*self.known, questioned]
        kinds = {own.kind for own in every}
        if {"acceleration", "scan"} <= kinds:
            raise InputError(f"{questioned.name}: acceleration cannot be compared with a scan")
        pen = kinds == {"pen"} and (self.method == DEFAULT or PUBLISHED[self.method].kind == "pen")
        form = (
            "pen" if pen else "scan",
            pen and all(own.recording.pressure is not None for own in every),
        )
        if form not in self._enrolled:
            self._enrolled[form] = Enrolment(self.known, *form, self.model)
        return self._enrolled[form]

    def verify(self, questioned: Signature) -> Verdict:
        kinds = {own.kind for own in (*self.known, questioned)}
        if "acceleration" in kinds and "scan" not in kinds:
            return self._by_acceleration(questioned)
        enrolled = self.enrolment(questioned)
        comparison, warnings = enrolled.compare(questioned), list(enrolled.warnings)
        if enrolled.kind == "scan" and "pen" in kinds:
            warnings.append("Pen data was drawn and compared as an image, without its timing.")
        if self.method == DEFAULT:
            score, ratio = enrolled.scored(enrolled.known, comparison)
        elif PUBLISHED[self.method].kind != enrolled.kind:
            raise InputError(f"{questioned.name}: {self.method} needs pen data, and not scans")
        else:
            score, ratio = self._as_published(self.method, enrolled.signatures, questioned)
        decision, basis = _decision(ratio), (self.method, enrolled.kind, len(enrolled.signatures))
        if comparison.too_close:
            twin = enrolled.signatures[comparison.nearest].name
            warnings.append(
                f"It is too like {twin} to be natural: the same file, traced or pasted."
            )
            return Verdict(score, None, "inconclusive", *basis, warnings)
        if decision == "simulated" and any(own.two_inks for own in (questioned, *self.known)):
            warnings.append(
                "There is ink of two colours, as under a stamp, which may be the cause."
            )
            return Verdict(score, None, "inconclusive", *basis, warnings)
        if decision != "genuine" and self.method == DEFAULT and enrolled.fits_undone(questioned):
            warnings.append("It fits once its slant and width are changed back, as in a disguise.")
            return Verdict(score, None, "disguised", *basis, warnings)
        return Verdict(score, ratio, decision, *basis, warnings)

    def tested_count(self, verdict: Verdict) -> int:
        """The number of known signatures that `error_rates` were measured with."""
        return count_class(verdict.known) if verdict.method == DEFAULT else COUNTS[-1]

    def error_rates(self, verdict: Verdict) -> dict[str, float]:
        """Against skilled forgeries, on sets that were left out of the fitting."""
        fused = f"{verdict.kind}_{self.tested_count(verdict)}"
        stored = self.model[f"{fused if verdict.method == DEFAULT else verdict.method}_rates"]
        return dict(zip(RATES, stored.round(3).tolist(), strict=True))

    def _by_acceleration(self, questioned: Signature) -> Verdict:
        method = "acceleration-dtw"
        if self.method not in (DEFAULT, method):
            raise InputError(f"{questioned.name}: {self.method} needs more than acceleration")
        known, remarks = self._sound_accelerations
        score, ratio = self._as_published(method, known, questioned)
        warnings = [f"Only acceleration was compared, by {method}.", *remarks]
        if acceleration_dtw.is_replayed(self.known, questioned):
            warnings.append("It is too like a known signature to be natural: it may be a copy.")
            return Verdict(
                score, None, "inconclusive", method, "acceleration", len(known), warnings
            )
        return Verdict(score, ratio, _decision(ratio), method, "acceleration", len(known), warnings)

    @cached_property
    def _sound_accelerations(self) -> tuple[list[Signature], list[str]]:
        """The threshold is the known ones' own distance, which one odd file would widen."""
        known: list[Signature] = []
        for own in self.known:
            known += [] if acceleration_dtw.is_replayed(known, own) else [own]
        odd = acceleration_dtw.misfits(known)
        return [own for own in known if own not in odd], [
            f"{own.name} {'does not fit' if own in odd else 'repeats'} the rest: left out."
            for own in self.known
            if own in odd or own not in known
        ]

    def _as_published(
        self, method: str, known: list[Signature], questioned: Signature
    ) -> tuple[float, float]:
        own = PUBLISHED[method]
        if len(known) < own.fewest:
            raise InputError(f"{method} needs at least {own.fewest} different known signatures.")
        if (key := (method, id(known))) not in self._published:
            self._published[key] = own.enrol(known, self.model)
        score = float(self._published[key](questioned))
        # These are calibrated on five known signatures, and say less from fewer.
        ratio = _ratio(self.model, f"{method}_calibration", own.kind, score)
        return round(score, 5), round(ratio * min(len(known) / COUNTS[-1], 1), 3)


class Enrolment:
    """The known signatures in one form, without repeats, and checked against each other."""

    def __init__(
        self, signatures: list[Signature], kind: str, pressure: bool, model: Model
    ) -> None:
        self.kind, self._pressure, self.model = kind, pressure, model
        self._first = signatures[0]
        self.warnings: list[str] = []
        pairs: dict[Any, Any] = {}
        self.signatures: list[Signature] = []
        samples: list[Any] = []
        for own in signatures:
            sample, earlier = self.prepared(own), zip(self.signatures, samples, strict=True)
            twins = (one for one, other in earlier if self._repeats(sample, other, pairs))
            if twin := next(twins, None):
                self.warnings.append(f"{own.name} repeats {twin.name}, and was left out.")
            else:
                self.signatures.append(own)
                samples.append(sample)
        self.known = Known(kind, samples, model, pairs)
        self.own_scores: list[float] = []  # of each, as if it were questioned
        if len(self.signatures) == 1:
            return
        for own, sample in zip(self.signatures, self.known.samples, strict=True):
            rest = self.known.without(sample)
            score, ratio = self.scored(rest, rest.compare(sample))
            self.own_scores.append(score)
            if ratio < MISFIT:
                self.warnings.append(f"{own.name} does not fit the other known signatures.")

    def prepared(self, signature: Signature) -> Any:
        if self.kind == "scan":
            return signature.scan
        motion = signature.motion(self._pressure)
        if is_upside_down(motion, self._first.motion(self._pressure)):
            return signature.turned_over.motion(self._pressure)
        return motion

    def compare(self, questioned: Signature) -> Comparison:
        return self.known.compare(self.prepared(questioned))

    def fits_undone(self, questioned: Signature) -> bool:
        if not (changed := undone(questioned, self.signatures, self.kind)):
            return False
        comparison = self.compare(changed)
        return not comparison.too_close and self.scored(self.known, comparison)[1] >= UNDISGUISED

    def scored(self, known: Known, comparison: Comparison) -> tuple[float, float]:
        score = float(known.terms(comparison).sum())
        name = f"{self.kind}_{count_class(len(known.samples))}_calibration"
        return round(score, 5), round(_ratio(self.model, name, self.kind, score), 3)

    def _repeats(self, sample: Any, other: Any, pairs: dict[Any, Any]) -> bool:
        """Enrolling both first puts their match among `pairs`, where it is needed again."""
        if other is sample:
            return True
        both = Known(self.kind, [other, sample], self.model, pairs)
        return both.without(sample).compare(sample).too_close


def _ratio(model: Model, calibration: str, kind: str, score: float) -> float:
    """Bounded by the number of writers that it was fitted on: they can support no more."""
    bound = np.log10(model[f"{kind}_writers"])
    return float(np.clip(model[calibration] @ [score, 1], -bound, bound))


def _decision(log10_lr: float) -> str:
    if log10_lr >= GENUINE:
        return "genuine"
    return "simulated" if log10_lr <= SIMULATED else "inconclusive"
