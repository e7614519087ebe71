"""Open, change and delete a case and its exhibits.

Each change is logged in the transaction that makes it.
"""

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

MAX_EXHIBITS = 500  # in one case
MAX_PAGES = 200  # of one exhibit
TEXT_NAMES = {  # What the log calls each text field of a case.
    "title": "reference",
    "question": "question",
    "notes": "notes",
    "conclusion": "conclusion",
}


@transaction.atomic
def open_case(who: str, title: str, **texts: str) -> Case:
    case = Case.objects.create(title=title)
    log.record(case, who, f"Opened the case {title}.")
    return edit_case(case, who, **texts)


@transaction.atomic
def edit_case(case: Case, who: str, **texts: str) -> Case:
    """Set text fields of a case. The log keeps every wording that they have had."""
    for field, typed_text in texts.items():
        text = clean_text(typed_text)
        if text != getattr(case, field):
            log.record(case, who, log_prefix(field) + text)
            setattr(case, field, text)
            case.save(update_fields=[field])
    return case


def log_prefix(field: str) -> str:
    """Return how the log begins a change of a text field. Private notes are recognised by it."""
    return f"Set the {TEXT_NAMES[field]} to: "


def delete_case(case: Case) -> None:
    """Stop the case's examinations, and then delete its rows and its files."""
    job_ids = list(case.examinations.exclude(job=None).values_list("job", flat=True))
    case_jobs = Job.objects.filter(pk__in=job_ids)
    for job in case_jobs:
        jobs.cancel(job, wait=True)
    with transaction.atomic():
        folder_deletion = deletion.schedule(f"{case.folder}/")
        traces.erase_after_commit()
        case.delete()
        case_jobs.delete()
    deletion.finish([folder_deletion])


def add_exhibit(case: Case, who: str, kind: str, role: str, name: str, path: Path) -> Exhibit:
    """Store a file with the case, as an exhibit.

    A file that cannot be read is refused. An image that holds more or less than it should is
    kept, with its `problem`, so that a box can be drawn on it.
    """
    exhibit = Exhibit(case=case, kind=kind, role=role, name=name, digest=storage.sha256_of(path))
    if kind == Kind.SIGNATURE and is_recording(path):
        signature_in(exhibit.snapshot, path)  # Refuses bad pen data, which no box could mend.
    else:
        with about(name):
            exhibit.pages = count_pages(path)
            if exhibit.pages > MAX_PAGES:
                raise InputError(f"it has more than {MAX_PAGES} pages; split it")
    _check_room(case)
    stored_name = f"{case.folder}/{exhibit.digest}"
    deletion.cancel(stored_name)
    storage.keep_file(stored_name, path)
    _save_and_log(exhibit, who, f"Added {name} as {role} {kind}, SHA-256 {exhibit.digest}.")
    return exhibit


def box_exhibit(
    exhibit: Exhibit, who: str, page: int, box: list[float], role: str = "", kind: str = ""
) -> None:
    """Set an exhibit's page and box.

    With a `role`, the stored exhibit stays as it is, and `exhibit` becomes a further one on the
    same file.
    """
    check_page(exhibit, page)
    exhibit.page = page
    exhibit.box = list(validate_box(box)) if box else []
    if role:
        _check_room(exhibit.case)
        # These two lines make Django save it as a new row.
        exhibit.pk = None
        exhibit._state.adding = True
        exhibit.role = role
        exhibit.kind = kind or exhibit.kind
    region = f"page {page} of {exhibit.name}, box {exhibit.box or 'none'}"
    _save_and_log(exhibit, who, f"Took {region}, as {exhibit.role} {exhibit.kind}.")


@transaction.atomic
def set_dpi(exhibit: Exhibit, who: str, dpi: float | None) -> None:
    """Set the resolution of every exhibit on the same file. None returns to the file's value."""
    check_dpi(dpi)
    resolution = dpi or "its own"
    log.record(exhibit.case, who, f"Set the resolution of {exhibit.name} to {resolution} dpi.")
    exhibit.case.exhibits.filter(digest=exhibit.digest).update(dpi=dpi)
    exhibit.dpi = dpi


def remove_exhibit(exhibit: Exhibit, who: str) -> None:
    """Remove an exhibit from its case.

    Its crops leave the present chart, but stay in every report. Its file stays as long as another
    exhibit or a report rests on it.
    """
    case = exhibit.case
    with transaction.atomic():
        log.lock(case)
        with_crops = ""
        if crop_count := exhibit.crops.count():
            frozen_charts.freeze(case, case.examinations.all())
            with_crops = f", with {crop_count} of the chart's crops"
        log.record(case, who, f"Removed {exhibit.title}, SHA-256 {exhibit.digest}{with_crops}.")
        exhibit.delete()
        if exhibit.digest in exhibit_digests(case):
            return
        file_deletion = deletion.schedule(f"{case.folder}/{exhibit.digest}")
    deletion.finish([file_deletion])


def check_page(exhibit: Exhibit, page: int) -> None:
    if not 1 <= page <= exhibit.pages:
        raise InputError(f"{exhibit.name} has no page {page} to draw on.")


def keep_bytes(case: Case, data: bytes) -> str:
    """Store data as a file of the case, and return its SHA-256."""
    digest = hashlib.sha256(data).hexdigest()
    storage.read_or_create(f"{case.folder}/{digest}", lambda: data)
    return digest


def exhibit_digests(case: Case) -> set[str]:
    """Return the SHA-256 of each file that an exhibit, an examination or a frozen chart uses."""
    digests = set(case.exhibits.values_list("digest", flat=True))
    for examination in case.examinations.all():
        digests |= {exhibit["digest"] for exhibit in examination.exhibits}
        digests |= frozen_charts.files_in(examination).keys()
    return digests


def _check_unique(exhibit: Exhibit) -> None:
    """Refuse a repeat, since writing that counted twice would strengthen the evidence falsely."""
    covers_all_pages = exhibit.kind == Kind.HANDWRITING and not exhibit.box
    others = exhibit.case.exhibits.exclude(pk=exhibit.pk)
    for other in others.filter(kind=exhibit.kind, role=exhibit.role, digest=exhibit.digest):
        same_page = covers_all_pages or other.page == exhibit.page
        if same_page and other.box == exhibit.box:
            raise InputError(f"{exhibit.name}: it is among the {exhibit.role} already")


def _check_room(case: Case) -> None:
    if case.exhibits.count() >= MAX_EXHIBITS:
        raise InputError(f"A case holds {MAX_EXHIBITS} exhibits at most")


def _save_and_log(exhibit: Exhibit, who: str, what: str) -> None:
    exhibit.problem = _problem_with(exhibit)
    with transaction.atomic():
        log.record(exhibit.case, who, what)  # Takes the lock, which the next check needs.
        _check_unique(exhibit)
        exhibit.save()


def _problem_with(exhibit: Exhibit) -> str:
    """Return why an exhibit cannot be examined as it is, or an empty string if it can."""
    path = exhibit.case.path_of(exhibit.digest)
    try:
        if exhibit.kind == Kind.SIGNATURE:
            signature_in(exhibit.snapshot, path)
        elif not writing_in(exhibit.snapshot, path).words:
            return f"{exhibit.title}: it has too little handwriting to measure"
    except InputError as cause:
        return str(cause)
    return ""
