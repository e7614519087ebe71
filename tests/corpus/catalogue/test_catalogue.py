import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.catalogue.catalogue import Column
from tests.values import TYPED


@pytest.mark.parametrize(
    ("name", "cells", "numbers"),
    [
        ("age", ["7,5", "7.5", "-3", "１２"], [7.5, 7.5, -3, 12]),
        ("date", ["1850-03-14", "14/03/1851", "3 May 1852", "c. 980"], [1850, 1851, 1852, 980]),
        ("date", ["1850-1860", "1851", "n.d."], [1850, 1851, -1]),
        ("price", ["1,234"], None),
        ("shelfmark", ["MS 1850"], None),
        ("writer", ["007"], None),
    ],
)
def test_a_label_has_a_range_only_where_its_number_is_certain(name, cells, numbers):
    parsed = Column(name, cells).numbers
    if numbers is None:
        assert parsed is None
    else:
        assert np.nan_to_num(parsed, nan=-1).tolist() == numbers


@given(
    st.dates().filter(lambda date: date.year > 999), st.sampled_from(["%F", "%d.%m.%Y", "c. %Y"])
)
def test_any_date_ranges_by_its_year(date, date_format):
    assert Column("date", [date.strftime(date_format)]).numbers.tolist() == [date.year]


@given(st.sampled_from(["age", "date"]), st.lists(TYPED, max_size=3))
def test_any_labels_have_no_range_or_one_with_finite_ends(name, cells):
    numbers = Column(name, [*cells, "1850", "1851"]).numbers
    assert numbers is None or (numbers[-1] == 1851 and not np.isinf(numbers).any())
