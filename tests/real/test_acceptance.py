"""The targets, on real handwriting. Speed is left to `benchmarks/`."""

import json
import shlex
import subprocess
import sys

import numpy as np
import pytest

import rex
from corpus.models import Document
from tests.needs import SHARED, real
from tests.processes import Rex

SAME_SLANT = 1.5  # degrees: about the standard error of the most changeable of these hands


def score(task, name):
    real(name)
    command = shlex.join(Rex(None).command)
    scorer = [sys.executable, SHARED / "acceptance/score.py", task, name, "--rex", command]
    return json.loads(subprocess.check_output(scorer))


def test_descriptors_meet_their_targets():
    figures = score("descriptors", "pages/iam")
    assert figures["shear_error_degrees"] <= 1
    assert figures["stretch_lowers_density"] >= 95
    assert min(value for name, value in figures.items() if name.endswith("_repeats")) >= 0.93
    assert max(value for name, value in figures.items() if name.startswith("moved_by")) <= 0.15


def test_no_file_is_misread_unclear_or_lost():
    figures = score("files", "pages/iam")
    assert (figures["misread"], figures["unclear"], figures["lost"]) == (0, 0, 0)


def test_whole_forms_give_the_slant_of_their_handwriting():
    cropped = real("pages/iam")
    forms = [own for own in real("pages/iam-forms").glob("*.png") if (cropped / own.name).exists()]
    apart = [
        rex.describe(own)["slant"] - rex.describe(cropped / own.name)["slant"] for own in forms
    ]
    assert len(apart) >= 5
    assert np.abs(apart).max() < SAME_SLANT


def test_the_iam_distribution_imports_as_it_was_downloaded(imported):
    imported(real("formats/iam"))
    document = Document.objects.get()
    assert (document.file, document.writer) == ("forms/a01-000u.png", "000")
    expected = rex.describe(real("pages/iam") / "a01-000u.png")["slant"]
    assert document.values["slant"][0] == pytest.approx(expected, abs=SAME_SLANT)


@pytest.mark.parametrize(
    ("task", "name", "figure", "least"),
    [
        ("retrieval", "arabic", "map", 98.5),
        ("retrieval", "csafe", "map", 99),
        ("grouping", "arabic", "ari", 93),
    ],
)
def test_hands_are_found_and_grouped(task, name, figure, least):
    assert score(task, f"pages/{name}")[figure] >= least


def test_lines_are_identified_with_honest_confidence():
    figures = score("identification", "pages/iam-lines")
    assert figures["accuracy"] >= 98
    assert abs(figures["confidence"] - figures["accuracy"]) <= 3


def test_one_writers_two_copies_of_a_text_are_no_duplicates():
    copies = sorted(real("pages/csafe").glob("w0001_*pLND*"))
    hands = rex.Hands(map(rex.embed, copies))
    assert not any(found.duplicate.any() for found in hands.all_similar())


@pytest.mark.parametrize("name", ["signatures/dutch", "pen/dutch"])
def test_signatures_get_honest_ratios_and_few_forgeries_pass(name):
    figures = score("verification", name)
    assert figures["cllr"] <= 0.3
    assert max(figures["random_eer"], figures["strongly_misleading"]) <= 1
    assert figures["forgeries_accepted"] <= 3
