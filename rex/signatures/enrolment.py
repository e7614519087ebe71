"""Bring known signatures to one form, drop repeats, and check them against each other."""

from rex.signatures.calibration import calibrated
from rex.signatures.disguise import undo_disguise
from rex.signatures.fusion import Comparison, MatchCache, Prepared, WriterModel, fitted_count
from rex.signatures.methods import Model
from rex.signatures.pen.matching import is_upside_down
from rex.signatures.signature import Signature

# These two are in log10 of the likelihood ratio.
MIN_FITTING_RATIO = -1.5  # A known signature that gets less against the rest is odd.
MIN_UNDISGUISED_RATIO = 0.3  # A decision needs more, but undoing a disguise blurs a scan.


class Enrolment:
    """The known signatures, ready for the default method.

    Parameters
    ----------
    signatures : list of Signature
    kind : {"scan", "pen"}
        The form in which to compare.
    with_pressure : bool
        Whether to use the pressure of recordings.
    model : mapping
        The fitted numbers.

    Attributes
    ----------
    signatures : list of Signature
        Without those that repeat an earlier one.
    known : WriterModel
        Of those signatures.
    leave_one_out_scores : list of float
        The score of each, as if it were questioned. The list is empty if there is only one.
    warnings : list of str
        They name the signatures that repeat another, or do not fit the rest.
    """

    def __init__(
        self, signatures: list[Signature], kind: str, with_pressure: bool, model: Model
    ) -> None:
        self.kind = kind
        self.model = model
        self.warnings: list[str] = []
        self.signatures: list[Signature] = []
        self.leave_one_out_scores: list[float] = []
        self._with_pressure = with_pressure
        self._upright = signatures[0]  # Other recordings are turned over to agree with this one.
        self._match_cache: MatchCache = {}

        samples: list[Prepared] = []
        for signature in signatures:
            sample = self.prepared(signature)
            original = self._original_of(sample, samples)
            if original is None:
                self.signatures.append(signature)
                samples.append(sample)
            else:
                self.warnings.append(f"{signature.name} repeats {original.name}, and was left out.")
        self.known = WriterModel(kind, samples, model, self._match_cache)
        if len(self.signatures) > 1:
            self._check_each_against_the_rest()

    def prepared(self, signature: Signature) -> Prepared:
        """Return the features of a signature in this enrolment's form, and the right way up."""
        if self.kind == "scan":
            return signature.scan
        motion = signature.motion(self._with_pressure)
        if is_upside_down(motion, self._upright.motion(self._with_pressure)):
            return signature.turned_over.motion(self._with_pressure)
        return motion

    def compare(self, questioned: Signature) -> Comparison:
        """Compare a signature with the known ones."""
        return self.known.compare(self.prepared(questioned))

    def score_and_ratio(self, known: WriterModel, comparison: Comparison) -> tuple[float, float]:
        """Return the score of a comparison with `known`, and its log10 likelihood ratio."""
        score = known.score(comparison)
        name = f"{self.kind}_{fitted_count(len(known.samples))}"
        return round(score, 5), round(calibrated(score, self.model, name, self.kind), 3)

    def fits_without_disguise(self, questioned: Signature) -> bool:
        """Return whether a signature fits once its slant and width are changed back."""
        corrected = undo_disguise(questioned, self.signatures, self.kind)
        if corrected is None:
            return False
        comparison = self.compare(corrected)
        _, ratio = self.score_and_ratio(self.known, comparison)
        return not comparison.too_close and ratio >= MIN_UNDISGUISED_RATIO

    def _original_of(self, sample: Prepared, samples: list[Prepared]) -> Signature | None:
        """Return the first signature so far that `sample` repeats. `samples` are their features."""
        for signature, earlier in zip(self.signatures, samples, strict=True):
            if earlier is sample:
                return signature
            # Modelling both first puts their match in the cache, where it is needed again.
            both = WriterModel(self.kind, [earlier, sample], self.model, self._match_cache)
            if both.without(sample).compare(sample).too_close:
                return signature
        return None

    def _check_each_against_the_rest(self) -> None:
        for signature, sample in zip(self.signatures, self.known.samples, strict=True):
            rest = self.known.without(sample)
            score, ratio = self.score_and_ratio(rest, rest.compare(sample))
            self.leave_one_out_scores.append(score)
            if ratio < MIN_FITTING_RATIO:
                self.warnings.append(f"{signature.name} does not fit the other known signatures.")
