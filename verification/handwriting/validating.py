"""The job that validates the comparison of handwriting on a labelled collection."""

from corpus.models import Collection
from rex.site.background import jobs
from rex.site.models import Job
from rex.writers.comparison.methods import DEFAULT as DEFAULT
from rex.writers.comparison.methods import LABELS, method_named
from rex.writers.comparison.validation import check_writers, validate
from verification.cases.examining import versions
from verification.handwriting.populations import source_of
from verification.identification import runs
from verification.models import Run

CHOICES = LABELS | {"all": "Both methods"}


def start(collection: Collection, method: str) -> Run:
    method_named(DEFAULT if method == "all" else method)
    check_writers(own.writer for own in source_of(collection, DEFAULT).documents)
    return runs.create(collection, "validate", "Validation on", method)


def run(job: Job) -> str:
    own = job.run
    own.results = []
    for method in LABELS if own.method == "all" else [own.method]:
        members = source_of(own.collection, method).members(jobs.progress(job, "Reading"))
        size = {"writers": len({one.writer for one in members}), "documents": len(members)}
        for calibration in ("population", "built-in"):
            jobs.report(job, "Testing")
            jobs.stop_if_cancelled(job)
            found = validate(members, unaided=calibration == "built-in")
            own.results.append(
                {
                    "method": method,
                    "calibration": calibration,
                    "validation": found,
                    "versions": versions(),
                }
                | size
            )
    own.save(update_fields=["results"])
    return "Tested {documents:,} documents of {writers:,} writers.".format(**size)
