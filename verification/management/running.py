"""What `rex identify` and `rex evaluate` share."""

from corpus.management.collection_verb import CollectionVerb
from rex.errors import InputError
from rex.site.models import Job
from verification.models import Run, SignatureEvaluation


class RunVerb(CollectionVerb):
    def run_to_end(self, run: Run | SignatureEvaluation) -> None:
        """Follow a run's job to its end, and load its results. Raise if it did not succeed."""
        job = run.job
        self.follow(job)
        if job.state != Job.State.DONE:
            raise InputError(job.message)
        self.tell(job.message)
        run.refresh_from_db()
