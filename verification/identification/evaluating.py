"""The evaluation job."""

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

EVALUATED = {name: method for name, method in METHODS.items() if method.rounds}


def start(collection: Collection, method: str) -> Run:
    if not method_named(method).rounds:
        raise InputError(f"Each evaluation has its baseline. Choose from {', '.join(EVALUATED)}.")
    index = index_of(collection)
    hold_out_pages(index.writers, pages_of(index))
    return runs.create(collection, "evaluate", "Evaluation of", method)


def run(job: Job) -> str:
    jobs.stop_if_cancelled(job)
    own, index = job.run, index_of(job.run.collection)
    hands = runs.hands_for(own, index)
    record = runs.recorder(own, "Evaluating", len(LABEL_SHARES))
    for result in hands.evaluate(index.writers, pages_of(index), own.method):
        record(result)
    return f"Tested {own.results[0]['tested']:,} documents."


def pages_of(index: Index) -> list[Hashable]:
    labels = zip(index.labels("form"), index.labels("page"), index.files, strict=True)
    return [sheet_key(*own) for own in labels]
