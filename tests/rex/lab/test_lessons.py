"""Each lesson's claim, on the very set-ups that its page shows."""

import numpy as np
import pytest

from corpus.lab import reading
from rex.lab.lessons import LESSONS
from rex.lab.shapes import shape_named

NOISE = 0.06  # between two readings of one small sample, whose points fall elsewhere on the grid


def profile(**given):
    return np.array(reading(given, None)["profile"])


def both(name):
    return profile(**LESSONS[name].before), profile(**LESSONS[name].after)


def apart(one, other):
    """The share of the contour that would have to turn."""
    return np.abs(one - other).sum() / 2


def values(name, descriptor):
    return [
        reading(own, None)["values"][descriptor]
        for own in (LESSONS[name].before, LESSONS[name].after)
    ]


def test_whole_pixels_give_circles_peaks_along_the_grid():
    smooth, raster = both("raster")
    assert smooth.max() < 1.45 / 180
    assert raster[[0, 90]].min() > 1.6 / 180


def test_a_rotation_shifts_the_profile():
    before, after = both("rotation")
    assert apart(np.roll(before, 25), after) < NOISE < 0.15 < apart(before, after)


def test_scrambling_changes_nothing():
    assert apart(*both("scrambling")) < NOISE
    assert (
        len(
            {
                reading(own | {"picture": "yes"}, None)["path"]
                for own in (LESSONS["scrambling"].before, LESSONS["scrambling"].after)
            }
        )
        == 2
    )


def test_the_profile_does_not_say_where():
    one, other = both("localisation")
    assert apart(one, other) < NOISE < 0.2 < apart(one, profile(shape="strokes"))


def test_a_half_turn_changes_nothing():
    before, after = both("half-turn")
    assert apart(before, after) < NOISE < 0.2 < apart(before, profile(shape="arches", rotate="90"))


def test_straight_strokes_pass_for_circles():
    assert min(values("neighbourhood", "roundness")) > 99


def test_shapes_add_up_by_their_length():
    lengths = [len(shape_named(own).points) for own in ("zigzags", "circles")]
    alone, together = both("additivity")
    assert (
        apart(np.average([alone, profile(shape="circles")], 0, lengths), together)
        < NOISE
        < apart(alone, together)
    )


def test_a_shear_costs_roundness():
    (upright, sheared), slants = values("shear", "roundness"), values("shear", "slant")
    assert sheared < upright - 5
    assert np.diff(np.tan(np.radians(slants)))[0] == pytest.approx(np.tan(np.radians(40)), abs=0.05)


def test_a_mirror_turns_the_slant_round():
    assert reading({"shape": "zigzags", "shear": "20"}, None)["values"]["slant"] > 10
    assert (
        apart(profile(shape="writing", mirror="on"), np.roll(profile(shape="writing")[::-1], 1))
        < NOISE
    )
