"""The first stage of an import: find the files, and store an entry for each scan."""

import os
import posixpath
import shutil
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from django.db import transaction

from corpus.importing import archives, demo, iam
from corpus.importing.layouts import find_layouts
from corpus.importing.sources import Source, walk
from corpus.importing.staging import Staging
from corpus.labels.editing import folders_by_file, relabel_files
from corpus.labels.label import Label
from corpus.labels.matching import match_labels
from corpus.labels.table import NotLabelsError, read_labels
from corpus.models import Entry, Import, as_stored
from rex.errors import InputError
from rex.limits import MAX_FILES, MAX_TABLE_BYTES
from rex.site.background import jobs
from rex.site.models import Job

TABLE_SUFFIXES = {".csv", ".tsv", ".xlsx", ".xls", ".ods"}
TEXT_SUFFIXES = {".txt", ".md", ".xml", ".json", ".xmp", ".dtd", ".log", ".md5", ".sha256"}
NOTE_SUFFIXES = TABLE_SUFFIXES | TEXT_SUFFIXES
NOTE_NAMES = ("readme", "license", "licence")
FILES_PER_REPORT = 100  # between two reports of progress


def list_files(task: Import) -> None:
    """Store an entry for each scan, with its labels and its layout file.

    Rows that name files which are in the collection already are applied to those at once.
    """
    staging = Staging(task.staging)
    sources = gather_sources(task.job, bytes(task.source), staging, task.demo)
    distribution = iam.Distribution(sources)
    scans = [source for source in sources if _needs_entry(source, distribution)]

    complaints: list[str] = []
    if task.labels_name:
        labels = read_labels(staging.labels.read_bytes(), task.labels_name)
    else:
        labels, complaints = read_label_tables(sources, alone=not scans)
    new_files = {scan.name: task.folder for scan in scans}
    matches = match_labels(labels, new_files, _earlier_files(task, has_scans=bool(scans)))
    earlier_labels = {file: rows for file, rows in matches.by_file.items() if file not in new_files}

    layouts = find_layouts(scans, sources)
    entries = [
        _scan_entry(task, scan, matches.by_file[scan.name], layouts.get(scan.name), distribution)
        for scan in scans
    ]
    table_count = sum(map(_is_table, sources)) if labels else 0
    with transaction.atomic():
        task.collection.lock()
        Entry.objects.bulk_create(entries)
        task.relabelled, page_complaints = relabel_files(task.collection, earlier_labels)
        task.unmatched = complaints + matches.complaints + page_complaints
        task.passed_over = len(sources) - len(scans) - len(layouts) - table_count
        task.listed = True
        task.save()


def _needs_entry(source: Source, distribution: iam.Distribution) -> bool:
    """Tell whether a file may be a scan, or has a fault that its entry will report."""
    if source.fault:
        return True
    return not is_note(source) and not distribution.is_cut_from_another(source)


def _earlier_files(task: Import, has_scans: bool) -> dict[str, str]:
    """Map the collection's files that this import's tables may label to their folders.

    A table that comes with one box of scans must not label another box's files of the same names.
    """
    folders = folders_by_file(task.collection)
    if not has_scans:
        return folders
    return {file: folder for file, folder in folders.items() if folder == task.folder}


def _scan_entry(
    task: Import,
    scan: Source,
    labels: list[Label],
    layout: Path | None,
    distribution: iam.Distribution,
) -> Entry:
    return Entry(
        task=task,
        name=scan.name,
        path=as_stored(scan.path),
        layout=as_stored(layout) if layout else b"",
        form_region=distribution.region(scan),
        labels=[vars(label) for label in labels + distribution.labels(scan)],
        state=Entry.State.SKIPPED if scan.fault else Entry.State.WAITING,
        cause=scan.fault,
    )


def gather_sources(job: Job, path: bytes, staging: Staging, is_demo: bool = False) -> list[Source]:
    """List the files to import, with archives unpacked and litter left out.

    They are the demo's, or those at `path`, or the uploads in `staging` if `path` is empty.
    """
    staging.make_folder()
    staging.fetch()
    shutil.rmtree(staging.unpacked, ignore_errors=True)  # An attempt may have been cut off.
    files = demo.draw(staging.unpacked) if is_demo else _walk_and_unpack(path, staging)
    sources = []
    for count, source in enumerate(files):
        if count == MAX_FILES:
            raise InputError(f"There are more than {MAX_FILES:,} files; import them in parts.")
        if count % FILES_PER_REPORT == 0:
            jobs.report(job, f"Finding files ({count:,} so far)" if count else "Finding files")
            jobs.stop_if_cancelled(job)
        if not source.is_litter:
            sources.append(source)
    staging.gathered.touch()
    return sources


def _walk_and_unpack(path: bytes, staging: Staging) -> Iterator[Source]:
    """Yield each file, or the members of an archive in its place.

    An archive counts as a folder of its name, unless it is the only one and lies at the top.
    """
    uploads = staging.uploads()
    if path:
        root = Path(os.fsdecode(path))
        sources = walk(root)
        is_only_archive = not root.is_dir()
    else:
        sources = iter(uploads)
        is_only_archive = sum(map(archives.is_archive, uploads)) == 1
    for number, source in enumerate(sources):
        if archives.is_archive(source) and not source.is_litter:
            prefix = "" if is_only_archive and "/" not in source.name else f"{source.name}/"
            yield from archives.unpack(source, prefix, staging.unpacked / str(number))
        else:
            yield source


def is_note(source: Source) -> bool:
    """Tell whether a file is a table, a text or the like, and so is not tried as a scan."""
    return source.suffix in NOTE_SUFFIXES or posixpath.basename(source.name).lower() in NOTE_NAMES


def _is_table(source: Source) -> bool:
    return source.suffix in TABLE_SUFFIXES and not source.fault


def read_label_tables(sources: list[Source], alone: bool) -> tuple[list[Label], list[str]]:
    """Read every table of labels among some files. Return the rows, and why any was refused.

    Tables that came `alone`, without scans, overwrite labels. Others only fill in blanks.
    """
    labels = []
    complaints = []
    for table in filter(_is_table, sources):
        try:
            with suppress(NotLabelsError), table.path.open("rb") as file:
                rows = read_labels(file.read(MAX_TABLE_BYTES + 1), table.name)
                folder = posixpath.dirname(table.name)
                labels += [replace(row, firm=alone, folder=folder) for row in rows]
        except (InputError, OSError) as error:
            complaints.append(str(error))
    return labels, complaints
