import numpy as np
import pytest

from rex.writers.neighbours import nearest_neighbours
from tests.embeddings import clustered_vectors


def test_cells_find_nearly_all_true_neighbours():
    vectors = clustered_vectors(2000, 5)
    rows, products = nearest_neighbours(vectors, 4)
    true_rows = np.argsort(-vectors[:500] @ vectors.T)[:, 1:5]
    assert np.mean(rows[:500] == true_rows) > 0.98
    assert products == pytest.approx(np.vecdot(vectors[rows], vectors[:, None]), abs=1e-5)


def test_very_many_equal_rows_still_have_neighbours():
    rows, products = nearest_neighbours(np.ones((6000, 2), np.float32), 4)
    assert (products == 2).all()
    assert (rows != np.arange(6000)[:, None]).all()
