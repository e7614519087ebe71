import numpy as np
import pytest
from scipy import stats

from rex.descriptors import DESCRIPTORS
from rex.populations.groups import Writers, difference
from rex.populations.reference import percentile_in_reference, writers_in_reference


def group(values, first=0, pages=1):
    return Writers.of(np.repeat(first + np.arange(len(values)), pages), np.repeat(values, pages))


def test_intervals_are_welchs_or_paired_and_more_pages_do_not_narrow_them():
    one, other = np.random.default_rng(0).normal((3, 0), (1, 4), (12, 2)).T
    apart, paired = difference(group(one), group(other, 99)), difference(group(one), group(other))
    assert apart.difference[1:] == pytest.approx(
        stats.ttest_ind(one, other, equal_var=False).confidence_interval(), abs=1e-3
    )
    assert paired.difference[1:] == pytest.approx(
        stats.ttest_rel(one, other).confidence_interval(), abs=1e-3
    )
    assert difference(group(one, pages=30), group(other, 99)).difference == apart.difference


def test_the_sentence_reads_the_result_correctly():
    values = np.random.default_rng(1).normal(0, 5, 40)
    clear, unclear = (
        difference(group(values - gap), group(values, 99)).sentence(DESCRIPTORS["slant"], "A", "B")
        for gap in (8, 0.5)
    )
    assert "slant is 8.0° lower in A than in B" in clear
    assert ("no clear difference" in unclear, "does not prove" in unclear) == (True, True)


def test_variation_within_a_writer_is_kept_apart():
    found = Writers.of(np.array([1, 1, 2, 2, 3]), np.array([0, 2, 10, 12, np.nan]))
    assert (found.means.tolist(), found.within) == ([1, 11], pytest.approx(2**0.5))


def test_the_reference_has_a_percentile_for_a_single_page():
    middle = np.median(writers_in_reference("slant").means)
    assert [percentile_in_reference("slant", own) for own in (-80, middle, 80)] == [0, 50, 100]
