import math
from contextlib import suppress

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
    lower, upper = (space + str(own).replace("-", minus) + space for own in (low, high))
    given = {f"min.{case(name)}": lower, f"max.{name}": upper, f"to.{case('Age')}": upper}
    found = Query.parse(given | {"by": case(name), "q": space})
    assert found == Query(name, ranges={name: (low, high)}, label_ranges={"age": (-math.inf, high)})


@sharing_fixtures
@given(st.dictionaries(st.sampled_from(KEYS), TYPED, max_size=3))
def test_any_parameters_choose_documents_or_are_refused(letters, given):
    with suppress(InputError):
        rows = Query.parse(given).rows(catalogue_of(letters)).tolist()
        assert sorted(rows) == sorted({*rows} & {*range(5)})


@given(TYPED)
def test_a_whole_number_fits_the_database_or_is_refused(text):
    with suppress(InputError):
        found = whole_number({"top": text}, "top")
        assert 1 <= found < 2**63 if text.strip() else found is None
