"""`rex import`: run an import in this process, and report what it could not use."""

import sys
from argparse import ArgumentParser
from typing import Any

from corpus.importing import report
from corpus.management.options import add_import_options, start_import
from rex.site.data.folder import open_data_folder
from rex.site.management.verb import Verb
from rex.site.models import Job

EXIT_CANCELLED = 130  # Shells give this status to a command that Ctrl-C has stopped.


class Command(Verb):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", metavar="PATH", help="a folder, archive, scan or IIIF address")
        add_import_options(parser)

    def handle(self, *_: Any, **options: Any) -> None:
        open_data_folder()
        task = start_import(options["path"], options)
        self.finish_interrupted_jobs(task.collection_id, skip=task.job)
        self.follow(task.job)
        task.refresh_from_db()
        for complaint in task.unmatched:
            self.tell(f"Not used: {complaint}")
        skipped = report.skipped(task)
        for entry in skipped:
            self.tell(f"Skipped {entry.title}: {entry.cause}")

        job = task.job
        if job.state == Job.State.FAILED:
            self.tell(job.message)
        else:
            self.stdout.write(job.message)
        if job.state == Job.State.CANCELLED:
            sys.exit(EXIT_CANCELLED)
        found_nothing = not (job.total or task.labels_name or task.relabelled)
        if job.state != Job.State.DONE or skipped or found_nothing:
            sys.exit(1)
