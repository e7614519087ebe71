from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

import rex
from rex.signatures.layouts import Origin, origin_of
from rex.signatures.methods import PUBLISHED
from rex.signatures.pen.recording import Acceleration
from rex.signatures.signature import Signature
from tests.signatures import signature

KINDS = pytest.mark.parametrize("kind", ["scan", "pen"])


def verifier(kind, count=5, method="fusion", more=()):
    return rex.Verifier([*(signature(kind, 1, own) for own in range(count)), *more], method)


@pytest.mark.parametrize(
    ("kind", "method"),
    [("scan", "fusion"), ("pen", "fusion"), *((own.kind, name) for name, own in PUBLISHED.items())],
)
def test_every_method_ranks_the_genuine_above_the_forged(kind, method):
    known = verifier(kind, 5, method)
    genuine, forged = (
        [known.verify(signature(kind, 1, own, forged)).score for own in range(5, 13)]
        for forged in (False, True)
    )
    assert np.greater.outer(genuine, forged).mean() > 0.85


@KINDS
def test_decisions_follow_and_fewer_known_signatures_say_less(kind):
    asked = [signature(kind, 1, 7), signature(kind, 1, 7, True), signature(kind, 2, 0)]
    five, one = ([verifier(kind, count).verify(own) for own in asked] for count in (5, 1))
    assert [own.decision for own in five] == ["genuine", "simulated", "simulated"]
    assert five[0].log10_lr >= one[0].log10_lr > one[1].log10_lr
    assert not any(own.warnings for own in five)


@KINDS
def test_the_reasons_add_up_to_the_score(kind):
    known, asked = verifier(kind), signature(kind, 1, 7, True)
    enrolled = known.enrolment(asked)
    reasons = enrolled.known.reasons(enrolled.compare(asked))
    assert sum(reasons.values()) == pytest.approx(known.verify(asked).score, abs=1e-4)


@pytest.mark.parametrize("count", [1, 5])
@pytest.mark.parametrize("method", ["fusion", "graphometric"])
def test_a_pasted_copy_is_never_genuine(count, method):
    image = Image.fromarray(signature("scan", 1, 0).image).rotate(
        5, Image.BICUBIC, True, fillcolor=255
    )
    copy = Signature(
        "copy", np.array(image.resize(np.multiply(image.size, 0.8).astype(int).tolist()))
    )
    verdict = verifier("scan", count, method).verify(copy)
    assert (verdict.decision, verdict.log10_lr) == ("inconclusive", None)
    assert "too like 1-0" in verdict.warnings[0]


@KINDS
def test_a_known_signature_that_is_odd_or_repeated_is_named(kind):
    for extra, warning in (
        (signature(kind, 2, 0), "2-0 does not fit"),
        (signature(kind, 1, 2), "1-2 repeats"),
    ):
        [found] = verifier(kind, more=[extra]).verify(signature(kind, 1, 7)).warnings
        assert found.startswith(warning)


def test_a_recording_is_compared_in_the_richest_form_that_all_share():
    asked = signature("pen", 1, 7)
    drawn = verifier("scan").verify(asked)
    assert (drawn.kind, drawn.decision, "as an image" in drawn.warnings[0]) == (
        "scan",
        "genuine",
        True,
    )
    assert (
        verifier("pen").verify(Signature("", replace(asked.recording, pressure=None))).decision
        == "genuine"
    )
    scores = []
    for own in (asked, signature("pen", 1, 7, True)):
        shaking = Acceleration(np.hypot(*np.diff(own.recording.points, 2, axis=0).T))
        scores.append(verifier("pen").verify(Signature("", shaking)))
    assert scores[0].score > scores[1].score
    assert scores[0].method == "acceleration-dtw"
    with pytest.raises(rex.InputError, match="needs pen data"):
        verifier("scan", 5, "strong-features").verify(signature("scan", 1, 7))


@pytest.mark.parametrize(
    ("name", "origin"),
    [
        ("full_org/original_12_3.png", Origin("12", "genuine")),
        ("full_forg/forgeries_12_3.png", Origin("12", "forged")),
        ("Hindi/007/H-S-7-F-01.tif", Origin("H-S-7", "forged")),
        ("Task2/U3S11.TXT", Origin("3", "genuine", "2")),
        ("Task2/U3S21.TXT", Origin("3", "forged")),
        ("Offline Genuine/001_01.PNG", Origin("001", "genuine")),
        ("Questioned/013/02_0113013.HWR", Origin("013", "forged")),
        ("letter.png", None),
    ],
)
def test_the_public_sets_are_read_as_distributed(name, origin):
    assert origin_of(name) == origin


@pytest.mark.parametrize("scale", [0.5, 2])
def test_another_resolution_does_not_condemn_a_genuine_signature(scale):
    image = Image.fromarray(signature("scan", 1, 7).image)
    scaled = image.resize(np.multiply(image.size, scale).astype(int).tolist())
    assert verifier("scan").verify(Signature("", np.array(scaled))).decision == "genuine"


@KINDS
def test_a_writers_own_signature_at_another_slant_is_called_disguised(kind):
    def leaning(forged):
        recording = signature("pen", 1, 7, forged).recording
        own = Signature("", replace(recording, points=recording.points @ [[1, 0], [-0.9, 1]]))
        return verifier(kind).verify(own if kind == "pen" else Signature("", own.image))

    assert (leaning(False).decision, leaning(False).log10_lr) == ("disguised", None)
    assert leaning(True).decision == "simulated"


def test_another_tilt_of_the_pen_counts_against_and_an_unrecorded_one_does_not():
    def held(attempt, lean):
        recording = signature("pen", 1, attempt).recording
        sway = 0.02 * np.sin(np.linspace(0, 9, len(recording.points)))
        return Signature("", replace(recording, tilt=np.c_[lean + sway, sway]))

    known = rex.Verifier([held(own, 0.4 + own / 100) for own in range(5)])
    assert known.verify(held(7, 0.42)).score > known.verify(held(7, -0.3)).score + 0.5
    assert known.verify(signature("pen", 1, 7)).decision == "genuine"


def test_a_recording_whose_y_runs_the_other_way_gets_the_same_score():
    known, asked = verifier("pen"), signature("pen", 1, 7)
    assert known.verify(asked.turned_over).score == known.verify(asked).score


def test_error_rates_are_those_of_the_different_known_signatures():
    repeated, one = (rex.Verifier([signature("scan", 1, 0)] * count) for count in (5, 1))
    asked = signature("scan", 1, 7)
    assert repeated.error_rates(repeated.verify(asked)) == one.error_rates(one.verify(asked))
