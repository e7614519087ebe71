"""What the commands share: plain errors, the data folder, and a job's progress in a terminal."""

import sys
import threading
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandParser
from django.db import connections
from django.db.models import Q

from rex.errors import InputError
from rex.site.accounts.access import NO_ID
from rex.site.background import jobs
from rex.site.cli import VERBS
from rex.site.data.deletion import PostponedError
from rex.site.models import Job

REFRESH_INTERVAL = 0.2  # seconds between updates of a progress bar


class Verb(BaseCommand):
    """The base class of the `rex` command's verbs."""

    requires_system_checks = ()

    def create_parser(self, prog_name: str, subcommand: str, **options: Any) -> CommandParser:
        """Make a parser without Django's own options, none of which means anything to a user."""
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
        """Run the verb. Bad input or an outage ends it with a message, and no traceback."""
        try:
            super().execute(*arguments, **options)
        except (InputError, PostponedError) as error:
            self.tell(str(error))
            sys.exit(1)
        except jobs.INTERRUPTIONS as error:
            self.tell(f"{jobs.OUTAGE_MESSAGE} ({error}).")
            self.tell("What was done is kept, and the next command on it finishes the rest.")
            sys.exit(1)

    def tell(self, message: str) -> None:
        """Print to standard error, escaping the control characters that a file's name may hold."""
        escaped = (char if char.isprintable() else ascii(char).strip("'") for char in message)
        self.stderr.write("".join(escaped))

    def write(self, path: Path, data: bytes) -> None:
        """Write a file that the user has asked for, or raise `InputError`."""
        try:
            path.write_bytes(data)
        except OSError as error:
            raise InputError(f"{path}: it cannot be written ({error.strerror})") from error

    def follow(self, job: Job, cancellable: bool = True) -> None:
        """Do a job here, with a progress bar. Ctrl-C cancels it."""
        from tqdm import tqdm

        ended = threading.Event()
        outages: list[Exception] = []

        def work() -> None:
            try:
                jobs.run(job.pk, wait=True)
            except jobs.INTERRUPTIONS as error:
                outages.append(error)
            finally:
                connections.close_all()
                ended.set()

        threading.Thread(target=work, daemon=True).start()
        with tqdm(unit="", leave=False, disable=None, smoothing=0.05) as bar:
            try:
                while not ended.wait(REFRESH_INTERVAL):
                    job.refresh_from_db()
                    bar.total = job.total
                    bar.desc = job.message
                    bar.update(job.done - bar.n)
            except KeyboardInterrupt:
                if not cancellable:
                    raise
                jobs.cancel(job)
                ended.wait()
        if outages:
            raise outages[0]
        job.refresh_from_db()

    def finish_interrupted_jobs(self, collection_id: int | None, skip: Job | None = None) -> None:
        """Finish the abandoned jobs that a collection's documents depend on, except `skip`.

        Other people's work is left to the workers.
        """
        of_collection = Q(subject=collection_id or NO_ID)
        remeasuring_everything = Q(kind="remeasure", subject=None)
        relevant_jobs = jobs.unfinished().filter(of_collection | remeasuring_everything)
        for job in relevant_jobs.exclude(pk=skip.pk if skip else NO_ID):
            if jobs.is_abandoned(job):
                self.tell(f"Finishing: {job.title}")
                self.follow(job, cancellable=False)
                self.tell(job.message)
