"""Statistics of groups in which each writer counts once, however many pages they wrote."""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from rex.descriptors import Descriptor
from rex.writers.vectors import sum_by_group

MIN_WRITERS = 3  # for a confidence interval
# Cohen's words for the size of an effect, each with the bound below which it applies.
EFFECT_WORDS = ((0.2, "negligible"), (0.5, "small"), (0.8, "moderate"), (np.inf, "large"))
MAX_SUPERIORITY = 0.99  # A sentence never claims that a difference holds for every pair.
MIN_VARIANCE = 1e-12  # so that a group of equal values causes no division by zero
RUNNING_MEAN_STEPS = 40  # numbers of writers, evenly spaced on a logarithmic scale
MAX_DENSITY_WRITERS = 2000  # A larger group is thinned before its density is estimated.
BANDWIDTHS_PER_RANGE = 60  # at most, so that a density stays smooth where it is drawn


@dataclass(frozen=True)
class WriterMeans:
    """One descriptor in one group, as the mean of each writer.

    Attributes
    ----------
    names : (n_writers,) ndarray
        What identifies each writer.
    means : (n_writers,) ndarray of float
        The mean of each writer's pages, in the descriptor's unit.
    within : float or None
        The pooled standard deviation among one writer's pages, or None if no writer has two.
    """

    names: np.ndarray
    means: np.ndarray
    within: float | None

    @classmethod
    def of(cls, writer: np.ndarray, values: np.ndarray) -> WriterMeans:
        """Average pages by their writers.

        Parameters
        ----------
        writer : (n_pages,) ndarray
            The writer of each page.
        values : (n_pages,) ndarray of float
            The descriptor on each page. Pages with NaN are left out.
        """
        is_measured = np.isfinite(values)
        values = values[is_measured]
        names, writer_index = np.unique(writer[is_measured], return_inverse=True)
        means = np.bincount(writer_index, values) / np.bincount(writer_index)
        degrees_of_freedom = len(values) - len(names)
        if not degrees_of_freedom:
            return cls(names, means, None)
        sum_of_squares = ((values - means[writer_index]) ** 2).sum()
        return cls(names, means, float(np.sqrt(sum_of_squares / degrees_of_freedom)))

    def running_means(self) -> list[list[float]]:
        """Show how the group's mean settles as writers are added in a random order.

        Returns
        -------
        list of [count, mean, low, high]
            The number of writers, their mean, and the ends of its 95% confidence interval.
        """
        shuffled = np.random.default_rng(0).permutation(self.means)
        steps = np.geomspace(MIN_WRITERS, len(shuffled), RUNNING_MEAN_STEPS)
        counts = np.unique(steps.round().astype(int)).tolist()
        return [[count, *mean_with_interval(shuffled[:count]).tolist()] for count in counts]

    def density(self, grid: np.ndarray) -> np.ndarray:
        """Compute a Gaussian kernel density estimate, with the normal reference bandwidth.

        Parameters
        ----------
        grid : (n,) ndarray
            The values of the descriptor at which to estimate it.

        Returns
        -------
        (n,) ndarray of float
            In per cent of the writers for each tenth of the grid's range.
        """
        grid_range = np.ptp(grid)
        bandwidth = 1.06 * self.means.std() * len(self.means) ** -0.2
        bandwidth = max(bandwidth, grid_range / BANDWIDTHS_PER_RANGE)
        means = self.means[:: len(self.means) // MAX_DENSITY_WRITERS + 1]
        kernels = np.exp(-0.5 * ((grid[:, None] - means) / bandwidth) ** 2)
        return 10 * grid_range * kernels.mean(axis=1) / (bandwidth * np.sqrt(2 * np.pi))


@dataclass(frozen=True)
class Difference:
    """The first group minus the second, in one descriptor.

    Attributes
    ----------
    means : tuple of float
        The mean of each group.
    difference : list of float
        The difference of the means, and the low and high ends of its 95% confidence interval.
    effect : list of float
        Hedges' g, and the ends of its 95% confidence interval.
    shared : int
        The number of writers who are in both groups.
    """

    means: tuple[float, float]
    difference: list[float]
    effect: list[float]
    shared: int

    def sentence(self, descriptor: Descriptor, first: str, second: str) -> str:
        """Put the result in plain words. `first` and `second` are the names of the groups."""
        gap, low, high = self.difference
        label = descriptor.label.lower()
        if low <= 0 <= high:
            interval = f"{descriptor.in_figures(low)} to {descriptor.in_figures(high)}"
            return (
                f"These writers show no clear difference in {label}: {first} minus {second} could "
                f"be anything from {interval}. That does not prove that there is none."
            )
        smallest, largest = sorted((abs(low), abs(high)))
        interval = f"{descriptor.in_figures(smallest)} to {descriptor.in_figures(largest)}"
        direction = "higher" if gap > 0 else "lower"
        extreme = descriptor.words[-1] if gap > 0 else descriptor.words[0]
        effect = abs(self.effect[0])
        effect_word = next(word for bound, word in EFFECT_WORDS if effect < bound)
        # This is the probability of superiority, or common language effect size.
        superiority = min(NormalDist().cdf(effect / 2**0.5), MAX_SUPERIORITY)
        return (
            f"On average, {label} is {descriptor.in_figures(abs(gap))} {direction} in {first} than "
            f"in {second} ({interval}), toward “{extreme}”. The difference is {effect_word}: of "
            f"two writers drawn at random, one from each, it holds for about {superiority:.0%} of "
            "pairs. It says nothing of the cause."
        )


def difference(first: WriterMeans, second: WriterMeans) -> Difference | None:
    """Compare two groups by Welch's interval, narrowed by the writers whom they share.

    If all the writers are shared, it is the interval of a paired t-test.

    Returns
    -------
    Difference or None
        None if either group has fewer than `MIN_WRITERS` writers.
    """
    counts = np.array([len(first.means), len(second.means)])
    if counts.min() < MIN_WRITERS:
        return None
    variances = np.array([first.means.var(ddof=1), second.means.var(ddof=1)]) + MIN_VARIANCE
    shared_count, covariance = _covariance_of_shared(first, second)
    squared_errors = variances / counts
    variance_of_gap = squared_errors.sum() - 2 * covariance * shared_count / counts.prod()
    standard_error = np.sqrt(max(variance_of_gap, MIN_VARIANCE))
    welch_freedom = squared_errors.sum() ** 2 / (squared_errors**2 / (counts - 1)).sum()
    degrees_of_freedom = min(welch_freedom, counts.sum() - shared_count - 1)
    # Multiples of a standard error that give an estimate, and the two ends of its interval.
    multiples = _critical_t(degrees_of_freedom) * np.array([0, -1, 1])
    gap = first.means.mean() - second.means.mean()

    pooled_deviation = np.sqrt(np.average(variances, weights=counts - 1))
    small_sample_correction = 1 - 3 / (4 * counts.sum() - 9)
    scale = pooled_deviation / small_sample_correction
    effect = gap / scale
    effect_error = np.sqrt((standard_error / scale) ** 2 + effect**2 / (2 * counts.sum()))
    return Difference(
        means=(round(float(first.means.mean()), 4), round(float(second.means.mean()), 4)),
        difference=(gap + multiples * standard_error).round(4).tolist(),
        effect=(effect + multiples * effect_error).round(2).tolist(),
        shared=shared_count,
    )


def mean_with_interval(rows: np.ndarray) -> np.ndarray:
    """Compute the mean along the first axis, with its 95% confidence interval by Student's t.

    Parameters
    ----------
    rows : (n, ...) ndarray

    Returns
    -------
    (3, ...) ndarray of float
        The mean, the low end and the high end.
    """
    margin = _critical_t(len(rows) - 1) * rows.std(axis=0, ddof=1) / np.sqrt(len(rows))
    return rows.mean(axis=0) + np.multiply.outer((0, -1, 1), margin)


def mean_profile(writer: np.ndarray, profiles: np.ndarray) -> np.ndarray:
    """Average orientation profiles, first within each writer and then over the writers.

    Parameters
    ----------
    writer : (n_pages,) ndarray
        The writer of each page.
    profiles : (n_pages, 180) ndarray
        Shares that sum to 1 in each row.

    Returns
    -------
    (3, 180) ndarray of float
        The mean, and the low and high ends of its 95% confidence interval, in per cent.
    """
    names, writer_index = np.unique(writer, return_inverse=True)
    page_counts = np.bincount(writer_index)
    writer_profiles = sum_by_group(profiles, writer_index, len(names)) / page_counts[:, None]
    return 100 * mean_with_interval(writer_profiles)


def _covariance_of_shared(first: WriterMeans, second: WriterMeans) -> tuple[int, float]:
    """Count the writers in both groups, and give their covariance, or 0 if they are too few."""
    shared, in_first, in_second = np.intersect1d(first.names, second.names, return_indices=True)
    if len(shared) < MIN_WRITERS:
        return len(shared), 0
    return len(shared), np.cov(first.means[in_first], second.means[in_second])[0, 1]


def _critical_t(degrees_of_freedom: float) -> float:
    """Return the quantile of Student's t that bounds a two-sided 95% interval."""
    from scipy.special import stdtrit

    return stdtrit(degrees_of_freedom, 0.975)
