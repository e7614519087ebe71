"""Known writing, and the finding on any number of questioned samples."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from rex.errors import InputError
from rex.evidence.scale import in_words
from rex.ink.find import Ink
from rex.writers import explanation
from rex.writers.comparison import shapes
from rex.writers.comparison.reference import (
    AMOUNTS,
    FEWEST_WORDS,
    Reference,
    amount_of,
    built_in,
    features_of,
    stacked,
)
from rex.writers.comparison.writing import Writing, pooled
from rex.writers.vectors import unit

MOST_KNOWN = 200
DECISIVE = 1  # log10 of the ratio from which a decision is given
MISFIT = -1.5  # the score of a known sample against the rest, below which it is odd
PROPOSITIONS = (
    "the writer of the known writing wrote it",
    "another writer of the population wrote it",
)


@dataclass(frozen=True)
class Finding:
    score: float  # higher is more alike: the log10 ratio before it is bounded
    log10_lr: float | None  # of PROPOSITIONS; None where it abstains, with the reason in `warnings`
    decision: str  # same, different or inconclusive
    method: str
    amount: float  # words on the shorter side
    warnings: list[str] = field(default_factory=list)

    @property
    def words(self) -> str:
        return in_words(self.log10_lr, *PROPOSITIONS)


class Comparer:
    """A finding depends on the known writing, its own questioned sample and the reference alone."""

    def __init__(self, known: Sequence[Writing], reference: Reference | None = None) -> None:
        if not 1 <= len(known) <= MOST_KNOWN:
            raise InputError(f"Give from 1 to {MOST_KNOWN} samples of known writing.")
        self.reference = reference or built_in(known[0].method)
        self.known: list[Writing] = []
        self.warnings: list[str] = []
        for own in map(self._checked, known):
            if not own.words:
                self.warnings.append(f"{own.name} has too little writing, and was left out.")
            elif twin := self._twin_of(own, all):
                self.warnings.append(f"{own.name} repeats {twin.name}, and was left out.")
            else:
                self.known.append(own)
        if self.known:
            self.pooled = pooled(self.known)
            self._unlike = bool(self.reference.unlike([self.pooled])[0])
            self.warnings += self._misfits()

    def compare(self, questioned: Writing) -> Finding:
        amount = min(sum(own.words for own in self.known), self._checked(questioned).words)
        score = round(self._score(self.pooled, questioned), 4) if amount else 0.0
        ratio, decision, warnings = None, "inconclusive", list(self.warnings)
        if reason := self._reason_to_abstain(questioned, amount):
            warnings.insert(0, reason)
        elif abs(ratio := round(float(self.reference.ratios(score, amount)), 3)) >= DECISIVE:
            decision = "same" if ratio > 0 else "different"
        elif abs(score) >= DECISIVE and abs(self.reference.population.bounds[score > 0]) < DECISIVE:
            warnings.append(
                f"{self.reference.population.name} has too few writers to support a decision this "
                "way, however clear the writing. Use a larger population."
            )
        return Finding(score, ratio, decision, self.reference.method, round(amount, 1), warnings)

    def error_rates(self, finding: Finding) -> tuple[str, dict[str, float]]:
        """For this amount of writing, or the nearest below it that the population could test."""
        rates, amounts = self.reference.population.rates, list(AMOUNTS)
        tested = [own for own in amounts[: amount_of(finding.amount) + 1] if own in rates]
        return (tested[-1], rates[tested[-1]]) if tested else ("", {})

    def likeness(self, questioned: Writing) -> tuple[float, float]:
        """For the default method: that found, and that of each side's halves to each other."""
        own = features_of(self.reference.space, [self.pooled], [questioned])[0, 0]
        return float(own[0]), float(-own[1])

    def nearest(self, questioned: Writing) -> Writing:
        return max(self.known, key=lambda own: self._score(own, questioned))

    def explain(self, questioned: Writing, inks: list[Ink]) -> explanation.Explanation:
        """For the default method: the likeness by shape, on the questioned ink and a known one."""
        both = unit(shapes.damped(self.reference.space, stacked([questioned, self.pooled])[:, 0]))
        return explanation.explain(both, both[::-1], inks, shared=6, differing=3)

    def _reason_to_abstain(self, questioned: Writing, amount: float) -> str:
        population = self.reference.population
        if amount < FEWEST_WORDS:
            side = "questioned" if questioned.words < FEWEST_WORDS else "known"
            return f"There is too little {side} writing: a ratio needs about two words."
        if twin := self._twin_of(questioned, any):
            return f"It holds a copy or another scan of {twin.name}, and is no second sample."
        if self._unlike or self.reference.unlike([questioned])[0]:
            side = "known" if self._unlike else "questioned"
            return f"The {side} writing is unlike {population.name}. Use a population like it."
        if not any(population.bounds):
            return f"{population.name} has too few writers with two pages to support a ratio."
        return ""

    def _misfits(self) -> list[str]:
        return [
            f"{own.name} does not fit the other known writing."
            for own in self.known * (len(self.known) > 2)
            if self._score(pooled([one for one in self.known if one is not own]), own) < MISFIT
        ]

    def _score(self, known: Writing, questioned: Writing) -> float:
        return float(
            self.reference.scores(features_of(self.reference.space, [known], [questioned])[0])[0]
        )

    def _twin_of(self, sample: Writing, enough: Callable[[list[bool]], bool]) -> Writing | None:
        return next((own for own in self.known if enough(sample.pages_in(own))), None)

    def _checked(self, sample: Writing) -> Writing:
        if sample.method != self.reference.method:
            raise InputError(f"{sample.name} was not read for the method {self.reference.method}.")
        return sample
