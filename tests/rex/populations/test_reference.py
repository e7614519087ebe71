import numpy as np

from rex.populations.reference import percentile_in_reference, writers_in_reference


def test_the_reference_has_a_percentile_for_a_single_page():
    median = np.median(writers_in_reference("slant").means)
    assert [percentile_in_reference("slant", slant) for slant in (-80, median, 80)] == [0, 50, 100]
