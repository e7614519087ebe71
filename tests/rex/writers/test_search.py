import numpy as np
import pytest
from PIL import Image, ImageOps

import rex
from rex.ink.find import find_ink
from rex.synthetic import random_style
from tests.pages import by_writer, handprints


@pytest.mark.parametrize("method", ["handprint", "profile"])
@pytest.mark.parametrize("writers", [2, 12])
def test_a_writers_other_pages_come_first(writers, method):
    hands = rex.Hands(handprints(writers, 3))
    for row, found in enumerate(hands.all_similar(2, method)):
        assert set(found.rows) == {*range(row // 3 * 3, row // 3 * 3 + 3)} - {row}
        assert not found.duplicate.any()
        assert np.allclose(hands.similar(row, 2, method).scores, found.scores, atol=1e-4)


def test_another_resolution_pen_and_paper_find_the_same_writer():
    hands = rex.Hands(handprints(12, 3))
    for writer in range(12):
        page = by_writer(writer, 9, size=44, pen=1.25 * random_style(writer).pen)
        query = rex.embed(np.array(page.point(lambda grey: 70 + grey // 2)))
        assert hands.similar(query, 1).rows[0] // 3 == writer


def test_a_match_stands_out_only_if_the_writer_is_there():
    hands = rex.Hands(handprints(6, 3))
    for writer, expected in ((3, True), (5, True), (8, False), (9, False)):
        query = rex.embed(np.array(by_writer(writer, 9)))
        assert hands.stands_out(query, hands.similar(query).rows[0]) == expected


def test_a_second_scan_is_a_duplicate():
    rescan = by_writer(2, 0).rotate(3, Image.Resampling.BICUBIC, True, fillcolor=255)
    rescan = ImageOps.expand(
        rescan.resize(np.multiply(rescan.size, 1.4).astype(int).tolist()), 80, 255
    )
    found = rex.Hands(handprints(12, 3)).similar(rex.embed(np.array(rescan)))
    assert found.rows[found.duplicate].tolist() == [6]


def test_filters_leave_out_rows_and_a_lone_document_is_told_what_to_add():
    hands = rex.Hands(handprints(2, 3))
    assert set(hands.similar(0, among=np.arange(6) > 3).rows) == {4, 5}
    whole, part = hands.similar(0), hands.similar(0, among=[0, 0, 0, 0, 1, 0])
    assert part.scores.tolist() == whole.scores[whole.rows == 4].tolist()
    with pytest.raises(rex.InputError, match="Import others"):
        next(rex.Hands(handprints(2, 3)[:1]).all_similar())


def test_the_explanation_adds_up_to_the_score_and_points_at_ink():
    hands, pages = rex.Hands(handprints(12, 3)), [np.array(by_writer(1, own)) for own in (0, 1)]
    why, found = hands.explain(3, 4, [find_ink(own) for own in pages]), hands.similar(3)
    assert why.terms.sum() == pytest.approx(found.direct[found.rows == 4][0], abs=1e-4)
    assert why.shared[0].adds == why.terms.max() > why.differing[0].adds
    assert why.shared[0].share < 0.25
    for page, stretches in zip(pages, why.shared[0].instances, strict=True):
        x, y = np.concatenate(stretches).astype(int).T
        assert (
            np.minimum.reduce([page[y + a, x + b] for a in (-1, 1) for b in (-1, 1)]).mean() < 100
        )
