"""What the commands share: plain errors, the data folder, and a job's progress in a terminal."""

import sys
import threading
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandParser
from django.db import connections
from django.db.models import Q

from rex.errors import InputError
from rex.site.background import jobs
from rex.site.cli import VERBS
from rex.site.data.deletion import PostponedError
from rex.site.models import Job

REFRESH = 0.2  # seconds between updates of a progress bar


class Verb(BaseCommand):
    requires_system_checks = ()

    def create_parser(self, prog_name: str, subcommand: str, **options: Any) -> CommandParser:
        """Without Django's own options, none of which means anything to a user."""
        parser = CommandParser(
            prog=f"{prog_name} {subcommand}",
            description=f"{VERBS[subcommand].capitalize()}.",
            called_from_command_line=self._called_from_command_line,  # type: ignore[attr-defined]
        )
        parser.set_defaults(settings=None, pythonpath=None, traceback=False)
        parser.set_defaults(force_color=False, no_color=True, skip_checks=True)
        self.add_arguments(parser)
        return parser

    def execute(self, *arguments: Any, **options: Any) -> None:
        try:
            super().execute(*arguments, **options)
        except (InputError, PostponedError) as error:
            self.tell(str(error))
            sys.exit(1)
        except jobs.INTERRUPTIONS as error:
            self.tell(f"{jobs.AWAY} ({error}).")
            self.tell("What was done is kept, and the next command on it finishes the rest.")
            sys.exit(1)

    def tell(self, message: str) -> None:
        """A file's name may hold control characters, which a terminal would obey."""
        self.stderr.write("".join(c if c.isprintable() else ascii(c)[1:-1] for c in message))

    def write(self, path: Path, data: bytes) -> None:
        try:
            path.write_bytes(data)
        except OSError as error:
            raise InputError(f"{path}: it cannot be written ({error.strerror})") from error

    def follow(self, job: Job, cancellable: bool = True) -> None:
        """Do a job here, with a progress bar. Ctrl-C cancels it."""
        from tqdm import tqdm

        ended, faults = threading.Event(), list[Exception]()

        def work() -> None:
            try:
                jobs.run(job.pk, wait=True)
            except jobs.INTERRUPTIONS as error:
                faults.append(error)
            finally:
                connections.close_all()
                ended.set()

        threading.Thread(target=work, daemon=True).start()
        with tqdm(unit="", leave=False, disable=None, smoothing=0.05) as bar:
            try:
                while not ended.wait(REFRESH):
                    job.refresh_from_db()
                    bar.total, bar.desc = job.total, job.message
                    bar.update(job.done - bar.n)
            except KeyboardInterrupt:
                if not cancellable:
                    raise
                jobs.cancel(job)
                ended.wait()
        if faults:
            raise faults[0]
        job.refresh_from_db()

    def finish_interrupted_jobs(self, collection_id: int | None, but: Job | None = None) -> None:
        """Those that its documents depend on. Other people's work is left to the workers."""
        own = Q(subject=collection_id or 0) | Q(kind="remeasure", subject=None)
        for job in jobs.unfinished().filter(own).exclude(pk=but.pk if but else 0):
            if jobs.is_abandoned(job):
                self.tell(f"Finishing: {job.title}")
                self.follow(job, cancellable=False)
                self.tell(job.message)
