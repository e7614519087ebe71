"""A case's exhibits, and the job that judges them. Any change of exhibits voids the verdicts."""

import shutil
from dataclasses import asdict
from pathlib import Path

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction

from corpus.originals import digest_of
from rex.boxes import WHOLE_PAGE, checked
from rex.errors import InputError
from rex.ink.decode import count_pages
from rex.parallel import in_parallel
from rex.signatures.methods import check_method
from rex.signatures.pen.reading import is_recording
from rex.signatures.signature import Signature, read_signature
from rex.signatures.verifier import Verifier
from rex.site import jobs
from rex.site.models import Job
from verification.models import Case, Exhibit

MOST_EXHIBITS = 500


def path_of(exhibit: Exhibit) -> Path:
    return Path(default_storage.path(_name(exhibit)))


def signature_of(exhibit: Exhibit) -> Signature:
    box = tuple(exhibit.box) or WHOLE_PAGE
    return read_signature(path_of(exhibit), exhibit.page, box, exhibit.title)


def verifier_of(case: Case) -> Verifier:
    known = case.exhibits.filter(role=Exhibit.Role.KNOWN)
    return Verifier(list(in_parallel(signature_of, known)), case.method)


def add(case: Case, role: str, name: str, path: Path) -> Exhibit:
    """An image that holds more or less than a signature is kept, so that a box can be drawn."""
    exhibit = Exhibit(case=case, role=role, name=name, digest=digest_of(path))
    if is_recording(path):
        read_signature(path, name=name)
    else:
        try:
            exhibit.pages = count_pages(path)
        except InputError as cause:
            raise InputError(f"{name}: {cause}") from cause
    with path.open("rb") as file:
        default_storage.save(_name(exhibit), File(file))
    return _saved(exhibit)


def place(exhibit: Exhibit, page: int, box: list[float], role: str | None = None) -> Exhibit:
    """Set its page and box. With a `role`, that is another signature on the same file."""
    if not 1 <= page <= exhibit.pages:
        raise InputError(f"{exhibit.name} has no page {page} to draw on.")
    exhibit.page, exhibit.box = page, box and list(checked(box))
    if role:
        exhibit.pk, exhibit.role, exhibit._state.adding = None, role, True
    return _saved(exhibit)


def remove(exhibit: Exhibit) -> None:
    _void(exhibit.case)
    exhibit.delete()
    if not exhibit.case.exhibits.filter(digest=exhibit.digest).exists():
        default_storage.delete(_name(exhibit))


def delete(case: Case) -> None:
    _void(case)
    folder = default_storage.path(f"cases/{case.pk}")
    case.delete()
    shutil.rmtree(folder, ignore_errors=True)


def start(case: Case, method: str) -> Case:
    check_method(method)
    for role in Exhibit.Role:
        if not case.exhibits.filter(role=role, problem="").exists():
            raise InputError(f"Add a {role} signature first.")
    if unusable := case.exhibits.filter(role=Exhibit.Role.KNOWN).exclude(problem="").first():
        raise InputError(f"{unusable.problem}. Draw a box on it, or remove it.")
    _void(case)
    with transaction.atomic():
        case.job = Job.objects.create(kind="verify", title=f"Verifying {case.title}")
        case.method = method
        case.save(update_fields=["job", "method"])
    return case


def run(job: Job) -> str:
    jobs.stop_if_cancelled(job)
    asked = list(job.case.exhibits.filter(role=Exhibit.Role.QUESTIONED, problem=""))
    jobs.report(job, "Comparing", 0, len(asked))
    verifier = verifier_of(job.case)
    for done, exhibit in enumerate(asked, 1):
        jobs.stop_if_cancelled(job)
        try:
            verdict = verifier.verify(signature_of(exhibit))
            exhibit.verdict = asdict(verdict) | {"words": verdict.words}
        except InputError as cause:
            exhibit.verdict = {"refused": str(cause)}
        exhibit.save(update_fields=["verdict"])
        jobs.report(job, "Comparing", done)
    return f"Compared {len(asked):,} with {len(verifier.known)} known."


def _saved(exhibit: Exhibit) -> Exhibit:
    if not exhibit.pk and exhibit.case.exhibits.count() >= MOST_EXHIBITS:
        raise InputError(f"A case holds {MOST_EXHIBITS} signatures at most.")
    exhibit.problem, exhibit.verdict = "", None
    try:
        signature_of(exhibit)
    except InputError as cause:
        exhibit.problem = str(cause)
    _void(exhibit.case)
    exhibit.save()
    return exhibit


def _void(case: Case) -> None:
    case.refresh_from_db()
    if job := case.job:
        jobs.cancel(job, wait=True)
        with transaction.atomic():
            case.exhibits.update(verdict=None)
            job.delete()
        case.job = None


def _name(exhibit: Exhibit) -> str:
    return f"cases/{exhibit.case_id}/{exhibit.digest}"
