import numpy as np
import pytest

import rex
from rex.writers.evaluation import split
from rex.writers.identification import identify
from rex.writers.methods import METHODS, Method
from rex.writers.rounds import Round, every_writer, not_best
from tests.pages import handprints


def labels(writers, sheets, known, each=1):
    rows = (divmod(row, sheets) for row in range(writers * sheets))
    return [f"{writer:02}" if sheet < each and writer < known else None for writer, sheet in rows]


@pytest.mark.parametrize("method", METHODS)
def test_one_labelled_page_to_a_writer_names_the_rest(method):
    rounds = []
    found = rex.Hands(handprints(12, 3)).identify(labels(12, 3, 12), method, rounds.append)
    assert np.mean([own.writer == f"{own.row // 3:02}" for own in found]) > 0.9
    assert len(found) == 24
    assert [own.adopted > 0 for own in rounds] == [False] + [True] * METHODS[method].rounds


@pytest.mark.parametrize(("writers", "known"), [(6, 4), (3, 2)])
def test_a_stranger_gets_none_of_these(writers, known):
    for own in rex.Hands(handprints(writers, 3)).identify(labels(writers, 3, known)):
        assert own.none_of_these == (own.row // 3 >= known) == (own.confidence < 0.5)


def test_rounds_that_do_harm_are_not_kept():
    def harmful(views, known, rounds):
        for number in range(rounds + 1):
            scores = np.eye(12)[(np.arange(36) // 3 + (number > 1)) % 12]
            votes = (scores.argmax(1),) * 2
            yield Round(
                every_writer(known), scores, not_best(scores), np.zeros(36), known < 0, votes
            )

    rounds, records = [], rex.Hands(handprints(12, 3)).records
    found = identify(
        Method("", harmful, 3, False), [], records, labels(12, 3, 12, 2), rounds.append
    )
    assert [own.accuracy for own in rounds] == [1, 1, 0, 0]
    assert all(own.writer == f"{own.row // 3:02}" for own in found)


@pytest.mark.parametrize(
    ("writers", "advice"),
    [
        ([None] * 3, "Label one each"),
        (["A", "A", None], "another writer"),
        (["A", "B", "B"], "Import some that have none"),
        (["A"], "Import more"),
    ],
)
def test_too_few_labels_are_told_what_to_add(writers, advice):
    with pytest.raises(rex.InputError, match=advice):
        rex.Hands(handprints(2, 3)[: len(writers)]).identify(writers)


def test_no_line_of_a_training_page_is_tested():
    random = np.random.default_rng(0)
    writers, pages = random.choice(list("abcde"), 200).tolist(), random.integers(5, size=200)
    training, tested = split(writers, pages.tolist())
    used = np.concatenate(training)
    assert sorted([*used, *tested]) == list(range(200))
    assert {(writers[at], pages[at]) for at in used}.isdisjoint(
        (writers[at], pages[at]) for at in tested
    )
