"""Comparison from end to end: reading, calibrating on a synthetic population, and validating."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

import rex
from rex.description import find_page_ink, load_page
from rex.writers.comparison.reference import Reference
from rex.writers.comparison.validation import validate
from tests.pages import by_writer


@cache
def writing(writer, sheet, method="shapes", box=(0, 0, 1, 1)):
    page = np.array(by_writer(writer, sheet))
    return rex.read_writing(page, box=box, method=method, name=f"{writer}-{sheet}")


@cache
def members(method="shapes"):
    """Two pages by each of 16 writers, none of whom is in a case."""
    return [
        rex.read_member(np.array(by_writer(writer, sheet)), str(writer), method=method)
        for writer in range(20, 36)
        for sheet in range(2)
    ]


@cache
def reference(method="shapes"):
    return rex.calibrate(members(method), "synthetic")


@pytest.mark.parametrize("method", ["shapes", "grid"])
def test_a_writers_own_page_scores_above_other_writers(method):
    for writer in range(4):
        comparer = rex.Comparer([writing(writer, 0, method)], reference(method))
        scores = [comparer.compare(writing(other, 1, method)).score for other in range(4)]
        assert np.argmax(scores) == writer


def test_a_ratio_is_bounded_by_the_size_of_its_population():
    lower, upper = reference().population.bounds
    assert -np.log10(33) <= lower < 0 < upper <= np.log10(25)
    finding = rex.Comparer([writing(0, 0)], reference()).compare(writing(0, 1))
    assert finding.score > finding.log10_lr == pytest.approx(upper, abs=1e-3)


def test_the_built_in_calibration_never_claims_more_than_moderate_support():
    comparer = rex.Comparer([writing(0, 0), writing(0, 1)])
    findings = [comparer.compare(writing(writer, 2)) for writer in (0, 8)]
    assert [finding.decision for finding in findings] == ["same", "different"]
    assert all(finding.words.startswith("moderate support") for finding in findings)


def test_less_writing_says_less():
    comparer = rex.Comparer([writing(0, 0)])
    short = comparer.compare(writing(0, 1, box=(0, 0, 0.6, 0.3)))
    whole = comparer.compare(writing(0, 1))
    assert short.amount < whole.amount
    assert 0 < short.log10_lr < whole.log10_lr


def test_it_abstains_with_the_reason():
    blank = rex.read_writing(np.full((200, 200), 255, np.uint8))
    comparer = rex.Comparer([writing(0, 0), writing(0, 0), blank])
    repeat_warning, blank_warning = comparer.warnings
    assert repeat_warning.startswith("0-0 repeats")
    assert blank_warning.startswith("an array has")
    rescan = rex.read_writing(np.array(by_writer(0, 0).rotate(2, fillcolor=255)))
    for questioned, reason in (
        (blank, "too little questioned"),
        (writing(0, 1, box=(0, 0, 0.2, 0.3)), "too little questioned"),
        (rescan, "another scan of 0-0"),
    ):
        finding = comparer.compare(questioned)
        assert (finding.log10_lr, finding.decision) == (None, "inconclusive")
        assert reason in finding.warnings[0]


def test_a_population_with_one_page_to_a_writer_gives_a_score_and_no_ratio():
    single_pages = rex.calibrate(members()[::2], "few")
    finding = rex.Comparer([writing(0, 0)], single_pages).compare(writing(0, 1))
    assert finding.score > 0
    assert finding.log10_lr is None
    with pytest.raises(rex.InputError, match="4 or more writers"):
        rex.calibrate(members()[:6], "few")


def test_a_stored_reference_gives_the_same_finding_and_the_shapes_add_up():
    stored = Reference.from_bytes(reference().as_bytes())
    comparer = rex.Comparer([writing(1, 0)], reference())
    questioned = writing(1, 1)
    assert comparer.compare(questioned) == rex.Comparer([writing(1, 0)], stored).compare(questioned)
    inks = [find_page_ink(load_page(np.array(by_writer(1, sheet)), 1))[0] for sheet in (1, 0)]
    similarity, _ = comparer.likeness(questioned)
    assert comparer.explain(questioned, inks).terms.sum() == pytest.approx(similarity, abs=1e-4)


def test_validation_finds_more_error_in_less_writing_and_none_that_it_should_not():
    error_rates = {group["amount"]: group["figures"]["eer"][0] for group in validate(members())}
    assert error_rates["2 words"] > error_rates["16 words"]
    mislabelled = [
        replace(member, writer=str(index % 16)) for index, member in enumerate(members())
    ]
    assert min(group["figures"]["cllr"][0] for group in validate(mislabelled)) > 0.8


def test_any_page_of_a_known_file_is_known_as_a_copy(tmp_path):
    fuller_page = by_writer(0, 1, lines=6)
    by_writer(0, 0).save(tmp_path / "both.tif", save_all=True, append_images=[fuller_page])
    both_pages = rex.read_writing(tmp_path / "both.tif")
    first_page = writing(0, 0)
    assert rex.Comparer([both_pages]).compare(first_page).log10_lr is None
    assert rex.Comparer([first_page]).compare(both_pages).log10_lr is None
    assert len(rex.Comparer([both_pages, first_page]).known) == 1
    assert len(rex.Comparer([first_page, both_pages]).known) == 2


def test_a_population_that_is_too_small_to_decide_says_so():
    small = rex.calibrate(members()[:16], "eight writers")
    finding = rex.Comparer([writing(0, 0)], small).compare(writing(0, 1))
    assert finding.decision == "inconclusive"
    assert "too few writers" in finding.warnings[-1]
