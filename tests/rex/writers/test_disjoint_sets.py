from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import DisjointSet

from rex.writers.disjoint_sets import DisjointSets

ROWS = st.integers(0, 19)


@given(st.lists(st.tuples(ROWS, ROWS)))
def test_the_sets_are_scipys_and_each_is_known_by_its_lowest_row(pairs):
    sets = DisjointSets(20)
    expected = DisjointSet(range(20))
    for first, second in pairs:
        sets.merge(first, second)
        expected.merge(first, second)
    assert [sets.find(row) for row in range(20)] == [min(expected.subset(row)) for row in range(20)]
    assert sets.representatives() == sorted(map(min, expected.subsets()))
