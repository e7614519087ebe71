"""A case as one ZIP: `case.json`, and under `files/` everything that it names by SHA-256."""

import errno
import hashlib
import json
import re
import shutil
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from django.core.exceptions import ValidationError
from django.db import DatabaseError, models, transaction

from rex.boxes import validate_box
from rex.errors import DAMAGE, InputError
from rex.limits import MAX_BYTES
from rex.site.data import storage
from verification.cases import frozen_charts, keeping, log, privacy
from verification.models import Case, Crop, Examination, Exhibit, LogEntry, Result
from verification.reports import casework

FORMAT = 2  # Format 1 has no frozen charts, withholds no notes, and does not hash its log.
MAX_RECORD_BYTES = 500 << 20
MAX_UNPACKED = 20 << 30
FIELDS: dict[type[models.Model], tuple[str, ...]] = {
    Case: ("title", "question", "notes", "conclusion", "created"),
    Exhibit: ("kind", "role", "name", "digest", "pages", "page", "box", "dpi", "problem"),
    Crop: ("row", "page", "box", "arrows", "remark"),
    Examination: ("kind", "method", "created", "by", "exhibits", "writer", "chart"),
    Result: ("number", "figures", "why"),
    LogEntry: ("at", "who", "what", "seal"),
}


@dataclass(frozen=True)
class Opened:
    """An archive's rows, none of them saved, and its files on disk."""

    case: Case
    exhibits: list[tuple[Exhibit, list[Crop]]]
    examinations: list[tuple[Examination, list[Result]]]
    log: list[LogEntry]
    folder: Path
    faults: list[str]  # files that are missing or changed, and a record or a log that is

    def path_of(self, digest: str) -> Path:
        return self.folder / digest


def write(case: Case, who: str, file: IO[bytes], with_notes: bool = False) -> None:
    """It holds only those names from a population that the one who asks may read."""
    with transaction.atomic():
        log.lock(case)
        examinations = [(own, list(own.results.all())) for own in case.examinations.all()]
        for examination, results in examinations:  # None of this is saved.
            examination.writer = privacy.readable_writer(examination)
            for result in results:
                result.figures = privacy.readable_figures(result)
        exhibits = list(case.exhibits.all())
        entries = case.log.all() if with_notes else privacy.without_notes(case.log.all())
        record: dict[str, Any] = _plain(case) | {
            "format": FORMAT,
            "notes": case.notes if with_notes else "",
            "exhibits": [_plain(own, crops=own.crops.all()) for own in exhibits],
            "examinations": [_plain(own, results=results) for own, results in examinations],
            "log": [_plain(entry) for entry in entries],
        }
        record["log"].append(_plain(log.record(case, who, _export_entry(record))))
    with zipfile.ZipFile(file, "w") as archive:
        text = json.dumps(record, default=str, ensure_ascii=False)
        archive.writestr("case.json", text, zipfile.ZIP_DEFLATED)
        for digest in sorted(files_of(exhibits, examinations)):
            archive.write(case.path_of(digest), f"files/{digest}")


@contextmanager
def opened(path: Path, name: str) -> Iterator[Opened]:
    with tempfile.TemporaryDirectory() as folder:
        with explained(name), zipfile.ZipFile(path) as archive:
            found = _read(archive, Path(folder))
        yield found


def import_case(path: Path, name: str, who: str) -> Case:
    """As a new case, whole or not at all."""
    with opened(path, name) as found:
        if found.faults:
            raise InputError(f"{name}: {found.faults[0]}")
        case = found.case
        try:
            for file in found.folder.iterdir():
                storage.keep_file(f"{case.folder}/{file.name}", file)
            with explained(name), transaction.atomic():
                _save(found)
                log.record(case, who, f"Imported the case from {name}.")
        except BaseException:
            storage.delete_below(case.folder)
            raise
    return case


@contextmanager
def explained(name: str) -> Iterator[None]:
    """Whatever is wrong with a record that came from outside is its own fault."""
    try:
        yield
    except InputError as cause:
        raise InputError(f"{name}: {cause}") from cause
    except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
        raise InputError(f"{name}: it cannot be opened ({error.strerror})") from error
    except (*DAMAGE, OSError, ValidationError, DatabaseError) as error:
        # A wrong offset or method of packing is the archive's fault, and a full disk is not.
        if isinstance(error, OSError) and error.errno not in (None, errno.EINVAL):
            raise
        raise InputError(f"{name}: it is not a case archive, or it is damaged ({error})") from error


