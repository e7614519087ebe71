import math

from hypothesis import given
from hypothesis import strategies as st

from corpus.catalogue.catalogue import catalogue_of
from corpus.catalogue.query import Query, whole_number
from rex.descriptors import DESCRIPTORS
from rex.errors import InputError
from tests.values import CASES, SPACES, TYPED, sharing_fixtures

LIMITS = st.floats(allow_nan=False, allow_infinity=False)
KEYS = ["by", "order", "q", "is.place", "min.slant", "max.Slant", "from.age", "to.place", "is."]


@given(st.sampled_from([*DESCRIPTORS]), LIMITS, LIMITS, st.sampled_from("-−"), SPACES, CASES)
def test_any_range_reads_back_as_it_was_typed(name, low, high, minus, space, case):
    lower, upper = (space + str(limit).replace("-", minus) + space for limit in (low, high))
    limits = {f"min.{case(name)}": lower, f"max.{name}": upper, f"to.{case('Age')}": upper}
    query = Query.parse(limits | {"by": case(name), "q": space})
    assert query == Query(name, ranges={name: (low, high)}, label_ranges={"age": (-math.inf, high)})


@sharing_fixtures
@given(st.dictionaries(st.sampled_from(KEYS), TYPED, max_size=3))
def test_any_parameters_choose_documents_or_are_refused(letters, parameters):
    catalogue = catalogue_of(letters)
    try:
        rows = Query.parse(parameters).rows(catalogue).tolist()
    except InputError:
        return
    assert len(set(rows)) == len(rows)
    assert set(rows) <= set(range(5))


@given(TYPED)
def test_a_whole_number_fits_the_database_or_is_refused(text):
    try:
        number = whole_number({"top": text}, "top")
    except InputError:
        assert text.strip(), "A blank parameter is never refused."
        return
    if text.strip():
        assert 1 <= number < 2**63
    else:
        assert number is None


@given(st.integers(1, 10**9), SPACES)
def test_a_whole_number_reads_back_as_it_was_typed(number, space):
    assert whole_number({"top": f"{space}{number}{space}"}, "top") == number
