from contextlib import suppress

from hypothesis import given
from hypothesis import strategies as st

from corpus.hands.piles import Arrangement
from rex.errors import InputError
from tests.values import TYPED

NODES = st.lists(st.integers(0, 400_000), min_size=1, max_size=4).map(tuple)


@given(st.none() | st.integers(1, 10**5), st.just(()) | NODES, st.lists(NODES).map(tuple))
def test_an_arrangement_reads_back_from_its_address(hands, split, merged):
    arrangement = Arrangement(hands, split, merged)
    assert Arrangement.parse(arrangement.as_parameters()) == arrangement


@given(st.dictionaries(st.sampled_from(["hands", "split", "merge"]), TYPED))
def test_any_address_gives_an_arrangement_that_can_be_linked_to_or_is_refused(given):
    with suppress(InputError):
        found = Arrangement.parse(given)
        assert Arrangement.parse(found.as_parameters()) == found
