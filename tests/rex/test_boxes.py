from contextlib import suppress

from hypothesis import example, given
from hypothesis import strategies as st

from rex.boxes import in_pixels, parse_box
from rex.errors import InputError
from tests.values import BOXES, SPACES, mistyped


@given(BOXES, SPACES)
def test_a_box_reads_back_as_it_was_typed(box, space):
    assert parse_box(f",{space}".join(map(str, box))) == box


@given(mistyped("0.1,0.2,0.9,1") | BOXES.map(lambda box: str(box)[1:-1]), st.integers(1, 5000))
@example("0.999,0.999,1,1", 100)
def test_any_text_is_some_pixels_of_the_page_or_is_refused(text, side):
    with suppress(InputError):
        left, top, right, bottom = in_pixels(parse_box(text), (side, side))
        assert 0 <= left < right <= side
        assert 0 <= top < bottom <= side
