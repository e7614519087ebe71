import json

from hypothesis import given
from hypothesis import strategies as st

from rex.preparation import Preparation, rectangle
from tests.values import BOXES, SHARES

POLYGONS = BOXES.map(rectangle)


def some(values):
    return st.lists(values, max_size=2).map(tuple)


@given(
    st.builds(
        Preparation,
        turn=st.floats(-360, 360),
        threshold=SHARES,
        frame=st.just(()) | POLYGONS,
        include=some(POLYGONS),
        exclude=some(POLYGONS),
        lines=some(st.tuples(st.text(), POLYGONS)),
        zones=some(st.text()),
    )
)
def test_a_preparation_is_the_same_after_it_was_stored(preparation):
    stored = json.loads(json.dumps(preparation.as_json()))
    assert (stored, {Preparation.of(stored)}) == (preparation.as_json(), {preparation})
