"""The job that validates the comparison of handwriting on a labelled collection."""

from corpus.models import Collection
from rex.site.background import jobs
from rex.site.models import Job
from rex.writers.comparison.methods import DEFAULT as DEFAULT
from rex.writers.comparison.methods import LABELS, method_named
from rex.writers.comparison.validation import check_writers, validate
from verification.handwriting.populations import population_of
from verification.identification import runs
from verification.models import Run
from verification.versions import current_versions

METHOD_CHOICES = LABELS | {"all": "Both methods"}


def start(collection: Collection, method: str) -> Run:
    """Queue a validation, once the method is known and the collection has enough writers."""
    if method != "all":
        method_named(method)
    documents = population_of(collection, DEFAULT).documents
    check_writers(document.writer for document in documents)
    return runs.start_run(collection, "validate", "Validation on", method)


def run(job: Job) -> str:
    """Test each method twice: calibrated on the collection, and with the built-in calibration."""
    validation = job.run
    validation.results = []
    methods = list(LABELS) if validation.method == "all" else [validation.method]
    for method in methods:
        population = population_of(validation.collection, method)
        members = population.members(jobs.progress(job, "Reading"))
        writer_count = len({member.writer for member in members})
        for calibration in ("population", "built-in"):
            jobs.report(job, "Testing")
            jobs.stop_if_cancelled(job)
            result = {
                "method": method,
                "calibration": calibration,
                "validation": validate(members, unaided=calibration == "built-in"),
                "versions": current_versions(),
                "writers": writer_count,
                "documents": len(members),
            }
            validation.results.append(result)
    validation.save(update_fields=["results"])
    return f"Tested {len(members):,} documents of {writer_count:,} writers."
