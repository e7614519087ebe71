"""Each lesson's claim, on the very set-ups that its page shows."""

import numpy as np
import pytest

from corpus.classes.lab import run_experiment
from rex.lab.lessons import LESSONS
from rex.lab.shapes import shape_named

NOISE = 0.06  # between two readings of one small sample, whose points fall elsewhere on the grid


def profile(**setup):
    return np.array(run_experiment(setup, None)["profile"])


def setups_of(lesson):
    return LESSONS[lesson].before, LESSONS[lesson].after


def profiles_of(lesson):
    return [profile(**setup) for setup in setups_of(lesson)]


def values_of(lesson, descriptor):
    return [run_experiment(setup, None)["values"][descriptor] for setup in setups_of(lesson)]


def distance(first, second):
    """The total variation distance, which is the share of the contour that would have to turn."""
    return np.abs(first - second).sum() / 2


def test_whole_pixels_give_circles_peaks_along_the_grid():
    smooth, raster = profiles_of("raster")
    assert smooth.max() < 1.45 / 180
    assert raster[[0, 90]].min() > 1.6 / 180


def test_a_rotation_shifts_the_profile():
    before, after = profiles_of("rotation")
    assert distance(np.roll(before, 25), after) < NOISE < 0.15 < distance(before, after)


def test_scrambling_changes_nothing():
    assert distance(*profiles_of("scrambling")) < NOISE
    ordered, scrambled = (
        run_experiment(setup | {"picture": "yes"}, None)["path"]
        for setup in setups_of("scrambling")
    )
    assert ordered != scrambled


def test_the_profile_does_not_say_where():
    one_line, scattered = profiles_of("localisation")
    upright = profile(shape="strokes")
    assert distance(one_line, scattered) < NOISE < 0.2 < distance(one_line, upright)


def test_a_half_turn_changes_nothing():
    before, after = profiles_of("half-turn")
    quarter_turn = profile(shape="arches", rotate="90")
    assert distance(before, after) < NOISE < 0.2 < distance(before, quarter_turn)


def test_straight_strokes_pass_for_circles():
    assert min(values_of("neighbourhood", "roundness")) > 99


def test_shapes_add_up_by_their_length():
    lengths = [len(shape_named(shape).points) for shape in ("zigzags", "circles")]
    zigzags, together = profiles_of("additivity")
    expected = np.average([zigzags, profile(shape="circles")], axis=0, weights=lengths)
    assert distance(expected, together) < NOISE < distance(zigzags, together)


def test_a_shear_costs_roundness():
    upright, sheared = values_of("shear", "roundness")
    assert sheared < upright - 5
    tangent_before, tangent_after = np.tan(np.radians(values_of("shear", "slant")))
    assert tangent_after - tangent_before == pytest.approx(np.tan(np.radians(40)), abs=0.05)


def test_a_mirror_turns_the_slant_round():
    assert run_experiment({"shape": "zigzags", "shear": "20"}, None)["values"]["slant"] > 10
    expected = np.roll(profile(shape="writing")[::-1], 1)
    assert distance(profile(shape="writing", mirror="on"), expected) < NOISE
