"""Known writing, and the finding on any number of questioned samples."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from rex.errors import InputError
from rex.evidence.scale import in_words
from rex.ink.find import Ink
from rex.writers.comparison import shapes
from rex.writers.comparison.reference import (
    AMOUNTS,
    MIN_WORDS,
    Reference,
    amount_index,
    built_in,
    trial_features,
)
from rex.writers.comparison.writing import Writing, pool_samples, stack_vectors
from rex.writers.retrieval.explanation import Explanation, explain
from rex.writers.vectors import l2_normalize

MAX_KNOWN = 200  # samples
DECISIVE_LOG10_LR = 1  # A decision is given from this ratio on, either way.
OUTLIER_SCORE = -1.5  # A known sample that scores less against the others does not fit them.
MIN_KNOWN_FOR_OUTLIERS = 3  # Of two samples that differ, neither is the odd one.
PROPOSITIONS = (
    "the writer of the known writing wrote it",
    "another writer of the population wrote it",
)


@dataclass(frozen=True)
class Finding:
    """The result of comparing one questioned sample with the known writing.

    Attributes
    ----------
    score : float
        The log10 ratio before it is bounded. Higher is more similar.
    log10_lr : float or None
        The log10 likelihood ratio of the first of PROPOSITIONS to the second. It is None where
        Rex abstains, and then the reason is the first of the `warnings`.
    decision : {"same", "different", "inconclusive"}
    method : str
    amount : float
        The number of words on the shorter side.
    warnings : list of str
    """

    score: float
    log10_lr: float | None
    decision: str
    method: str
    amount: float
    warnings: list[str] = field(default_factory=list)

    @property
    def words(self) -> str:
        """The ratio on the verbal scale."""
        return in_words(self.log10_lr, *PROPOSITIONS)


class Comparer:
    """Writer verification against one person's known writing.

    A finding depends only on the known writing, its own questioned sample and the reference.

    Parameters
    ----------
    known : sequence of Writing
        From 1 to MAX_KNOWN samples, from `rex.read_writing`.
    reference : Reference, optional
        From `rex.calibrate`. By default, it is the built-in calibration.

    Attributes
    ----------
    known : list of Writing
        The samples that are used. Blank and repeated ones are left out.
    warnings : list of str
        About the known writing. Every finding repeats them.
    """

    def __init__(self, known: Sequence[Writing], reference: Reference | None = None) -> None:
        if not 1 <= len(known) <= MAX_KNOWN:
            raise InputError(f"Give from 1 to {MAX_KNOWN} samples of known writing.")
        self.reference = reference or built_in(known[0].method)
        self.known: list[Writing] = []
        self.warnings: list[str] = []
        for sample in known:
            self._check_method(sample)
            if not sample.words:
                self.warnings.append(f"{sample.name} has too little writing, and was left out.")
            elif original := self._known_holding(all, sample):
                self.warnings.append(f"{sample.name} repeats {original.name}, and was left out.")
            else:
                self.known.append(sample)
        if self.known:
            self.pooled = pool_samples(self.known)
            self._known_is_unfamiliar = bool(self.reference.is_unfamiliar([self.pooled])[0])
            self.warnings += self._outlier_warnings()

    def compare(self, questioned: Writing) -> Finding:
        """Weigh the evidence that the writer of the known writing wrote the questioned sample."""
        self._check_method(questioned)
        amount = min(sum(sample.words for sample in self.known), questioned.words)
        score = round(self._score(self.pooled, questioned), 4) if amount else 0.0
        warnings = list(self.warnings)
        log10_lr = None
        decision = "inconclusive"
        if reason := self._reason_to_abstain(questioned, amount):
            warnings.insert(0, reason)
        else:
            log10_lr = round(float(self.reference.ratios(score, amount)), 3)
            if abs(log10_lr) >= DECISIVE_LOG10_LR:
                decision = "same" if log10_lr > 0 else "different"
            elif self._population_prevents_decision(score):
                warnings.append(
                    f"{self.reference.population.name} has too few writers to support a decision "
                    "this way, however clear the writing. Use a larger population."
                )
        return Finding(score, log10_lr, decision, self.reference.method, round(amount, 1), warnings)

    def error_rates(self, finding: Finding) -> tuple[str, dict[str, float]]:
        """Return an amount of writing, and the population's held-out metrics for that amount.

        It is the finding's amount, or the nearest below it that the population could test. Both
        are empty if it could test none.
        """
        rates = self.reference.population.rates
        amounts_reached = list(AMOUNTS)[: amount_index(finding.amount) + 1]
        for amount in reversed(amounts_reached):
            if amount in rates:
                return amount, rates[amount]
        return "", {}

    def likeness(self, questioned: Writing) -> tuple[float, float]:
        """Return the cosine similarity to the known writing, and that expected of one writer.

        The second comes from how alike each side's halves are. This is for the default method.
        """
        features = trial_features(self.reference.space, [self.pooled], [questioned])[0, 0]
        similarity, negated_expected = features[:2]
        return float(similarity), float(-negated_expected)

    def nearest(self, questioned: Writing) -> Writing:
        """Return the known sample that scores highest against the questioned one."""
        return max(self.known, key=lambda sample: self._score(sample, questioned))

    def explain(self, questioned: Writing, inks: list[Ink]) -> Explanation:
        """Split the default method's cosine similarity into one term for each shape.

        Parameters
        ----------
        questioned : Writing
        inks : list of Ink
            The ink to show the shapes on: the questioned sample's, and then a known sample's.
        """
        wholes = stack_vectors([questioned, self.pooled])[:, 0]
        embeddings = l2_normalize(shapes.damp_common(self.reference.space, wholes))
        # In a dot product, each vector holds the weights of the other.
        return explain(embeddings, embeddings[::-1], inks, shared=6, differing=3)

    def _reason_to_abstain(self, questioned: Writing, amount: float) -> str:
        """Say why no ratio can be given, or return an empty string if one can."""
        population = self.reference.population
        if amount < MIN_WORDS:
            side = "questioned" if questioned.words < MIN_WORDS else "known"
            return f"There is too little {side} writing: a ratio needs about two words."
        if original := self._known_holding(any, questioned):
            return f"It holds a copy or another scan of {original.name}, and is no second sample."
        if self._known_is_unfamiliar or self.reference.is_unfamiliar([questioned])[0]:
            side = "known" if self._known_is_unfamiliar else "questioned"
            return f"The {side} writing is unlike {population.name}. Use a population like it."
        if not any(population.bounds):
            return f"{population.name} has too few writers with two pages to support a ratio."
        return ""

    def _population_prevents_decision(self, score: float) -> bool:
        """Tell whether a score is decisive, while the population's bound on its side is not."""
        lower, upper = self.reference.population.bounds
        bound = upper if score > 0 else lower
        return abs(bound) < DECISIVE_LOG10_LR <= abs(score)

    def _outlier_warnings(self) -> list[str]:
        """Score each known sample against all the others, and warn of those that do not fit."""
        if len(self.known) < MIN_KNOWN_FOR_OUTLIERS:
            return []
        warnings = []
        for sample in self.known:
            others = pool_samples([other for other in self.known if other is not sample])
            if self._score(others, sample) < OUTLIER_SCORE:
                warnings.append(f"{sample.name} does not fit the other known writing.")
        return warnings

    def _score(self, known: Writing, questioned: Writing) -> float:
        features = trial_features(self.reference.space, [known], [questioned])[0]
        return float(self.reference.scores(features)[0])

    def _known_holding(
        self, all_or_any: Callable[[list[bool]], bool], sample: Writing
    ) -> Writing | None:
        """Return the first known sample that holds `all`, or `any`, of a sample's pages."""
        return next((known for known in self.known if all_or_any(sample.pages_in(known))), None)

    def _check_method(self, sample: Writing) -> None:
        if sample.method != self.reference.method:
            raise InputError(f"{sample.name} was not read for the method {self.reference.method}.")
