import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from corpus.importing import report
from corpus.importing.start import import_path
from corpus.management.options import add_import_options
from rex.site.folder import open_data_folder
from rex.site.models import Job
from rex.site.verb import Verb


class Command(Verb):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", type=Path, metavar="PATH", help="a folder, archive or scan")
        add_import_options(parser)

    def handle(self, *_: Any, **options: Any) -> None:
        open_data_folder()
        self.finish_interrupted_jobs()
        task = import_path(
            options["path"], options["collection"], options["labels"], options["dpi"]
        )
        self.follow(task.job)
        task.refresh_from_db()
        for complaint in task.unmatched:
            self.tell(f"Label not used: {complaint}")
        for entry in (skipped := report.skipped(task)):
            self.tell(f"Skipped {entry.title}: {entry.cause}")
        job = task.job
        (self.tell if job.state == Job.State.FAILED else self.stdout.write)(job.message)
        if (
            job.state != Job.State.DONE
            or skipped
            or not (job.total or task.labels_name or task.relabelled)
        ):
            sys.exit(130 if job.state == Job.State.CANCELLED else 1)
