"""Export and import a case as one ZIP.

The ZIP holds the case's record in `case.json`, and under `files/` every file that the record
names by its SHA-256. The last entry of the log holds the SHA-256 of the rest of the record.
"""

import errno
import hashlib
import json
import re
import shutil
import tempfile
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from django.core.exceptions import ValidationError
from django.db import DatabaseError, models, transaction

from rex.boxes import validate_box
from rex.errors import DAMAGED_ARCHIVE_ERRORS, InputError
from rex.limits import MAX_BYTES
from rex.site.data import storage
from verification.cases import frozen_charts, keeping, log, privacy
from verification.models import Case, Crop, Examination, Exhibit, LogEntry, Result
from verification.reports import casework

FORMAT = 2  # Format 1 has no frozen charts, withholds no notes, and does not hash its log.
MIB = 1 << 20
GIB = 1 << 30
MAX_RECORD_BYTES = 500 * MIB  # of `case.json`, which is read into memory whole
MAX_UNPACKED_BYTES = 20 * GIB
ARCHIVED_FIELDS: dict[type[models.Model], tuple[str, ...]] = {
    Case: ("title", "question", "notes", "conclusion", "created"),
    Exhibit: ("kind", "role", "name", "digest", "pages", "page", "box", "dpi", "problem"),
    Crop: ("row", "page", "box", "arrows", "remark"),
    Examination: ("kind", "method", "created", "by", "exhibits", "writer", "chart"),
    Result: ("number", "figures", "why"),
    LogEntry: ("at", "who", "what", "seal"),
}

type Record = dict[str, Any]
type ExaminationWithResults = tuple[Examination, list[Result]]


@dataclass(frozen=True)
class UnpackedCase:
    """An archive's rows, none of them saved, and its files in a temporary folder."""

    case: Case
    exhibits: list[tuple[Exhibit, list[Crop]]]
    examinations: list[ExaminationWithResults]
    log: list[LogEntry]
    folder: Path
    faults: list[str]  # Each names a file, the record or the log, as missing or changed.

    def path_of(self, digest: str) -> Path:
        return self.folder / digest


def export_case(case: Case, who: str, file: IO[bytes], with_notes: bool = False) -> None:
    """Write a case's archive to `file`, and log the export.

    It holds only those names from a population that the current user may read.
    """
    with transaction.atomic():
        log.lock(case)
        examinations = _readable_examinations(case)
        exhibits = list(case.exhibits.all())
        entries = case.log.all() if with_notes else privacy.without_notes(case.log.all())
        record: Record = _to_record(case) | {
            "format": FORMAT,
            "notes": case.notes if with_notes else "",
            "exhibits": [_to_record(exhibit, crops=exhibit.crops.all()) for exhibit in exhibits],
            "examinations": [
                _to_record(examination, results=results) for examination, results in examinations
            ],
            "log": [_to_record(entry) for entry in entries],
        }
        export_entry = log.record(case, who, _export_message(record))
        record["log"].append(_to_record(export_entry))
    with zipfile.ZipFile(file, "w") as archive:
        text = json.dumps(record, default=str, ensure_ascii=False)
        archive.writestr("case.json", text, zipfile.ZIP_DEFLATED)
        for digest in sorted(files_needed(exhibits, examinations)):
            archive.write(case.path_of(digest), f"files/{digest}")


@contextmanager
def unpack(path: Path, name: str) -> Iterator[UnpackedCase]:
    """Unpack and check an archive, for the length of a `with` block. Messages call it `name`."""
    with tempfile.TemporaryDirectory() as folder:
        with blame_archive(name), zipfile.ZipFile(path) as archive:
            unpacked = _read(archive, Path(folder))
        yield unpacked


