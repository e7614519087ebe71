"""Each set of pages, with an embedding that was fitted on the other three sets.

Where a held-out figure meets the target, the target is its limit. Where it misses the target or has
none, the limit is the figure that the manual gives.
"""

from functools import cache

import pytest

from benchmarks.held_out import embed_folder, measure_identification, measure_retrieval
from rex.writers.embedding.fitting import fit, read_set
from tests.needs import real

pytestmark = pytest.mark.refits

SETS = ("iam", "arabic", "csafe", "manuscripts")


@pytest.fixture(scope="module")
def model_without():
    """Read the sets once, fit each model once, and free them all after the last test."""
    samples = {name: read_set(real(f"pages/{name}")) for name in SETS}

    @cache
    def fit_without(held_out):
        return fit([samples[name] for name in SETS if name != held_out])

    return fit_without


@pytest.mark.parametrize(
    ("name", "min_map", "min_ari"),
    [
        ("iam", 99.3, 97),
        ("arabic", 98.5, 93),
        ("csafe", 99, 74.1),
        pytest.param("manuscripts", 84.8, 85, id="manuscripts-MISSED-target-86"),
    ],
)
def test_pages_are_retrieved_and_clustered(model_without, name, min_map, min_ari):
    result = measure_retrieval(*embed_folder(real(f"pages/{name}"), model_without(name)))
    assert round(100 * result.mean_average_precision, 1) >= min_map
    assert round(100 * result.adjusted_rand_index, 1) >= min_ari


def test_three_labelled_lines_to_a_writer_identify_the_rest(model_without):
    hands, rows = embed_folder(real("pages/iam-lines"), model_without("iam"))
    result = measure_identification(hands, rows, "cotraining", label_count=3, withhold=False)
    assert result.accuracy >= 0.98
    assert abs(result.confidence - result.accuracy) <= 0.03
