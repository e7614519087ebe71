"""The default method: several distances, each beside the known signatures' own, in one sum.

The same code serves scans and pens. Only the matcher and the fitted weights differ.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from rex.signatures.pen import matching as pen
from rex.signatures.scanned import matching as scanned

MATCHERS: dict[str, Any] = {"scan": scanned, "pen": pen}
COUNTS = (1, 2, 3, 5)  # of known signatures, each with weights of its own
TINY = 1e-3  # keeps the logarithm of a perfect match finite
COPY = 0.45  # of the usual distance between two known ones. No hand repeats itself so well.
SUSPECT = 1.0  # the same, below which a scan is looked at more closely
RESCALED = 0.2  # in logarithms: less than the step from one usual resolution to the next
FURTHEST = 5  # deviations that one trait can count for. Another pen alone condemns nothing.
PRIOR = 0.5  # signatures' worth of the usual variation, beside that of the known ones


@dataclass(frozen=True)
class Comparison:
    """A questioned signature against the known ones."""

    features: np.ndarray  # higher is more alike
    excess: dict[str, float]  # each distance, as a multiple of that between the known ones
    matches: list[tuple[Any, Any]]  # from it to each known one, and back
    nearest: int
    too_close: bool


class Known:
    """Prepared signatures of one writer, with how much they differ among themselves, and where."""

    def __init__(
        self,
        kind: str,
        samples: Sequence[Any],
        model: Mapping[str, np.ndarray],
        pairs: dict[Any, Any] | None = None,
    ) -> None:
        self.kind, self.matcher, self.samples, self.model = kind, MATCHERS[kind], samples, model
        self.pairs = {} if pairs is None else pairs  # matches that have been made, to be shared
        others = [[other for other in samples if other is not own] for own in samples]
        matches = [
            [self._match(own, other) for other in rest]
            for own, rest in zip(samples, others, strict=True)
        ]
        self.variation = [
            np.mean([there.costs for there, _ in own], axis=0) if own else None for own in matches
        ]
        self.own = [
            self._distances(
                own,
                [
                    varied
                    for other, varied in zip(samples, self.variation, strict=True)
                    if other is not sample
                ],
            )
            for sample, own in zip(samples, matches, strict=True)
            if own
        ]
        self.traits = np.array([list(own.traits.values()) for own in samples])

    def without(self, sample: Any) -> Known:
        return Known(
            self.kind, [own for own in self.samples if own is not sample], self.model, self.pairs
        )

    def compare(self, sample: Any, matches: list[tuple[Any, Any]] | None = None) -> Comparison:
        matches = matches or [self._match(sample, own) for own in self.samples]
        distances, usual = (
            self._distances(matches, self.variation),
            self.model[f"{self.kind}_usual"],
        )
        weight = max(len(self.samples) - 1, 0)
        expected = (np.mean(self.own or [usual], axis=0) * weight + PRIOR * usual) / (
            weight + PRIOR
        )
        ways = len(self.matcher.WAYS)
        allowed = np.hypot(self.traits.std(axis=0), self.model[f"{self.kind}_traits"])
        apart = np.array(list(sample.traits.values())) - self.traits.mean(axis=0)
        if self.kind == "scan":
            # Another resolution changes size and pen alike, so what they share is no evidence.
            both = [list(sample.traits).index(name) for name in scanned.IN_PIXELS]
            shared = np.median([*apart[both], 0])
            apart[both] -= shared * (abs(shared) > RESCALED)
        away = (apart / allowed).clip(-FURTHEST, FURTHEST)
        # Slower and more halting is what a forger is. For a scan, neither direction is the worse.
        sides = [away > 0, away < 0] if self.kind == "pen" else [1]
        odd = [np.log1p(away**2) * side for side in sides]
        plain = np.delete(distances / usual, np.s_[ways : 2 * ways])
        # What a scanner or tablet did not record is NaN, and counts neither way.
        features = -np.nan_to_num(
            np.concatenate([np.log(distances / expected), np.log(plain), *odd])
        )
        names = (*self.matcher.WAYS, *self.matcher.WHOLES)
        ratios = np.delete(distances / expected, np.s_[ways : 2 * ways]).tolist()
        closeness = (_both_ways(matches) / np.minimum(expected, usual)[:ways]).mean(axis=1)
        return Comparison(
            features,
            {name: own for name, own in zip(names, ratios, strict=True) if own > 0},
            matches,
            int(closeness.argmin()),
            bool(closeness.min() < COPY)
            or (
                self.kind == "scan"
                and bool(closeness.min() < SUSPECT)
                and scanned.is_copy(sample, self.samples[closeness.argmin()])
            ),
        )

    def terms(self, comparison: Comparison) -> np.ndarray:
        """What each feature adds to the score, and a constant."""
        weights = self.model[f"{self.kind}_weights_{count_class(len(self.samples))}"]
        return weights * np.r_[comparison.features, 1]

    def reasons(self, comparison: Comparison) -> dict[str, float]:
        """The same by name, each from what a usual genuine signature gets, and the rest as one."""
        count = count_class(len(self.samples))
        weights, typical = (
            self.model[f"{self.kind}_{own}_{count}"] for own in ("weights", "typical")
        )
        ways, traits = self.matcher.WAYS, list(self.samples[0].traits)
        wholes = self.matcher.WHOLES
        names = [*ways, *ways, *wholes, *ways, *wholes, *traits, *traits]
        found = dict.fromkeys(names, 0.0)
        for name, term in zip(names, weights[:-1] * (comparison.features - typical), strict=False):
            found[name] += float(term)
        return {"a usual genuine signature": float(weights @ np.r_[typical, 1])} | found

    def _match(self, one: Any, other: Any) -> tuple[Any, Any]:
        if (id(one), id(other)) not in self.pairs:
            there, back = self.matcher.match(one, other)
            if not any(one is own for own in self.samples):
                return there, back
            self.pairs[id(one), id(other)], self.pairs[id(other), id(one)] = (
                (there, back),
                (back, there),
            )
        return self.pairs[id(one), id(other)]

    def _distances(self, matches: list[tuple[Any, Any]], variation: list[Any]) -> np.ndarray:
        """In each way; the same with each known one's stable places counting more; the wholes."""
        both = _both_ways(matches)
        stable = [
            back.costs.mean(axis=1) if varied is None else _weighted(back.costs, varied)
            for (_, back), varied in zip(matches, variation, strict=True)
        ]
        wholes = [np.add(there.wholes, back.wholes) / 2 for there, back in matches]
        return TINY + np.concatenate([np.mean(own, axis=0) for own in (both, stable, wholes)])


def count_class(count: int) -> int:
    return max(own for own in COUNTS if own <= count)


def _both_ways(matches: list[tuple[Any, Any]]) -> np.ndarray:
    """(matches, ways): the mean cost, there and back."""
    return np.array([(there.costs.mean(1) + back.costs.mean(1)) / 2 for there, back in matches])


def _weighted(costs: np.ndarray, varied: np.ndarray) -> np.ndarray:
    return np.average(
        costs, axis=1, weights=1 / (varied + varied.mean(axis=1, keepdims=True) / 2 + TINY)
    )