def import_case(path: Path, name: str, who: str) -> Case:
    """Make a new case from an archive, whole or not at all."""
    with unpack(path, name) as unpacked:
        if unpacked.faults:
            raise InputError(f"{name}: {unpacked.faults[0]}")
        case = unpacked.case
        try:
            for file in unpacked.folder.iterdir():
                storage.keep_file(f"{case.folder}/{file.name}", file)
            with blame_archive(name), transaction.atomic():
                _save(unpacked)
                log.record(case, who, f"Imported the case from {name}.")
        except BaseException:
            storage.delete_below(case.folder)
            raise
    return case


@contextmanager
def blame_archive(name: str) -> Iterator[None]:
    """Turn the errors that a bad archive can cause into an `InputError` that names it.

    An archive comes from outside, so any of its values may be missing or of the wrong type.
    """
    try:
        yield
    except InputError as cause:
        raise InputError(f"{name}: {cause}") from cause
    except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
        raise InputError(f"{name}: it cannot be opened ({error.strerror})") from error
    except (*DAMAGED_ARCHIVE_ERRORS, OSError, ValidationError, DatabaseError) as error:
        # A wrong offset or method of packing is the archive's fault, and a full disk is not.
        if isinstance(error, OSError) and error.errno not in (None, errno.EINVAL):
            raise
        raise InputError(f"{name}: it is not a case archive, or it is damaged ({error})") from error


def files_needed(
    exhibits: list[Exhibit], examinations: list[ExaminationWithResults]
) -> dict[str, str]:
    """Return a title for each file that exhibits and examinations rest on, by its SHA-256.

    Where a file has several uses, the last one below gives the title.
    """
    titles = {}
    for examination, _ in examinations:
        for snapshot in examination.exhibits:
            titles[snapshot["digest"]] = snapshot["title"]
    for _, results in examinations:
        for result in results:
            population = result.figures.get("population", {})
            if "reference" in population:
                titles[population["reference"]] = population["name"]
    for examination, _ in examinations:
        titles |= frozen_charts.files_in(examination)
    for exhibit in exhibits:
        titles[exhibit.digest] = exhibit.name
    return titles


def _readable_examinations(case: Case) -> list[ExaminationWithResults]:
    """Load the examinations, and hide the names that the current user may not read.

    These changed rows are never saved.
    """
    examinations = [
        (examination, list(examination.results.all())) for examination in case.examinations.all()
    ]
    for examination, results in examinations:
        examination.writer = privacy.readable_writer(examination)
        for result in results:
            result.figures = privacy.readable_figures(result)
    return examinations


def _export_message(record: Record) -> str:
    """Return the wording of the log's last entry, by which the seals cover the record as well."""
    as_read_back = json.loads(json.dumps(record, default=str))
    digest = hashlib.sha256(json.dumps(as_read_back, sort_keys=True).encode()).hexdigest()
    return f"Exported the case. Its record has the SHA-256 {digest}."


def _read(archive: zipfile.ZipFile, folder: Path) -> UnpackedCase:
    _check_size(archive)
    record = json.loads(archive.read("case.json"))
    if record["format"] > FORMAT:
        raise InputError("a newer Rex wrote it; upgrade this one")
    exhibits = [_read_exhibit(fields) for fields in record["exhibits"]]
    examinations = [_read_examination(fields) for fields in record["examinations"]]
    entries = [_from_record(LogEntry, fields) for fields in record["log"]]

    faults = []
    titles = files_needed([exhibit for exhibit, _ in exhibits], examinations)
    for digest, title in titles.items():
        if file_fault := _extract_file(archive, digest, folder):
            faults.append(f"the file of {title} {file_fault}")
    if log_fault := _log_fault(record, entries):
        faults.append(log_fault)
    return UnpackedCase(_from_record(Case, record), exhibits, examinations, entries, folder, faults)


def _check_size(archive: zipfile.ZipFile) -> None:
    sizes = [member.file_size for member in archive.infolist()]
    if (
        archive.getinfo("case.json").file_size > MAX_RECORD_BYTES
        or max(sizes) > MAX_BYTES
        or sum(sizes) > MAX_UNPACKED_BYTES
    ):
        limit = f"{MAX_UNPACKED_BYTES // GIB} GiB"
        raise InputError(f"it unpacks to more than a case may hold ({limit})")


