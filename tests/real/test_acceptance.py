"""The targets, on real handwriting. Speed is left to `benchmarks/`."""

import csv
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


@pytest.mark.parametrize(
    ("task", "name", "most"),
    [
        ("comparison", "arabic", 0.06),
        ("comparison", "csafe", 0.15),
        ("comparison_unaided", "arabic", 0.3),
        ("comparison_unaided", "manuscripts", 0.8),
    ],
)
def test_handwriting_gets_honest_ratios(task, name, most):
    figures = score(task, f"pages/{name}")
    assert figures["cllr"] <= most
    assert figures["strongly_misleading"] <= 0.5


def test_a_population_of_another_script_gives_no_ratio():
    english = list(csv.DictReader((real("pages/iam") / "labels.csv").read_text().splitlines()))
    members = [
        rex.read_member(real("pages/iam") / own["file"], own["writer"]) for own in english[:90]
    ]
    reference = rex.calibrate(members, "English")
    pages = [*map(rex.read_writing, sorted(real("pages/arabic").glob("*.png"))[:30:3])]
    findings = [rex.Comparer([pages[0]], reference).compare(own) for own in pages[1:]]
    assert all(own.log10_lr is None and "unlike English" in own.warnings[0] for own in findings)
