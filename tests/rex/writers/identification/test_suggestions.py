import numpy as np
import pytest

import rex
from rex.writers.identification.methods import METHODS, Method
from rex.writers.identification.rounds import Round, all_candidates, scores_below_best
from rex.writers.identification.suggestions import identify
from tests.pages import handprints


def partial_labels(writers, known_writers, labelled_sheets=1):
    """Of three sheets to a writer, label the first few, and only for the first few writers."""
    return [
        f"{writer:02}" if sheet < labelled_sheets and writer < known_writers else None
        for writer in range(writers)
        for sheet in range(3)
    ]


def is_right(suggestion):
    return suggestion.writer == f"{suggestion.row // 3:02}"


@pytest.mark.parametrize("method", METHODS)
def test_one_labelled_page_to_a_writer_names_the_rest(method):
    reports = []
    hands = rex.Hands(handprints(12, 3))
    suggestions = hands.identify(partial_labels(12, known_writers=12), method, reports.append)
    assert np.mean([is_right(suggestion) for suggestion in suggestions]) > 0.9
    assert len(suggestions) == 24
    assert [report.adopted > 0 for report in reports] == [False] + [True] * METHODS[method].rounds


@pytest.mark.parametrize(("writers", "known_writers"), [(6, 4), (3, 2)])
def test_a_stranger_gets_none_of_these(writers, known_writers):
    hands = rex.Hands(handprints(writers, 3))
    for suggestion in hands.identify(partial_labels(writers, known_writers)):
        is_stranger = suggestion.row // 3 >= known_writers
        assert suggestion.none_of_these == is_stranger == (suggestion.confidence < 0.5)


def test_rounds_that_do_harm_are_not_kept():
    def right_twice_and_then_wrong(views, labels, rounds):
        truth = np.arange(36) // 3
        for number in range(rounds + 1):
            predicted = truth if number < 2 else (truth + 1) % 12
            scores = np.eye(12)[predicted]
            yield Round(
                all_candidates(labels),
                scores,
                scores_below_best(scores),
                stranger=np.zeros(36),
                adopted=labels < 0,
                votes=(predicted, predicted),
            )

    method = Method("", right_twice_and_then_wrong, rounds=3, published=False)
    records = rex.Hands(handprints(12, 3)).records
    writers = partial_labels(12, known_writers=12, labelled_sheets=2)
    reports = []
    suggestions = identify(method, [], records, writers, reports.append)
    assert [report.accuracy for report in reports] == [1, 1, 0, 0]
    assert all(map(is_right, suggestions))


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
