"""What `identify` and `evaluate` share."""

from corpus.management.collection_verb import CollectionVerb
from rex.errors import InputError
from rex.site.models import Job
from verification.models import Run, SignatureEvaluation


class RunVerb(CollectionVerb):
    def finish(self, run: Run | SignatureEvaluation) -> None:
        self.follow(job := run.job)
        if job.state != Job.State.DONE:
            raise InputError(job.message)
        self.tell(job.message)
        run.refresh_from_db()
