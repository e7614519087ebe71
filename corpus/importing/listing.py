"""The first stage of an import: an entry for each scan, with its labels."""

import os
import posixpath
import shutil
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from django.db import transaction

from corpus.importing import archives, demo, iam
from corpus.importing.layouts import layouts_of
from corpus.importing.sources import Source, walk
from corpus.importing.staging import Staging
from corpus.labels.editing import apply_by_file, files_of
from corpus.labels.label import Label
from corpus.labels.matching import match
from corpus.labels.table import NotLabelsError, read_labels
from corpus.models import Entry, Import, as_stored
from rex.errors import InputError
from rex.limits import MAX_FILES, MAX_TABLE_BYTES
from rex.site.background import jobs
from rex.site.models import Job

TABLES = {".csv", ".tsv", ".xlsx", ".xls", ".ods"}
NOTES = TABLES | {".txt", ".md", ".xml", ".json", ".xmp", ".dtd", ".log", ".md5", ".sha256"}
NOTE_NAMES = ("readme", "license", "licence")
REPORT_EVERY = 100  # files


def list_files(task: Import) -> None:
    sources = gather(task.job, bytes(task.source), staging := Staging(task.staging), task.demo)
    distribution = iam.Distribution(sources)
    scans = [
        source
        for source in sources
        if source.fault or not (is_note(source) or distribution.is_cut_from_another(source))
    ]
    if task.labels_name:
        labels, complaints = read_labels(staging.labels.read_bytes(), task.labels_name), list[str]()
    else:
        labels, complaints = tables_among(sources, alone=not scans)
    names = {scan.name: task.folder for scan in scans}
    # Another box's table must not label this one's files of the same names.
    before = files_of(task.collection).items()
    before_here = {file: folder for file, folder in before if folder == task.folder or not scans}
    matches = match(labels, names, before_here)
    layouts = layouts_of(scans, sources)
    entries = [
        Entry(
            task=task,
            name=scan.name,
            path=as_stored(scan.path),
            layout=as_stored(layouts[scan.name]) if scan.name in layouts else b"",
            form_region=distribution.region(scan),
            labels=[vars(own) for own in matches.by_file[scan.name] + distribution.labels(scan)],
            state=Entry.State.SKIPPED if scan.fault else Entry.State.WAITING,
            cause=scan.fault,
        )
        for scan in scans
    ]
    earlier = {file: own for file, own in matches.by_file.items() if file not in names}
    with transaction.atomic():
        task.collection.lock()
        Entry.objects.bulk_create(entries)
        task.relabelled, beyond = apply_by_file(task.collection, earlier)
        task.unmatched = complaints + matches.complaints + beyond
        tables = sum(own.suffix in TABLES and not own.fault for own in sources) if labels else 0
        task.listed, task.passed_over = True, len(sources) - len(scans) - len(layouts) - tables
        task.save()


def gather(job: Job, source: bytes, staging: Staging, drawn: bool = False) -> list[Source]:
    """The files of a path, an upload or a `drawn` demo, with archives opened."""
    sources: list[Source] = []
    staging.make_folder()
    staging.fetch()
    shutil.rmtree(staging.unpacked, ignore_errors=True)  # from an attempt that was cut off
    for count, found in enumerate(
        demo.draw(staging.unpacked) if drawn else _opened(source, staging)
    ):
        if count == MAX_FILES:
            raise InputError(f"There are more than {MAX_FILES:,} files; import them in parts.")
        if count % REPORT_EVERY == 0:
            jobs.report(job, f"Finding files ({count:,} so far)" if count else "Finding files")
            jobs.stop_if_cancelled(job)
        if not found.is_litter:
            sources.append(found)
    staging.gathered.touch()
    return sources


def _opened(path: bytes, staging: Staging) -> Iterator[Source]:
    root, uploads = Path(os.fsdecode(path)), staging.uploads()
    alone = not root.is_dir() if path else sum(map(archives.is_archive, uploads)) == 1
    for number, source in enumerate(walk(root) if path else uploads):
        if archives.is_archive(source) and not source.is_litter:
            prefix = "" if alone and "/" not in source.name else f"{source.name}/"
            yield from archives.unpack(source, prefix, staging.unpacked / str(number))
        else:
            yield source


def is_note(source: Source) -> bool:
    return source.suffix in NOTES or posixpath.basename(source.name).lower() in NOTE_NAMES


def tables_among(sources: list[Source], alone: bool) -> tuple[list[Label], list[str]]:
    """Their rows and their faults. A table that came `alone` replaces labels."""
    labels, complaints = [], []
    for table in sources:
        if table.suffix not in TABLES or table.fault:
            continue
        try:
            with suppress(NotLabelsError), table.path.open("rb") as file:
                found = read_labels(file.read(MAX_TABLE_BYTES + 1), table.name)
                folder = posixpath.dirname(table.name)
                labels += [replace(label, firm=alone, folder=folder) for label in found]
        except (InputError, OSError) as error:
            complaints.append(str(error))
    return labels, complaints
