"""A job's row is the truth about it. A message on the broker is only a reminder."""

from django.db import models
from django.utils import timezone


class Job(models.Model):
    class State(models.TextChoices):
        WAITING = "waiting"
        RUNNING = "running"
        DONE = "done"
        CANCELLED = "cancelled"
        FAILED = "failed"

    UNFINISHED = (State.WAITING, State.RUNNING)

    kind = models.CharField(max_length=20)  # a key of settings.JOBS
    title = models.TextField()
    subject = models.BigIntegerField(null=True, db_index=True)  # the id of its collection
    state = models.CharField(max_length=10, choices=State, default=State.WAITING, db_index=True)
    message = models.TextField(default="Waiting to start")  # what it is doing, or how it ended
    done = models.IntegerField(default=0)
    total = models.IntegerField(default=0)
    cancelling = models.BooleanField(default=False)
    attempts = models.IntegerField(default=0)  # starts since it last made progress
    created = models.DateTimeField(auto_now_add=True)
    paced_from = models.DateTimeField(null=True)  # when this run first made progress,
    paced_done = models.IntegerField(default=0)  # and how much was done by then

    @property
    def finished(self) -> bool:
        return self.state not in self.UNFINISHED

    @property
    def seconds_left(self) -> float | None:
        if self.finished or not self.paced_from or self.done <= self.paced_done:
            return None
        elapsed = (timezone.now() - self.paced_from).total_seconds()
        return round(elapsed * (self.total - self.done) / (self.done - self.paced_done), 1)
