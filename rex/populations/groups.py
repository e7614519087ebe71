"""Statistics in which each writer counts once, however many pages they wrote."""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from rex.descriptors import Descriptor
from rex.writers.vectors import sums_by

FEWEST = 3  # writers, for an interval
SIZES = ((0.2, "negligible"), (0.5, "small"), (0.8, "moderate"), (np.inf, "large"))  # Cohen's


@dataclass(frozen=True)
class Writers:
    """One descriptor in one group."""

    names: np.ndarray
    means: np.ndarray
    within: float | None  # the deviation among one writer's pages, if any has two

    @classmethod
    def of(cls, writer: np.ndarray, values: np.ndarray) -> Writers:
        """From each page's writer and value, which may be NaN."""
        names, own = np.unique(writer[np.isfinite(values)], return_inverse=True)
        values = values[np.isfinite(values)]
        means, spare = np.bincount(own, values) / np.bincount(own), len(values) - len(names)
        return cls(
            names,
            means,
            float(np.sqrt(((values - means[own]) ** 2).sum() / spare)) if spare else None,
        )

    def settling(self) -> list[list[float]]:
        """The mean and its 95% interval, as writers are added in a random order."""
        drawn = np.random.default_rng(0).permutation(self.means)
        counts = np.unique(np.geomspace(FEWEST, len(drawn), 40).round().astype(int)).tolist()
        return [[count, *mean_with_interval(drawn[:count]).tolist()] for count in counts]

    def density(self, at: np.ndarray) -> np.ndarray:
        """Per cent of the writers to a tenth of the range, smoothed."""
        width = max(1.06 * self.means.std() * len(self.means) ** -0.2, np.ptp(at) / 60)
        bells = np.exp(
            -0.5 * ((at[:, None] - self.means[:: len(self.means) // 2000 + 1]) / width) ** 2
        )
        return 10 * np.ptp(at) * bells.mean(axis=1) / (width * np.sqrt(2 * np.pi))


@dataclass(frozen=True)
class Difference:
    """The first group less the second. Each figure comes with the ends of its 95% interval."""

    means: tuple[float, float]
    difference: list[float]
    effect: list[float]  # Hedges' g
    shared: int  # writers who are in both groups

    def sentence(self, descriptor: Descriptor, first: str, second: str) -> str:
        gap, low, high = self.difference
        if low <= 0 <= high:
            span = f"{descriptor.in_figures(low)} to {descriptor.in_figures(high)}"
            return (
                f"These writers show no clear difference in {descriptor.label.lower()}: "
                f"{first} minus {second} could be anything from {span}. That does not prove that "
                "there is none."
            )
        ends = " to ".join(map(descriptor.in_figures, sorted(map(abs, (low, high)))))
        size = next(word for bound, word in SIZES if abs(self.effect[0]) < bound)
        chance = min(NormalDist().cdf(abs(self.effect[0]) / 2**0.5), 0.99)
        return (
            f"On average, {descriptor.label.lower()} is {descriptor.in_figures(abs(gap))} "
            f"{'higher' if gap > 0 else 'lower'} in {first} than in {second} ({ends}), toward "
            f"“{descriptor.words[-int(gap > 0)]}”. The difference is {size}: of two writers drawn "
            f"at random, one from each, it holds for about {chance:.0%} of pairs. It says nothing "
            "of the cause."
        )


def difference(one: Writers, other: Writers) -> Difference | None:
    """Welch's interval, narrowed by any writers whom the groups share. None from too few."""
    from scipy.special import stdtrit

    counts = np.array([len(one.means), len(other.means)])
    if counts.min() < FEWEST:
        return None
    variances = np.array([one.means.var(ddof=1), other.means.var(ddof=1)]) + 1e-12
    _, mine, theirs = np.intersect1d(one.names, other.names, return_indices=True)
    both = np.cov(one.means[mine], other.means[theirs])[0, 1] if len(mine) >= FEWEST else 0
    parts = variances / counts
    error = np.sqrt(max(parts.sum() - 2 * both * len(mine) / counts.prod(), 1e-12))
    freedom = min(parts.sum() ** 2 / (parts**2 / (counts - 1)).sum(), counts.sum() - len(mine) - 1)
    gap, reach = (
        one.means.mean() - other.means.mean(),
        stdtrit(freedom, 0.975) * np.array([0, -1, 1]),
    )
    spread = np.sqrt(np.average(variances, weights=counts - 1)) / (1 - 3 / (4 * counts.sum() - 9))
    effect = gap / spread + reach * np.sqrt(
        (error / spread) ** 2 + (gap / spread) ** 2 / (2 * counts.sum())
    )
    means = round(float(one.means.mean()), 4), round(float(other.means.mean()), 4)
    return Difference(
        means, (gap + reach * error).round(4).tolist(), effect.round(2).tolist(), len(mine)
    )


def mean_with_interval(rows: np.ndarray) -> np.ndarray:
    """The mean and the two ends, along the first axis."""
    from scipy.special import stdtrit

    reach = stdtrit(len(rows) - 1, 0.975) * rows.std(axis=0, ddof=1) / np.sqrt(len(rows))
    return rows.mean(axis=0) + np.multiply.outer((0, -1, 1), reach)


def mean_profile(writer: np.ndarray, profiles: np.ndarray) -> np.ndarray:
    """(3, 180), in per cent."""
    names, own = np.unique(writer, return_inverse=True)
    return 100 * mean_with_interval(sums_by(profiles, own, len(names)) / np.bincount(own)[:, None])