def _read_exhibit(record: Record) -> tuple[Exhibit, list[Crop]]:
    exhibit = _from_record(Exhibit, record)
    return exhibit, [_from_record(Crop, fields) for fields in record["crops"]]


def _read_examination(record: Record) -> ExaminationWithResults:
    examination = _from_record(Examination, {"chart": None} | record)  # Format 1 has no chart.
    return examination, [_from_record(Result, fields) for fields in record["results"]]


def _extract_file(archive: zipfile.ZipFile, digest: str, folder: Path) -> str:
    """Copy one file into `folder`. Return what is wrong with it, or an empty string."""
    member = f"files/{digest}"
    if not re.fullmatch("[0-9a-f]{64}", digest) or member not in archive.namelist():
        return "is missing"
    with archive.open(member) as packed, (folder / digest).open("wb") as file:
        shutil.copyfileobj(packed, file)
    actual_digest = storage.sha256_of(folder / digest)
    if actual_digest != digest:
        return f"has been changed: its SHA-256 is {actual_digest}, and not {digest}"
    return ""


def _log_fault(record: Record, entries: list[LogEntry]) -> str:
    """Check the seals and the hash of the record. Return what is wrong, or an empty string."""
    is_after_format_1 = record["format"] > 1
    if broken := log.first_broken_entry(entries, may_withhold=is_after_format_1):
        return f"the log was altered at or before its entry of {broken.at:%Y-%m-%d %H:%M:%S}"
    hashed_log = record["log"][:-1] if is_after_format_1 else None
    if not entries or entries[-1].what != _export_message(record | {"log": hashed_log}):
        return "its record or the end of its log was changed after it was exported"
    return ""


def _save(unpacked: UnpackedCase) -> None:
    case = unpacked.case
    case.save()
    if len(unpacked.exhibits) > keeping.MAX_EXHIBITS:
        raise InputError(f"it has more than {keeping.MAX_EXHIBITS} exhibits")
    exhibits = [exhibit for exhibit, _ in unpacked.exhibits]
    examinations = [examination for examination, _ in unpacked.examinations]
    rows: list[Exhibit | Examination | LogEntry] = [*exhibits, *examinations, *unpacked.log]
    for row in rows:
        row.case = case
        row.save()
    for exhibit, crops in unpacked.exhibits:
        for crop in crops:
            crop.exhibit = exhibit
            crop.box = validate_box(crop.box)
            crop.save()
    for examination, results in unpacked.examinations:
        for result in results:
            result.examination = examination
            result.save()
        _check_reportable(examination)

    # Format 1 froze no charts, so freeze all but that of the latest examination of each kind.
    latest_by_kind = {examination.kind: examination.pk for examination in examinations}
    frozen_charts.freeze(case, case.examinations.exclude(pk__in=latest_by_kind.values()))


def _check_reportable(examination: Examination) -> None:
    """Raise an error if the examination's report could not be drawn."""
    casework.illustrated_results(examination)
    for crop in frozen_charts.crops_of(examination):
        validate_box(crop.box)


def _to_record(row: models.Model, **children: Iterable[models.Model]) -> Record:
    """Return a row's archived fields, and a list of records for each keyword."""
    record = {name: getattr(row, name) for name in ARCHIVED_FIELDS[type(row)]}
    for name, child_rows in children.items():
        record[name] = [_to_record(child) for child in child_rows]
    return record


def _from_record[Row: models.Model](model: type[Row], record: Record) -> Row:
    """Return an unsaved row, whose archived fields have been validated."""
    archived = ARCHIVED_FIELDS[model]
    row = model(**{name: record[name] for name in archived})
    other_fields = {field.name for field in model._meta.fields} - set(archived)
    row.clean_fields(exclude=other_fields)
    return row
