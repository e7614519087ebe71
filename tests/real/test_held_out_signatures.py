"""Skilled forgeries of each set, against weights that were fitted on the other sets.

These figures have no targets. Each limit is the figure that the manual gives.
"""

from functools import cache

import pytest

from rex.signatures.fitting import fit_fusion, read_set
from tests.needs import real

DATASETS = {
    "scan": ("signatures/cedar", "signatures/dutch", "signatures/hindi"),
    "pen": ("pen/svc2004", "pen/dutch"),
}


@cache
def held_out_errors(kind):
    datasets = {name: read_set(real(name)) for name in DATASETS[kind]}
    return fit_fusion(kind, datasets).held_out


@pytest.mark.parametrize(
    ("kind", "dataset", "eer", "cllr", "eer_from_one"),
    [
        pytest.param("scan", "signatures/cedar", 4.0, 0.27, 10.6, marks=pytest.mark.refits),
        pytest.param("scan", "signatures/dutch", 6.5, 0.27, 19.5, marks=pytest.mark.refits),
        pytest.param("scan", "signatures/hindi", 3.3, 0.28, 10.9, marks=pytest.mark.refits),
        ("pen", "pen/svc2004", 8.5, 0.26, 12.5),
        ("pen", "pen/dutch", 3.4, 0.14, 12.6),
    ],
)
def test_forgeries_are_caught_in_a_set_that_was_not_fitted_on(
    kind, dataset, eer, cllr, eer_from_one
):
    from_five = held_out_errors(kind)[f"{kind}_5", dataset]
    from_one = held_out_errors(kind)[f"{kind}_1", dataset]
    assert round(from_five.skilled_eer, 1) <= eer
    assert round(from_five.cllr, 2) <= cllr
    assert round(from_one.skilled_eer, 1) <= eer_from_one
