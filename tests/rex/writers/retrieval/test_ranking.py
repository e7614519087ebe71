import numpy as np
import pytest

import rex
from tests.pages import by_writer, handprints


@pytest.mark.parametrize("method", ["handprint", "profile"])
@pytest.mark.parametrize("writers", [2, 12])
def test_a_writers_other_pages_come_first(writers, method):
    hands = rex.Hands(handprints(writers, 3))
    for row, ranking in enumerate(hands.all_similar(2, method)):
        first_page = row // 3 * 3
        assert set(ranking.rows) == set(range(first_page, first_page + 3)) - {row}
        assert not ranking.duplicate.any()
        assert np.allclose(hands.similar(row, 2, method).scores, ranking.scores, atol=1e-4)


def test_a_match_stands_out_only_if_the_writer_is_there():
    hands = rex.Hands(handprints(6, 3))
    for writer, expected in ((3, True), (5, True), (8, False), (9, False)):
        query = rex.embed(np.array(by_writer(writer, 9)))
        assert hands.stands_out(query, hands.similar(query).rows[0]) == expected


def test_a_filter_leaves_out_rows_and_changes_no_score():
    hands = rex.Hands(handprints(2, 3))
    assert set(hands.similar(0, among=np.arange(6) > 3).rows) == {4, 5}
    unfiltered = hands.similar(0)
    filtered = hands.similar(0, among=[0, 0, 0, 0, 1, 0])
    assert filtered.scores.tolist() == unfiltered.scores[unfiltered.rows == 4].tolist()


def test_a_lone_document_is_told_what_to_add():
    with pytest.raises(rex.InputError, match="Import others"):
        next(rex.Hands(handprints(2, 3)[:1]).all_similar())
