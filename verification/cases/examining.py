"""The job that examines a case. Each run stores new results beside the earlier ones."""

from functools import partial
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from corpus.models import Collection
from rex.errors import InputError
from rex.site.background import jobs
from rex.site.models import Job
from verification.cases import frozen_charts, keeping, log
from verification.cases.examiners import METHOD_LABELS, examiner_for
from verification.handwriting.populations import population_of
from verification.models import Case, Examination, Exhibit, Kind, Result
from verification.versions import current_versions

SAMPLE_NOUNS: dict[str, str] = {Kind.HANDWRITING: "page", Kind.SIGNATURE: "signature"}


@transaction.atomic
def start(
    case: Case,
    who: str,
    kind: str,
    method: str = "",
    population: Collection | None = None,
    writer: str = "",
) -> Examination:
    """Queue an examination of the case's exhibits of one kind.

    `writer` is the known writer's name in `population`, who is then left out of it. If an
    examination that asks the very same is under way already, that one is returned.
    """
    method = _checked_method(kind, method)
    exhibits = case.exhibits.filter(kind=kind)
    _check_usable(exhibits, kind)
    if population:
        population_of(population, method).writers_named(writer)  # Refuses a mistyped name.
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
    """Store a result for each questioned exhibit. A job that was cut off goes on where it was."""
    jobs.stop_if_cancelled(job)
    examination: Examination = job.examination
    case = examination.case
    questioned = examination.exhibits_in_role("questioned")
    examiner = examiner_for(examination, case.path_of)
    keep_file = partial(keeping.keep_bytes, case)
    report_calibrating = jobs.progress(job, "Calibrating")
    report_comparing = jobs.progress(job, "Comparing")

    for number in range(examination.results.count(), len(questioned)):
        report_comparing(number, len(questioned))
        exhibit = questioned[number]
        try:
            figures, explanation = examiner.examine(exhibit, keep_file, report_calibrating)
            outcome = _outcome_for_log(figures)
        except InputError as cause:
            figures = {"refused": str(cause)}
            explanation = {}
            outcome = f"refused ({cause})"
        with transaction.atomic():
            log.record(case, "Rex", f"Result for {exhibit['title']}: {outcome}.")
            figures = figures | {"versions": current_versions()}
            Result(examination=examination, number=number, figures=figures, why=explanation).save()

    known_count = len(examination.exhibits_in_role("known"))
    return f"Compared {len(questioned):,} with {known_count} known."


def _checked_method(kind: str, method: str) -> str:
    """Return the method, or the kind's default if none is given."""
    names = list(METHOD_LABELS[kind])
    method = method or names[0]
    if method not in names:
        raise InputError(f"There is no method {method}. Choose from {', '.join(names)}.")
    return method


def _check_usable(exhibits: QuerySet[Exhibit], kind: str) -> None:
    """Require a usable exhibit in each role, and no known exhibit that is unusable."""
    for role in Exhibit.Role:
        if not exhibits.filter(role=role, problem="").exists():
            raise InputError(f"Add a {role} {SAMPLE_NOUNS[kind]} first.")
    if unusable := exhibits.filter(role=Exhibit.Role.KNOWN).exclude(problem="").first():
        raise InputError(f"{unusable.problem}. Draw a box on it, or remove it.")


def _outcome_for_log(figures: dict[str, Any]) -> str:
    log10_lr = figures["log10_lr"]
    ratio = "no ratio" if log10_lr is None else f"log10 ratio {log10_lr}"
    return f"{figures['decision']}, score {figures['score']}, {ratio}"
