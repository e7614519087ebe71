import string

import pytest

from rex.hershey import BASELINE, read_font


def test_a_glyph_has_its_bearings_and_separate_strokes():
    glyph = read_font("futural")["T"]
    assert (glyph.left, glyph.right) == (-8, 8)
    assert glyph.strokes == [[(0, -12), (0, BASELINE)], [(-7, -12), (7, -12)]]


@pytest.mark.parametrize("name", ["scripts", "futural"])
def test_every_letter_has_strokes_and_the_space_has_none(name):
    font = read_font(name)
    assert all(font[letter].strokes for letter in string.ascii_letters)
    assert not font[" "].strokes
