from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

import rex
from rex.signatures.methods import PUBLISHED
from rex.signatures.pen.recording import Acceleration
from rex.signatures.signature import Signature
from tests.signatures import signature

KINDS = pytest.mark.parametrize("kind", ["scan", "pen"])
METHODS = [("scan", "fusion"), ("pen", "fusion")]
METHODS += [(method.kind, name) for name, method in PUBLISHED.items()]


def verifier_of(kind, count=5, method="fusion", extra=()):
    """The known signatures are the first attempts of writer 1."""
    known = [signature(kind, 1, attempt) for attempt in range(count)]
    return rex.Verifier([*known, *extra], method)


def rescaled(image, scale):
    return np.array(image.resize(np.multiply(image.size, scale).astype(int).tolist()))


@pytest.mark.parametrize(("kind", "method"), METHODS)
def test_every_method_ranks_the_genuine_above_the_forged(kind, method):
    verifier = verifier_of(kind, 5, method)

    def scores(forged):
        questioned = [signature(kind, 1, attempt, forged) for attempt in range(5, 13)]
        return [verdict.score for verdict in map(verifier.verify, questioned)]

    assert np.greater.outer(scores(forged=False), scores(forged=True)).mean() > 0.85


@KINDS
def test_decisions_follow_and_fewer_known_signatures_say_less(kind):
    questioned = [signature(kind, 1, 7), signature(kind, 1, 7, forged=True), signature(kind, 2, 0)]
    from_five = list(map(verifier_of(kind, 5).verify, questioned))
    from_one = list(map(verifier_of(kind, 1).verify, questioned))
    assert [verdict.decision for verdict in from_five] == ["genuine", "simulated", "simulated"]
    assert from_five[0].log10_lr >= from_one[0].log10_lr > from_one[1].log10_lr
    assert not any(verdict.warnings for verdict in from_five)


@KINDS
def test_the_reasons_add_up_to_the_score(kind):
    verifier = verifier_of(kind)
    questioned = signature(kind, 1, 7, forged=True)
    enrolment = verifier.enrolment(questioned)
    reasons = enrolment.known.reasons(enrolment.compare(questioned))
    assert sum(reasons.values()) == pytest.approx(verifier.verify(questioned).score, abs=1e-4)


@pytest.mark.parametrize("count", [1, 5])
@pytest.mark.parametrize("method", ["fusion", "graphometric"])
def test_a_pasted_copy_is_never_genuine(count, method):
    original = Image.fromarray(signature("scan", 1, 0).image)
    turned = original.rotate(5, Image.BICUBIC, expand=True, fillcolor=255)
    verdict = verifier_of("scan", count, method).verify(Signature("copy", rescaled(turned, 0.8)))
    assert (verdict.decision, verdict.log10_lr) == ("inconclusive", None)
    assert "too like 1-0" in verdict.warnings[0]


@KINDS
def test_a_known_signature_that_is_odd_or_repeated_is_named(kind):
    for extra, expected in (
        (signature(kind, 2, 0), "2-0 does not fit"),
        (signature(kind, 1, 2), "1-2 repeats"),
    ):
        [warning] = verifier_of(kind, extra=[extra]).verify(signature(kind, 1, 7)).warnings
        assert warning.startswith(expected)


def test_a_recording_is_drawn_to_be_compared_with_scans():
    verdict = verifier_of("scan").verify(signature("pen", 1, 7))
    assert (verdict.kind, verdict.decision) == ("scan", "genuine")
    assert "as an image" in verdict.warnings[0]


def test_a_recording_without_pressure_is_compared_with_those_that_have_it():
    recording = replace(signature("pen", 1, 7).recording, pressure=None)
    assert verifier_of("pen").verify(Signature("", recording)).decision == "genuine"


def test_acceleration_alone_is_compared_with_recordings():
    def verify(forged):
        points = signature("pen", 1, 7, forged).recording.points
        acceleration = Acceleration(np.hypot(*np.diff(points, 2, axis=0).T))
        return verifier_of("pen").verify(Signature("", acceleration))

    genuine = verify(forged=False)
    assert genuine.score > verify(forged=True).score
    assert genuine.method == "acceleration-dtw"


def test_a_method_for_pens_refuses_scans():
    with pytest.raises(rex.InputError, match="needs pen data"):
        verifier_of("scan", 5, "strong-features").verify(signature("scan", 1, 7))


@pytest.mark.parametrize("scale", [0.5, 2])
def test_another_resolution_does_not_condemn_a_genuine_signature(scale):
    image = Image.fromarray(signature("scan", 1, 7).image)
    assert verifier_of("scan").verify(Signature("", rescaled(image, scale))).decision == "genuine"


@KINDS
def test_a_writers_own_signature_at_another_slant_is_called_disguised(kind):
    def verify_slanted(forged):
        recording = signature("pen", 1, 7, forged).recording
        slanted = Signature("", replace(recording, points=recording.points @ [[1, 0], [-0.9, 1]]))
        return verifier_of(kind).verify(slanted if kind == "pen" else Signature("", slanted.image))

    disguised = verify_slanted(forged=False)
    assert (disguised.decision, disguised.log10_lr) == ("disguised", None)
    assert verify_slanted(forged=True).decision == "simulated"


def test_another_tilt_of_the_pen_counts_against_and_an_unrecorded_one_does_not():
    def tilted(attempt, lean):
        recording = signature("pen", 1, attempt).recording
        sway = 0.02 * np.sin(np.linspace(0, 9, len(recording.points)))
        return Signature("", replace(recording, tilt=np.c_[lean + sway, sway]))

    verifier = rex.Verifier([tilted(attempt, 0.4 + attempt / 100) for attempt in range(5)])
    assert verifier.verify(tilted(7, 0.42)).score > verifier.verify(tilted(7, -0.3)).score + 0.5
    assert verifier.verify(signature("pen", 1, 7)).decision == "genuine"


def test_a_recording_whose_y_runs_the_other_way_gets_the_same_score():
    verifier = verifier_of("pen")
    questioned = signature("pen", 1, 7)
    assert verifier.verify(questioned.turned_over).score == verifier.verify(questioned).score


def test_error_rates_are_those_of_the_different_known_signatures():
    def error_rates(copies):
        verifier = rex.Verifier([signature("scan", 1, 0)] * copies)
        return verifier.error_rates(verifier.verify(signature("scan", 1, 7)))

    assert error_rates(copies=5) == error_rates(copies=1)
