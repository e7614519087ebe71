"""The targets, as the scorer measures them with the shipped models. Speed is left to `benchmarks/`.

The limit of a target that is met is the target itself. The limit of one that is missed is the
figure that Rex reaches, rounded, so that it cannot get worse unnoticed.
"""

import json
import shlex
import subprocess
import sys
from functools import cache

import pytest

from tests.needs import SHARED, real
from tests.processes import Rex

SIGNATURE_SETS = {  # Each has its target for the equal error rate against skilled forgeries.
    "signatures/cedar": 5,
    "signatures/dutch": 6,
    "signatures/hindi": 3,
    "pen/svc2004": 3,
    "pen/dutch": 2,
}


@cache
def score(task, dataset):
    """Run the scorer once for each task and set, and return its figures by name."""
    real(dataset)
    command = shlex.join(Rex(None).command)
    scorer = [sys.executable, SHARED / "acceptance/score.py", task, dataset, "--rex", command]
    return json.loads(subprocess.check_output(scorer))


def missed(*values, target):
    """Mark a case whose limit is what Rex reaches, and name the target in its id."""
    return pytest.param(*values, id=f"{values[0]}-MISSED-target-{target}")


def test_descriptors_meet_their_targets():
    figures = score("descriptors", "pages/iam")
    assert figures["shear_error_degrees"] <= 1
    assert figures["stretch_lowers_density"] >= 95
    assert min(value for name, value in figures.items() if name.endswith("_repeats")) >= 0.93
    assert max(value for name, value in figures.items() if name.startswith("moved_by")) <= 0.15


def test_no_file_is_misread_unclear_or_lost():
    figures = score("files", "pages/iam")
    assert (figures["misread"], figures["unclear"], figures["lost"]) == (0, 0, 0)


@pytest.mark.parametrize(
    ("name", "min_map"),
    [("iam", 99.3), ("arabic", 98.5), ("csafe", 99), ("manuscripts", 86.9)],
)
def test_a_writers_other_pages_are_retrieved(name, min_map):
    assert score("retrieval", f"pages/{name}")["map"] >= min_map


@pytest.mark.parametrize(("name", "min_ari"), [("iam", 97), ("arabic", 93), ("manuscripts", 85)])
def test_pages_are_clustered_by_writer(name, min_ari):
    assert score("grouping", f"pages/{name}")["ari"] >= min_ari


def test_lines_are_identified_with_honest_confidence():
    figures = score("identification", "pages/iam-lines")
    assert figures["accuracy"] >= 98
    assert abs(figures["confidence"] - figures["accuracy"]) <= 3


@pytest.mark.parametrize(
    ("name", "max_eer"), [("iam", 0.5), ("arabic", 1.5), missed("iam-lines", 1.2, target=0.8)]
)
def test_handwriting_comparison_tells_writers_apart(name, max_eer):
    assert score("comparison", f"pages/{name}")["eer"] <= max_eer


@pytest.mark.parametrize(
    ("task", "name", "max_cllr"),
    [
        ("comparison", "iam", 0.03),
        ("comparison", "arabic", 0.06),
        ("comparison", "iam-lines", 0.08),
        ("comparison", "csafe", 0.15),
        ("comparison_unaided", "iam", 0.3),
        ("comparison_unaided", "arabic", 0.3),
        ("comparison_unaided", "iam-lines", 0.3),
        ("comparison_unaided", "csafe", 0.8),
        ("comparison_unaided", "manuscripts", 0.8),
        ("comparison_unaided", "ruled", 0.8),
    ],
)
def test_handwriting_gets_honest_ratios(task, name, max_cllr):
    figures = score(task, f"pages/{name}")
    assert figures["cllr"] <= max_cllr
    assert figures["strongly_misleading"] <= 0.5


@pytest.mark.parametrize(("dataset", "max_eer"), SIGNATURE_SETS.items())
def test_skilled_forgeries_are_told_from_genuine_signatures(dataset, max_eer):
    assert score("verification", dataset)["skilled_eer"] <= max_eer


@pytest.mark.parametrize("dataset", SIGNATURE_SETS)
def test_signatures_get_honest_ratios_and_few_forgeries_pass(dataset):
    figures = score("verification", dataset)
    assert figures["cllr"] <= 0.3
    assert max(figures["random_eer"], figures["strongly_misleading"]) <= 1
    assert figures["forgeries_accepted"] <= 3
    assert figures["inconclusive"] <= 25
