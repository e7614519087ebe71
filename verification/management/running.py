"""What `identify` and `evaluate` share."""

from argparse import ArgumentParser

from corpus.management.reading import CollectionVerb
from rex.errors import InputError
from rex.site.models import Job
from verification.models import Run


class RunVerb(CollectionVerb):
    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--method", default="cotraining", help="cotraining-forest is the published one"
        )

    def finish(self, run: Run) -> None:
        self.follow(job := run.job)
        if job.state != Job.State.DONE:
            raise InputError(job.message)
        self.tell(job.message)
        run.refresh_from_db()
