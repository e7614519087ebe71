import numpy as np
import pytest

from rex.writers.identification import shortlist
from rex.writers.identification.cotraining import cotrain
from tests.embeddings import clustered_vectors


def test_a_shortlist_names_the_writers_that_all_of_them_would(monkeypatch):
    views = np.hsplit(clustered_vectors(200, 4), 2)
    writers, sheets = np.divmod(np.arange(800), 4)
    labels = np.where(sheets == 0, writers, -1)
    *_, complete = cotrain(views, labels)
    monkeypatch.setattr(shortlist, "MAX_PAIRS", 0)
    *_, short = cotrain(views, labels)
    assert complete.scores.shape[1] == 200
    assert short.scores.shape[1] == shortlist.SHORTLIST_LENGTH
    assert np.mean(short.best == complete.best) > 0.99
    assert short.impostor_scores.std() == pytest.approx(complete.impostor_scores.std(), rel=0.1)
