import numpy as np

from rex.writers.identification.evaluation import hold_out_pages


def test_no_line_of_a_training_page_is_tested():
    random = np.random.default_rng(0)
    writers = random.choice(list("abcde"), 200).tolist()
    pages = random.integers(5, size=200).tolist()
    training_rows_by_writer, test_rows = hold_out_pages(writers, pages)
    training_rows = np.concatenate(training_rows_by_writer)
    assert sorted([*training_rows, *test_rows]) == list(range(200))
    training_pages = {(writers[row], pages[row]) for row in training_rows}
    test_pages = {(writers[row], pages[row]) for row in test_rows}
    assert training_pages.isdisjoint(test_pages)
