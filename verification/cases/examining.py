"""The job that examines a case. Each run makes results of its own, beside the earlier ones."""

from functools import partial
from importlib.metadata import version
from typing import Any

from django.db import transaction

from corpus.models import Collection
from rex.errors import InputError
from rex.signatures import methods as signature_methods
from rex.site.background import jobs
from rex.site.models import Job
from rex.version import CALIBRATION, PIPELINE
from rex.writers.comparison import methods as handwriting_methods
from verification.cases import frozen_charts, keeping, log
from verification.handwriting import examiner as handwriting
from verification.handwriting.populations import source_of
from verification.models import Case, Examination, Exhibit, Kind, Result
from verification.signatures import examiner as signatures

METHODS: dict[str, dict[str, str]] = {  # The first of each is its default.
    Kind.HANDWRITING: handwriting_methods.LABELS,
    Kind.SIGNATURE: signature_methods.LABELS,
}


def versions() -> dict[str, Any]:
    return {"rex": version("rex-handwriting"), "pipeline": PIPELINE, "calibration": CALIBRATION}


@transaction.atomic
def start(
    case: Case,
    who: str,
    kind: str,
    method: str = "",
    population: Collection | None = None,
    writer: str = "",
) -> Examination:
    """Or give the examination that is under way already, if it asks the very same."""
    if (method := method or next(iter(METHODS[kind]))) not in METHODS[kind]:
        raise InputError(f"There is no method {method}. Choose from {', '.join(METHODS[kind])}.")
    exhibits = case.exhibits.filter(kind=kind)
    for role in Exhibit.Role:
        if not exhibits.filter(role=role, problem="").exists():
            raise InputError(
                f"Add a {role} {'signature' if kind == Kind.SIGNATURE else 'page'} first."
            )
    if unusable := exhibits.filter(role=Exhibit.Role.KNOWN).exclude(problem="").first():
        raise InputError(f"{unusable.problem}. Draw a box on it, or remove it.")
    if population:
        source_of(population, method).named(writer)
    log.lock(case)
    request = {
        "kind": kind,
        "method": method,
        "exhibits": [exhibit.snapshot for exhibit in exhibits],
        "population": population.pk if population else None,
        "writer": writer if population else "",
    }
    for running in case.examinations.filter(job__state__in=Job.UNFINISHED, job__cancelling=False):
        if all(getattr(running, name) == value for name, value in request.items()):
            return running
    frozen_charts.freeze(case, case.examinations.filter(kind=kind))
    against = f", against {population.name}" if population else ""
    log.record(case, who, f"Started an examination of the {kind} by the method {method}{against}.")
    job = Job.objects.create(kind="examine", title=f"Examining {case.title}")
    return Examination.objects.create(case=case, job=job, by=who, **request)


def run(job: Job) -> str:
    jobs.stop_if_cancelled(job)
    own: Examination = job.examination
    asked, examiner = own.in_role("questioned"), _examiner(own)
    keep, reading = partial(keeping.keep_bytes, own.case), jobs.progress(job, "Calibrating")
    for number in range(own.results.count(), len(asked)):
        jobs.progress(job, "Comparing")(number, len(asked))
        try:
            figures, why = examiner.examine(asked[number], keep, reading)
            ratio = "no ratio" if figures["log10_lr"] is None else "log10 ratio {log10_lr}"
            outcome = ("{decision}, score {score}, " + ratio).format(**figures)
        except InputError as cause:
            figures, why, outcome = {"refused": str(cause)}, {}, f"refused ({cause})"
        with transaction.atomic():
            log.record(own.case, "Rex", f"Result for {asked[number]['title']}: {outcome}.")
            Result(
                examination=own, number=number, figures=figures | {"versions": versions()}, why=why
            ).save()
    return f"Compared {len(asked):,} with {len(own.in_role('known'))} known."


def _examiner(own: Examination) -> handwriting.Examiner | signatures.Examiner:
    shared = own.in_role("known"), own.method, own.case.path_of
    if own.kind == Kind.SIGNATURE:
        return signatures.Examiner(*shared)
    population = Collection.objects.filter(pk=own.population or 0).first()
    if own.population and not population:
        raise InputError("Its population has been deleted.")
    return handwriting.Examiner(
        *shared, source_of(population, own.method) if population else None, own.writer
    )
