import numpy as np
import pytest
from PIL import Image, ImageOps
from sklearn.metrics import adjusted_rand_score

import rex
from tests.pages import by_writer, handprints


def test_a_second_scan_is_a_duplicate():
    rotated = by_writer(2, 0).rotate(3, Image.Resampling.BICUBIC, expand=True, fillcolor=255)
    enlarged = rotated.resize([int(side * 1.4) for side in rotated.size])
    rescan = ImageOps.expand(enlarged, border=80, fill=255)
    ranking = rex.Hands(handprints(12, 3)).similar(rex.embed(np.array(rescan)))
    assert ranking.rows[ranking.duplicate].tolist() == [6]


def test_second_scans_change_no_cluster_and_are_not_tested_on():
    pages = [by_writer(writer, sheet) for writer in range(4) for sheet in range(3)]
    rescans = [page.rotate(1, Image.Resampling.BICUBIC, fillcolor=255) for page in pages]
    hands = rex.Hands(handprints(4, 3) + [rex.embed(np.array(rescan)) for rescan in rescans])
    assert adjusted_rand_score(np.arange(24) % 12 // 3, hands.group()) == 1
    one_writer_for_each_page = [str(row % 12) for row in range(24)]
    with pytest.raises(rex.InputError, match="two labelled pages"):
        next(hands.evaluate(one_writer_for_each_page))
