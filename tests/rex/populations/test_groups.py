import numpy as np
import pytest
from scipy import stats

from rex.descriptors import DESCRIPTORS
from rex.populations.groups import WriterMeans, difference


def group(values, first_writer=0, pages=1):
    return WriterMeans.of(
        np.repeat(first_writer + np.arange(len(values)), pages), np.repeat(values, pages)
    )


def test_intervals_are_welchs_or_paired_and_more_pages_do_not_narrow_them():
    first, second = np.random.default_rng(0).normal((3, 0), (1, 4), (12, 2)).T
    unpaired = difference(group(first), group(second, first_writer=99))
    paired = difference(group(first), group(second))
    assert unpaired.difference[1:] == pytest.approx(
        stats.ttest_ind(first, second, equal_var=False).confidence_interval(), abs=1e-3
    )
    assert paired.difference[1:] == pytest.approx(
        stats.ttest_rel(first, second).confidence_interval(), abs=1e-3
    )
    assert (
        difference(group(first, pages=30), group(second, first_writer=99)).difference
        == unpaired.difference
    )


def test_the_sentence_reads_the_result_correctly():
    values = np.random.default_rng(1).normal(0, 5, 40)
    clear, unclear = (
        difference(group(values - gap), group(values, first_writer=99)).sentence(
            DESCRIPTORS["slant"], "A", "B"
        )
        for gap in (8, 0.5)
    )
    assert "slant is 8.0° lower in A than in B" in clear
    assert "no clear difference" in unclear
    assert "does not prove" in unclear


def test_variation_within_a_writer_is_kept_apart():
    writers = WriterMeans.of(np.array([1, 1, 2, 2, 3]), np.array([0, 2, 10, 12, np.nan]))
    assert writers.means.tolist() == [1, 11]
    assert writers.within == pytest.approx(2**0.5)
