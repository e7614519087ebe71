"""Open, change and delete a case and its exhibits. Each change is logged with itself."""

import hashlib
from pathlib import Path

from django.db import transaction

from corpus.labels.label import clean_text
from rex.boxes import validate_box
from rex.errors import InputError, about
from rex.ink.decode import count_pages
from rex.limits import check_dpi
from rex.signatures.pen.reading import is_recording
from rex.site.background import jobs
from rex.site.data import deletion, storage, traces
from rex.site.models import Job
from verification.cases import frozen_charts, log
from verification.handwriting.examiner import writing_in
from verification.models import Case, Exhibit, Kind
from verification.signatures.examiner import signature_in

MAX_EXHIBITS = 500
MAX_PAGES = 200  # of one exhibit
TEXTS = {"title": "reference", "question": "question", "notes": "notes", "conclusion": "conclusion"}


@transaction.atomic
def open_case(who: str, title: str, **texts: str) -> Case:
    case = Case.objects.create(title=title)
    log.record(case, who, f"Opened the case {title}.")
    return edit(case, who, **texts)


@transaction.atomic
def edit(case: Case, who: str, **texts: str) -> Case:
    """The log keeps every wording."""
    for key, typed in texts.items():
        if (text := clean_text(typed)) != getattr(case, key):
            log.record(case, who, setting(key) + text)
            setattr(case, key, text)
            case.save(update_fields=[key])
    return case


def setting(key: str) -> str:
    """How the log begins a change of that text. A report knows the private notes by it."""
    return f"Set the {TEXTS[key]} to: "


def delete(case: Case) -> None:
    own_jobs = Job.objects.filter(
        pk__in=list(case.examinations.exclude(job=None).values_list("job", flat=True))
    )
    for job in own_jobs:
        jobs.cancel(job, wait=True)
    with transaction.atomic():
        folder = deletion.schedule(f"{case.folder}/")
        traces.erase_after_commit()
        case.delete()
        own_jobs.delete()
    deletion.finish([folder])


def add(case: Case, who: str, kind: str, role: str, name: str, path: Path) -> Exhibit:
    """An image that holds more or less than it should is kept, so that a box can be drawn."""
    exhibit = Exhibit(case=case, kind=kind, role=role, name=name, digest=storage.sha256_of(path))
    if kind == Kind.SIGNATURE and is_recording(path):
        signature_in(exhibit.snapshot, path)
    else:
        with about(name):
            if (pages := count_pages(path)) > MAX_PAGES:
                raise InputError(f"it has more than {MAX_PAGES} pages; split it")
        exhibit.pages = pages
    _check_room(case)
    deletion.cancel(stored_name := f"{case.folder}/{exhibit.digest}")
    storage.keep_file(stored_name, path)
    return _saved(exhibit, who, f"Added {name} as {role} {kind}, SHA-256 {exhibit.digest}.")


def place(
    exhibit: Exhibit, who: str, page: int, box: list[float], role: str = "", kind: str = ""
) -> Exhibit:
    """Set its page and box. With a `role`, that is a further exhibit on the same file."""
    check_page(exhibit, page)
    exhibit.page, exhibit.box = page, box and list(validate_box(box))
    if role:
        _check_room(exhibit.case)
        exhibit.pk, exhibit._state.adding = None, True
        exhibit.role, exhibit.kind = role, kind or exhibit.kind
    where = f"page {page} of {exhibit.name}, box {exhibit.box or 'none'}"
    return _saved(exhibit, who, f"Took {where}, as {exhibit.role} {exhibit.kind}.")


@transaction.atomic
def set_dpi(exhibit: Exhibit, who: str, dpi: float | None) -> None:
    check_dpi(dpi)
    log.record(
        exhibit.case, who, f"Set the resolution of {exhibit.name} to {dpi or 'its own'} dpi."
    )
    exhibit.case.exhibits.filter(digest=exhibit.digest).update(dpi=dpi)
    exhibit.dpi = dpi


def remove(exhibit: Exhibit, who: str) -> None:
    """Its crops leave the chart, but no report. Its file stays while a report rests on it."""
    case = exhibit.case
    with transaction.atomic():
        log.lock(case)
        crops = ""
        if count := exhibit.crops.count():
            frozen_charts.freeze(case, case.examinations.all())
            crops = f", with {count} of the chart's crops"
        log.record(case, who, f"Removed {exhibit.title}, SHA-256 {exhibit.digest}{crops}.")
        exhibit.delete()
        if exhibit.digest in digests_of(case):
            return
        file = deletion.schedule(f"{case.folder}/{exhibit.digest}")
    deletion.finish([file])


def check_page(exhibit: Exhibit, page: int) -> None:
    if not 1 <= page <= exhibit.pages:
        raise InputError(f"{exhibit.name} has no page {page} to draw on.")


def keep_bytes(case: Case, data: bytes) -> str:
    digest = hashlib.sha256(data).hexdigest()
    storage.kept_bytes(f"{case.folder}/{digest}", lambda: data)
    return digest


def digests_of(case: Case) -> set[str]:
    """Of the files of its exhibits, past and present."""
    digests = set(case.exhibits.values_list("digest", flat=True))
    for examination in case.examinations.all():
        digests |= {exhibit["digest"] for exhibit in examination.exhibits}
        digests |= frozen_charts.files_in(examination).keys()
    return digests


def _check_unique(exhibit: Exhibit) -> None:
    """One piece of writing that counted twice would strengthen the evidence falsely."""
    others = exhibit.case.exhibits.exclude(pk=exhibit.pk)
    for other in others.filter(kind=exhibit.kind, role=exhibit.role, digest=exhibit.digest):
        same_page = other.page == exhibit.page or (
            exhibit.kind == Kind.HANDWRITING and not exhibit.box  # That is all of its pages.
        )
        if same_page and other.box == exhibit.box:
            raise InputError(f"{exhibit.name}: it is among the {exhibit.role} already")


def _check_room(case: Case) -> None:
    if case.exhibits.count() >= MAX_EXHIBITS:
        raise InputError(f"A case holds {MAX_EXHIBITS} exhibits at most")


def _saved(exhibit: Exhibit, who: str, what: str) -> Exhibit:
    exhibit.problem, path = "", exhibit.case.path_of(exhibit.digest)
    try:
        if exhibit.kind == Kind.SIGNATURE:
            signature_in(exhibit.snapshot, path)
        elif not writing_in(exhibit.snapshot, path).words:
            exhibit.problem = f"{exhibit.title}: it has too little handwriting to measure"
    except InputError as cause:
        exhibit.problem = str(cause)
    with transaction.atomic():
        log.record(exhibit.case, who, what)
        _check_unique(exhibit)
        exhibit.save()
    return exhibit
