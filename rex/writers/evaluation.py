"""The co-training paper's table: accuracy before and after, with ever fewer labels.

A third of each writer's pages are tested, whole, so no line is tested whose page was trained on.
Test documents take part in co-training without their labels, as unlabelled documents do in use.
"""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from rex.errors import InputError
from rex.evidence.validation import ends_of
from rex.writers.identification import numbered
from rex.writers.methods import Method

SHARES = {"all": 1, "half": 1 / 2, "quarter": 1 / 4, "tenth": 1 / 10}  # of the training labels
RESAMPLES = 1000


@dataclass(frozen=True)
class Result:
    """Accuracies are in per cent, each with the ends of its 95% interval over writers, if any."""

    labels: str
    labelled: int
    tested: int
    baseline: tuple[float, ...]
    cotraining: tuple[float, ...]
    gain: tuple[float, ...]


def split(
    writers: Sequence[str | None], pages: Sequence[Hashable]
) -> tuple[list[np.ndarray], np.ndarray]:
    """Each writer's training rows, shuffled, and all the test rows."""
    names, known = numbered(writers)
    own_pages: list[dict[Hashable, list[int]]] = [{} for _ in names]
    for row in np.flatnonzero(known >= 0).tolist():
        own_pages[known[row]].setdefault(pages[row], []).append(row)
    random, training, tested = np.random.default_rng(0), [], []
    for own in own_pages:
        groups = list(own.values())
        random.shuffle(groups)
        held = (len(groups) + 1) // 3
        tested += [row for group in groups[:held] for row in group]
        training.append(random.permutation([row for group in groups[held:] for row in group]))
    if len(set(known[tested])) < 2:
        raise InputError("An evaluation needs two or more writers with two labelled pages each.")
    return training, np.array(tested)


def evaluate(
    method: Method,
    views: list[np.ndarray],
    writers: Sequence[str | None],
    pages: Sequence[Hashable],
) -> Iterator[Result]:
    """Every writer keeps one label at least."""
    _, truth = numbered(writers)
    training, tested = split(writers, pages)
    for name, share in SHARES.items():
        known = np.full(len(truth), -1)
        for writer, rows in enumerate(training):
            known[rows[: max(1, round(share * len(rows)))]] = writer
        right = [(own.best == truth)[tested] * 1 for own in method.run(views, known)]
        figures = (
            _interval(own, truth[tested]) for own in (right[0], right[-1], right[-1] - right[0])
        )
        yield Result(name, int((known >= 0).sum()), len(tested), *figures)


def _interval(values: np.ndarray, writer: np.ndarray) -> tuple[float, ...]:
    _, writer = np.unique(writer, return_inverse=True)
    sums, counts = np.bincount(writer, values), np.bincount(writer)
    drawn = np.random.default_rng(0).integers(len(sums), size=(RESAMPLES, len(sums)))
    ends = ends_of(sums[drawn].sum(axis=1) / counts[drawn].sum(axis=1))
    return tuple(round(100 * float(own), 1) for own in (values.mean(), *ends))
