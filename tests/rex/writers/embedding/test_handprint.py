import numpy as np

import rex
from rex.synthetic import random_style
from tests.pages import by_writer, handprints


def test_another_resolution_pen_and_paper_find_the_same_writer():
    hands = rex.Hands(handprints(12, 3))
    for writer in range(12):
        page = by_writer(writer, 9, size=44, pen=1.25 * random_style(writer).pen)
        faded = page.point(lambda grey: 70 + grey // 2)
        assert hands.similar(rex.embed(np.array(faded)), 1).rows[0] // 3 == writer
