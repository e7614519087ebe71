"""Known signatures, and the verdict on any number of questioned ones."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from rex.errors import InputError
from rex.evidence.scale import in_words
from rex.evidence.validation import METRIC_LABELS
from rex.signatures.calibration import calibrated
from rex.signatures.enrolment import Enrolment
from rex.signatures.fusion import FITTED_COUNTS, fitted_count
from rex.signatures.methods import DEFAULT, PUBLISHED, check_method, shipped
from rex.signatures.pen import acceleration_dtw
from rex.signatures.signature import Signature

MAX_KNOWN = 40  # Every pair of them is matched.
PUBLISHED_KNOWN = FITTED_COUNTS[-1]  # The published methods are calibrated on this many.
# A decision is given beyond these, in log10 of the likelihood ratio.
MIN_GENUINE_RATIO = 0.7
MAX_SIMULATED_RATIO = -0.6
ACCELERATION_METHOD = "acceleration-dtw"  # It is the only one that needs no positions.
PROPOSITIONS = (
    "the writer of the known signatures wrote it",
    "someone else imitated the signature",
)


@dataclass(frozen=True)
class Verdict:
    """The finding on one questioned signature.

    Attributes
    ----------
    score : float
        Higher is more alike.
    log10_lr : float or None
        The log10 likelihood ratio of the two `PROPOSITIONS`. It is None where it would mislead.
    decision : {"genuine", "simulated", "disguised", "inconclusive"}
    method : str
        The one that was used.
    kind : {"scan", "pen", "acceleration"}
        The form in which the signatures were compared.
    known : int
        The number of known signatures that it rests on, without repeats.
    warnings : list of str
    """

    score: float
    log10_lr: float | None
    decision: str
    method: str
    kind: str
    known: int
    warnings: list[str] = field(default_factory=list)

    @property
    def words(self) -> str:
        """The likelihood ratio on the verbal scale."""
        return in_words(self.log10_lr, *PROPOSITIONS)


class Verifier:
    """Verify questioned signatures against the known ones of one writer.

    A verdict depends on the known signatures and its own questioned one, and on nothing else.

    Parameters
    ----------
    known : sequence of Signature
        From 1 to 40 genuine signatures. Scans and recordings may be mixed.
    method : str
        "fusion", or one of `rex.signatures.methods.PUBLISHED`.
    """

    def __init__(self, known: Sequence[Signature], method: str = DEFAULT) -> None:
        check_method(method)
        if not 1 <= len(known) <= MAX_KNOWN:
            raise InputError(f"Give from 1 to {MAX_KNOWN} known signatures.")
        self.known = list(known)
        self.method = method
        self.model = shipped()
        self._enrolments: dict[tuple[str, bool], Enrolment] = {}
        self._scorers: dict[tuple[str, int], Callable[[Signature], float]] = {}

    def enrolment(self, questioned: Signature) -> Enrolment:
        """Return the known signatures in the richest form that they and `questioned` all have."""
        signatures = [*self.known, questioned]
        kinds = {signature.kind for signature in signatures}
        if {"acceleration", "scan"} <= kinds:
            raise InputError(f"{questioned.name}: acceleration cannot be compared with a scan")
        method_takes_pen = self.method == DEFAULT or PUBLISHED[self.method].kind == "pen"
        if kinds == {"pen"} and method_takes_pen:
            kind = "pen"
            pressures = [signature.recording.pressure for signature in signatures]
            with_pressure = all(pressure is not None for pressure in pressures)
        else:
            kind = "scan"
            with_pressure = False
        form = (kind, with_pressure)
        if form not in self._enrolments:
            self._enrolments[form] = Enrolment(self.known, kind, with_pressure, self.model)
        return self._enrolments[form]

    def verify(self, questioned: Signature) -> Verdict:
        """Score a signature, calibrate the score, and decide.

        Parameters
        ----------
        questioned : Signature

        Returns
        -------
        Verdict
            It has no ratio if the signature looks copied or disguised, or if a second ink may be
            why it does not fit.

        Raises
        ------
        InputError
            If the method cannot compare signatures of these kinds, or needs more known ones.
        """
        signatures = [*self.known, questioned]
        kinds = {signature.kind for signature in signatures}
        if "acceleration" in kinds and "scan" not in kinds:
            return self._verify_by_acceleration(questioned)
        enrolment = self.enrolment(questioned)
        comparison = enrolment.compare(questioned)
        warnings = list(enrolment.warnings)
        if enrolment.kind == "scan" and "pen" in kinds:
            warnings.append("Pen data was drawn and compared as an image, without its timing.")
        if self.method == DEFAULT:
            score, ratio = enrolment.score_and_ratio(enrolment.known, comparison)
        elif PUBLISHED[self.method].kind != enrolment.kind:
            raise InputError(f"{questioned.name}: {self.method} needs pen data, and not scans")
        else:
            score, ratio = self._published_score(self.method, enrolment.signatures, questioned)
        decision = _decide(ratio)
        count = len(enrolment.signatures)
        verdict = Verdict(score, ratio, decision, self.method, enrolment.kind, count, warnings)

        if comparison.too_close:
            original = enrolment.signatures[comparison.nearest].name
            warning = f"It is too like {original} to be natural: the same file, traced or pasted."
            return _without_ratio(verdict, "inconclusive", warning)
        if decision == "simulated" and any(signature.two_inks for signature in signatures):
            warning = "There is ink of two colours, as under a stamp, which may be the cause."
            return _without_ratio(verdict, "inconclusive", warning)
        may_be_disguised = decision != "genuine" and self.method == DEFAULT
        if may_be_disguised and enrolment.fits_without_disguise(questioned):
            warning = "It fits once its slant and width are changed back, as in a disguise."
            return _without_ratio(verdict, "disguised", warning)
        return verdict

    def tested_count(self, verdict: Verdict) -> int:
        """Return the number of known signatures that `error_rates` were measured with."""
        return fitted_count(verdict.known) if verdict.method == DEFAULT else PUBLISHED_KNOWN

    def error_rates(self, verdict: Verdict) -> dict[str, float]:
        """Return the method's rates against skilled forgeries, on sets held out of the fitting."""
        if verdict.method == DEFAULT:
            rates = self.model[f"{verdict.kind}_{self.tested_count(verdict)}_rates"]
        else:
            rates = self.model[f"{verdict.method}_rates"]
        return dict(zip(METRIC_LABELS, rates.round(3).tolist(), strict=True))

    def _verify_by_acceleration(self, questioned: Signature) -> Verdict:
        method = ACCELERATION_METHOD
        if self.method not in (DEFAULT, method):
            raise InputError(f"{questioned.name}: {self.method} needs more than acceleration")
        known, left_out = self._usable_accelerations
        score, ratio = self._published_score(method, known, questioned)
        warnings = [f"Only acceleration was compared, by {method}.", *left_out]
        verdict = Verdict(
            score, ratio, _decide(ratio), method, "acceleration", len(known), warnings
        )
        if acceleration_dtw.is_replayed(self.known, questioned):
            warning = "It is too like a known signature to be natural: it may be a copy."
            return _without_ratio(verdict, "inconclusive", warning)
        return verdict

    @cached_property
    def _usable_accelerations(self) -> tuple[list[Signature], list[str]]:
        """The known signatures without repeats and outliers, and a warning for each of those.

        The threshold is the distance among the known signatures, which one odd file would widen.
        """
        distinct: list[Signature] = []
        for signature in self.known:
            if not acceleration_dtw.is_replayed(distinct, signature):
                distinct.append(signature)
        outliers = acceleration_dtw.outliers(distinct)
        warnings = []
        for signature in self.known:
            if signature in outliers:
                warnings.append(f"{signature.name} does not fit the rest: left out.")
            elif signature not in distinct:
                warnings.append(f"{signature.name} repeats the rest: left out.")
        return [signature for signature in distinct if signature not in outliers], warnings

    def _published_score(
        self, name: str, known: list[Signature], questioned: Signature
    ) -> tuple[float, float]:
        """Return the score by a published method, and its log10 likelihood ratio."""
        method = PUBLISHED[name]
        if len(known) < method.min_known:
            raise InputError(
                f"{name} needs at least {method.min_known} different known signatures."
            )
        key = (name, id(known))
        if key not in self._scorers:
            self._scorers[key] = method.enrol(known, self.model)
        score = float(self._scorers[key](questioned))
        ratio = calibrated(score, self.model, name, method.kind)
        # Fewer known signatures than the calibration had say less.
        discount = min(len(known) / PUBLISHED_KNOWN, 1)
        return round(score, 5), round(ratio * discount, 3)


def _decide(log10_lr: float) -> str:
    if log10_lr >= MIN_GENUINE_RATIO:
        return "genuine"
    return "simulated" if log10_lr <= MAX_SIMULATED_RATIO else "inconclusive"


def _without_ratio(verdict: Verdict, decision: str, warning: str) -> Verdict:
    return replace(verdict, log10_lr=None, decision=decision, warnings=[*verdict.warnings, warning])
