"""What must hold on real pages, beyond the figures of the scorer."""

import numpy as np
import pytest

import rex
from corpus.models import Document
from rex.labelled import read_label_rows
from tests.needs import real

SAME_SLANT = 1.5  # degrees: about the standard error of the most changeable of these hands


def test_whole_forms_give_the_slant_of_their_handwriting():
    differences = []
    for form in real("pages/iam-forms").glob("*.png"):
        cropped = real("pages/iam") / form.name
        if cropped.exists():
            differences.append(rex.describe(form)["slant"] - rex.describe(cropped)["slant"])
    assert len(differences) >= 5
    assert np.abs(differences).max() < SAME_SLANT


def test_the_iam_distribution_imports_as_it_was_downloaded(imported):
    imported(real("formats/iam"))
    document = Document.objects.get()
    assert (document.file, document.writer) == ("forms/a01-000u.png", "000")
    expected = rex.describe(real("pages/iam") / "a01-000u.png")["slant"]
    assert document.values["slant"][0] == pytest.approx(expected, abs=SAME_SLANT)


def test_one_writers_two_copies_of_a_text_are_no_duplicates():
    copies = sorted(real("pages/csafe").glob("w0001_*pLND*"))
    hands = rex.Hands(map(rex.embed, copies))
    assert not any(matches.duplicate.any() for matches in hands.all_similar())


def test_a_population_of_another_script_gives_no_ratio():
    english = real("pages/iam")
    rows = read_label_rows(english)[:90]
    members = [rex.read_member(english / row["file"], row["writer"]) for row in rows]
    reference = rex.calibrate(members, "English")
    arabic = sorted(real("pages/arabic").glob("*.png"))[:30:3]
    known, *questioned = map(rex.read_writing, arabic)
    for writing in questioned:
        finding = rex.Comparer([known], reference).compare(writing)
        assert finding.log10_lr is None
        assert "unlike English" in finding.warnings[0]
