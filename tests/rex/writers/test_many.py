"""The methods for very many documents, against the plain ones that they stand in for."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import linkage

import rex
from rex.writers import linkage as own_linkage
from rex.writers import nearest, shortlist, space
from rex.writers.cotraining import cotrain
from rex.writers.vectors import unit
from tests.pages import handprints


def in_piles(piles, each, seed=0):
    random = np.random.default_rng(seed)
    centres = np.repeat(random.normal(size=(piles, 24)), each, axis=0)
    return unit(centres + 0.4 * random.normal(size=centres.shape)).astype(np.float32)


@given(st.integers(1, 6), st.integers(2, 30), st.integers(0, 99))
def test_linkage_without_slack_is_scipys(piles, each, seed):
    vectors = in_piles(piles, each, seed).astype(float)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(own_linkage, "SLACK", 1e-6)
        merges, products = own_linkage.average_linkage(vectors)
    joins = linkage(vectors, "average", "cosine")
    assert 1 - products == pytest.approx(joins[:, 2], abs=1e-5)
    assert sorted(merges.ravel()) == list(range(2 * len(vectors) - 2))
    assert (merges.max(axis=1) < np.arange(len(merges)) + len(vectors)).all()


def test_cells_find_nearly_all_true_neighbours():
    vectors = in_piles(2000, 5)
    rows, products = nearest.nearest_others(vectors, 4)
    true = np.argsort(-vectors[:500] @ vectors.T)[:, 1:5]
    assert np.mean(rows[:500] == true) > 0.98
    assert products == pytest.approx(np.vecdot(vectors[rows], vectors[:, None]), abs=1e-5)


def test_very_many_equal_rows_still_have_neighbours():
    rows, products = nearest.nearest_others(np.ones((6000, 2), np.float32), 4)
    assert (products == 2).all()
    assert (rows != np.arange(6000)[:, None]).all()


def test_a_shortlist_names_the_writers_that_all_of_them_would(monkeypatch):
    vectors, truth = in_piles(200, 4), np.arange(800) // 4
    views, known = np.hsplit(vectors, 2), np.where(np.arange(800) % 4, -1, truth)
    *_, whole = cotrain(views, known)
    monkeypatch.setattr(shortlist, "MOST_PAIRS", 0)
    *_, short = cotrain(views, known)
    assert (whole.scores.shape[1], short.scores.shape[1]) == (200, shortlist.LENGTH)
    assert np.mean(short.best == whole.best) > 0.99
    assert short.others.std() == pytest.approx(whole.others.std(), rel=0.1)


@pytest.mark.parametrize(("first", "reused"), [(34, True), (20, False)])
def test_hands_that_are_extended_equal_those_made_at_once(first, reused, monkeypatch):
    monkeypatch.setattr(space, "MOST_FITTED", 8)
    every = handprints(12, 3)[:35]
    before = rex.Hands(every[:first])
    assert len(before.places) == first
    after = before.extended(every[first:])
    assert after.places == pytest.approx(rex.Hands(every).places, abs=1e-5)
    assert (after.space is before.space) == reused
