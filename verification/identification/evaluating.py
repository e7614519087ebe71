"""The job that evaluates identification on a collection, by holding out labelled pages."""

from collections.abc import Hashable

from corpus.models import Collection, sheet_key
from corpus.search.index import Index, index_of
from rex.errors import InputError
from rex.site.background import jobs
from rex.site.models import Job
from rex.writers.identification.evaluation import LABEL_SHARES, hold_out_pages
from rex.writers.identification.methods import METHODS, method_named
from verification.identification import runs
from verification.models import Run

# A method without rounds of co-training is a baseline, which every evaluation includes anyway.
COTRAINING_METHODS = {name: method for name, method in METHODS.items() if method.rounds}


def start(collection: Collection, method: str) -> Run:
    """Queue an evaluation, if the collection has labelled pages enough to hold some out."""
    if not method_named(method).rounds:
        choices = ", ".join(COTRAINING_METHODS)
        raise InputError(f"Each evaluation has its baseline. Choose from {choices}.")
    index = index_of(collection)
    hold_out_pages(index.writers, _page_keys(index))  # Refuses a collection with too few.
    return runs.start_run(collection, "evaluate", "Evaluation of", method)


def run(job: Job) -> str:
    """Store the accuracies for each share of the labels, as they come."""
    jobs.stop_if_cancelled(job)
    evaluation = job.run
    index = index_of(evaluation.collection)
    hands = runs.hands_for(evaluation, index)
    record_result = runs.result_recorder(evaluation, "Evaluating", len(LABEL_SHARES))
    for result in hands.evaluate(index.writers, _page_keys(index), evaluation.method):
        record_result(result)
    return f"Tested {evaluation.results[0]['tested']:,} documents."


def _page_keys(index: Index) -> list[Hashable]:
    """Return a key for each document, which is equal for those that were cut from one page."""
    labels = zip(index.labels("form"), index.labels("page"), index.files, strict=True)
    return [sheet_key(form, page, scan) for form, page, scan in labels]