def _read(archive: zipfile.ZipFile, folder: Path) -> Opened:
    sizes = [own.file_size for own in archive.infolist()]
    if (
        archive.getinfo("case.json").file_size > MAX_RECORD_BYTES
        or max(sizes) > MAX_BYTES
        or sum(sizes) > MAX_UNPACKED
    ):
        raise InputError(f"it unpacks to more than a case may hold ({MAX_UNPACKED >> 30} GiB)")
    record = json.loads(archive.read("case.json"))
    if record["format"] > FORMAT:
        raise InputError("a newer Rex wrote it; upgrade this one")
    exhibits = [
        (_row(Exhibit, own), [_row(Crop, one) for one in own["crops"]])
        for own in record["exhibits"]
    ]
    examinations = [
        (_row(Examination, {"chart": None} | own), [_row(Result, one) for one in own["results"]])
        for own in record["examinations"]
    ]
    entries, faults = [_row(LogEntry, own) for own in record["log"]], []
    for digest, title in files_of([own for own, _ in exhibits], examinations).items():
        if fault := _unpack(archive, digest, folder):
            faults.append(f"the file of {title} {fault}")
    hashed_log = record["log"][:-1] if record["format"] > 1 else None
    if broken := log.first_broken(entries, may_withhold=record["format"] > 1):
        faults.append(
            f"the log was altered at or before its entry of {broken.at:%Y-%m-%d %H:%M:%S}"
        )
    elif not entries or entries[-1].what != _export_entry(record | {"log": hashed_log}):
        faults.append("its record or the end of its log was changed after it was exported")
    return Opened(_row(Case, record), exhibits, examinations, entries, folder, faults)


def _export_entry(record: dict[str, Any]) -> str:
    """The last of the log, by which its seals cover the rest of the record as well."""
    plain = json.loads(json.dumps(record, default=str))
    digest = hashlib.sha256(json.dumps(plain, sort_keys=True).encode()).hexdigest()
    return f"Exported the case. Its record has the SHA-256 {digest}."


def _unpack(archive: zipfile.ZipFile, digest: str, folder: Path) -> str:
    if not re.fullmatch("[0-9a-f]{64}", digest) or f"files/{digest}" not in archive.namelist():
        return "is missing"
    with archive.open(f"files/{digest}") as packed, (folder / digest).open("wb") as file:
        shutil.copyfileobj(packed, file)
    found = storage.sha256_of(folder / digest)
    return "" if found == digest else f"has been changed: its SHA-256 is {found}, and not {digest}"


def _save(found: Opened) -> None:
    found.case.save()
    if len(found.exhibits) > keeping.MAX_EXHIBITS:
        raise InputError(f"it has more than {keeping.MAX_EXHIBITS} exhibits")
    rows: list[Any] = [*(own[0] for own in (*found.exhibits, *found.examinations)), *found.log]
    for row in rows:
        row.case = found.case
        row.save()
    for exhibit, crops in found.exhibits:
        for crop in crops:
            crop.exhibit, crop.box = exhibit, validate_box(crop.box)
            crop.save()
    for examination, results in found.examinations:
        for result in results:
            result.examination = examination
            result.save()
        # These raise if its report could not be drawn.
        casework.findings(examination)
        for crop in frozen_charts.crops_of(examination):
            validate_box(crop.box)
    latest = {examination.kind: examination.pk for examination, _ in found.examinations}
    earlier = found.case.examinations.exclude(pk__in=latest.values())
    frozen_charts.freeze(found.case, earlier)  # Format 1 has not done so.


def files_of(
    exhibits: list[Exhibit], examinations: list[tuple[Examination, list[Result]]]
) -> dict[str, str]:
    """Each SHA-256, and what it is of."""
    found = {own["digest"]: own["title"] for one, _ in examinations for own in one.exhibits}
    populations = (
        own.figures.get("population", {}) for _, results in examinations for own in results
    )
    found |= {own["reference"]: own["name"] for own in populations if "reference" in own}
    for examination, _ in examinations:
        found |= frozen_charts.files_in(examination)
    return found | {own.digest: own.name for own in exhibits}


def _plain(row: models.Model, **children: Any) -> dict[str, Any]:
    own = {key: getattr(row, key) for key in FIELDS[type(row)]}
    return own | {name: [_plain(one) for one in every] for name, every in children.items()}


def _row[Row: models.Model](model: type[Row], record: dict[str, Any]) -> Row:
    row = model(**{key: record[key] for key in FIELDS[model]})
    row.clean_fields({own.name for own in model._meta.fields} - {*FIELDS[model]})
    return row
