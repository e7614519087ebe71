"""The co-training paper's table: accuracy before and after co-training, with ever fewer labels.

A third of each writer's pages are held out whole, so no line is tested whose page was trained on.
Test documents take part in co-training without their labels, as unlabelled documents do in use.
"""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from rex.errors import InputError
from rex.evidence.bootstrap import percentile_interval, resample_writers
from rex.writers.identification.methods import Method
from rex.writers.identification.suggestions import encode_writers

# The share of the training labels that each row of the table keeps.
LABEL_SHARES = {"all": 1, "half": 1 / 2, "quarter": 1 / 4, "tenth": 1 / 10}
RESAMPLES = 1000


@dataclass(frozen=True)
class Result:
    """One row of the table.

    Each accuracy is in per cent. The ends of its 95% interval over writers follow it, if any.
    """

    labels: str  # a key of LABEL_SHARES
    labelled: int  # documents
    tested: int  # documents
    baseline: tuple[float, ...]
    cotraining: tuple[float, ...]
    gain: tuple[float, ...]


def hold_out_pages(
    writers: Sequence[str | None], pages: Sequence[Hashable]
) -> tuple[list[np.ndarray], np.ndarray]:
    """Split the labelled rows into training and test rows, keeping each page on one side.

    Parameters
    ----------
    writers : sequence of str or None
        Each row's writer, where it is known.
    pages : sequence
        A key for each row, which is equal for rows of one page.

    Returns
    -------
    training_rows : list of ndarray of int
        Each writer's, shuffled. The writers are in the order of their names.
    test_rows : ndarray of int
    """
    names, labels = encode_writers(writers)
    pages_by_writer: list[dict[Hashable, list[int]]] = [{} for _ in names]
    for row in np.flatnonzero(labels >= 0).tolist():
        pages_by_writer[labels[row]].setdefault(pages[row], []).append(row)
    random = np.random.default_rng(0)
    training_rows = []
    test_rows = []
    for rows_by_page in pages_by_writer:
        shuffled_pages = list(rows_by_page.values())
        random.shuffle(shuffled_pages)
        test_count = round(len(shuffled_pages) / 3)
        test_rows += [row for page in shuffled_pages[:test_count] for row in page]
        remaining_rows = [row for page in shuffled_pages[test_count:] for row in page]
        training_rows.append(random.permutation(remaining_rows))
    if len(set(labels[test_rows])) < 2:
        raise InputError("An evaluation needs two or more writers with two labelled pages each.")
    return training_rows, np.array(test_rows)


def evaluate(
    method: Method,
    views: list[np.ndarray],
    writers: Sequence[str | None],
    pages: Sequence[Hashable],
) -> Iterator[Result]:
    """Measure a method's held-out accuracy with each share of the training labels.

    Parameters
    ----------
    method : Method
    views : list of ndarray
        The two arrays of N rows that the method learns from.
    writers, pages : sequence
        Each row's writer and page, as `hold_out_pages` takes them.

    Yields
    ------
    Result
        One for each of LABEL_SHARES. Every writer keeps one label at least.
    """
    _, truth = encode_writers(writers)
    training_rows, test_rows = hold_out_pages(writers, pages)
    test_writers = truth[test_rows]
    for name, share in LABEL_SHARES.items():
        labels = np.full(len(truth), -1)
        for writer, rows in enumerate(training_rows):
            kept_count = max(1, round(share * len(rows)))
            labels[rows[:kept_count]] = writer
        correct_by_round = [
            (state.best[test_rows] == test_writers).astype(int)
            for state in method.run(views, labels)
        ]
        before, after = correct_by_round[0], correct_by_round[-1]
        yield Result(
            labels=name,
            labelled=int((labels >= 0).sum()),
            tested=len(test_rows),
            baseline=_percent_with_interval(before, test_writers),
            cotraining=_percent_with_interval(after, test_writers),
            gain=_percent_with_interval(after - before, test_writers),
        )


def _percent_with_interval(values: np.ndarray, writers: np.ndarray) -> tuple[float, ...]:
    """Return the mean of the values in per cent, and its bootstrap interval over writers."""
    _, writer_indices = np.unique(writers, return_inverse=True)
    sums = np.bincount(writer_indices, values)
    counts = np.bincount(writer_indices)
    draws = resample_writers(len(sums), RESAMPLES)
    interval = percentile_interval(sums[draws].sum(axis=1) / counts[draws].sum(axis=1))
    return tuple(round(100 * float(share), 1) for share in (values.mean(), *interval))
