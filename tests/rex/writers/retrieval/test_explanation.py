import numpy as np
import pytest

import rex
from rex.ink.find import find_ink
from tests.pages import by_writer, handprints


def test_the_explanation_adds_up_to_the_score_and_points_at_ink():
    hands = rex.Hands(handprints(12, 3))
    pages = [np.array(by_writer(1, sheet)) for sheet in (0, 1)]  # rows 3 and 4
    explanation = hands.explain(3, 4, [find_ink(page) for page in pages])
    ranking = hands.similar(3)
    assert explanation.terms.sum() == pytest.approx(ranking.direct[ranking.rows == 4][0], abs=1e-4)
    best_shape = explanation.shared[0]
    assert best_shape.adds == explanation.terms.max() > explanation.differing[0].adds
    assert best_shape.share < 0.25
    for page, stretches in zip(pages, best_shape.instances, strict=True):
        x, y = np.concatenate(stretches).astype(int).T
        diagonal_neighbours = [page[y + dy, x + dx] for dy in (-1, 1) for dx in (-1, 1)]
        assert np.minimum.reduce(diagonal_neighbours).mean() < 100
