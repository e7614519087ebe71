import json

from hypothesis import given
from hypothesis import strategies as st

from rex.preparation import Preparation, rectangle
from tests.values import BOXES, SHARES

POLYGONS = BOXES.map(rectangle)


def short_tuples(values):
    return st.lists(values, max_size=2).map(tuple)


@given(
    st.builds(
        Preparation,
        turn=st.floats(-360, 360),
        threshold=SHARES,
        frame=st.just(()) | POLYGONS,
        include=short_tuples(POLYGONS),
        exclude=short_tuples(POLYGONS),
        lines=short_tuples(st.tuples(st.text(), POLYGONS)),
        zones=short_tuples(st.text()),
    )
)
def test_a_preparation_is_the_same_after_it_was_stored(preparation):
    stored = json.loads(json.dumps(preparation.as_json()))
    assert stored == preparation.as_json()
    assert {Preparation.of(stored)} == {preparation}  # A set shows that it can be hashed, too.
