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
    found = Column(name, cells).numbers
    assert numbers == (found if found is None else np.nan_to_num(found, nan=-1).tolist())


@given(st.dates().filter(lambda own: own.year > 999), st.sampled_from(["%F", "%d.%m.%Y", "c. %Y"]))
def test_any_date_ranges_by_its_year(date, form):
    assert Column("date", [date.strftime(form)]).numbers.tolist() == [date.year]


@given(st.sampled_from(["age", "date"]), st.lists(TYPED, max_size=3))
def test_any_labels_have_no_range_or_one_with_finite_ends(name, cells):
    found = Column(name, [*cells, "1850", "1851"]).numbers
    assert found is None or (found[-1] == 1851 and not np.isinf(found).any())
