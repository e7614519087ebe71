"""Jobs, and what accounts add to Django's own."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

from django.contrib.auth.models import User
from django.db import models
from django.utils import timezone

from rex.site.accounts.access import default_owner_id


class Owned(models.Model):
    owner = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")

    class Meta:
        abstract = True

    def save(self, *arguments: Any, **options: Any) -> None:
        if self._state.adding and not self.owner_id:
            self.owner_id = default_owner_id()
        super().save(*arguments, **options)


class Shared(Owned):
    viewers = models.ManyToManyField(User, related_name="viewed_%(class)s")
    editors = models.ManyToManyField(User, related_name="edited_%(class)s")

    class Meta:
        abstract = True

    def is_shared_with(self, user: Any = None) -> bool:
        """With that person, or by default with anyone."""
        lists = (own.filter(pk=user.pk) if user else own for own in (self.viewers, self.editors))
        return any(own.exists() for own in lists)

    def share(self, user: User, level: str) -> None:
        """`level` is viewers or editors. Anything else takes their access away."""
        for name in ("viewers", "editors"):
            getattr(getattr(self, name), "add" if name == level else "remove")(user)


class Token(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.TextField()
    digest = models.CharField(max_length=64, unique=True)
    created = models.DateTimeField(auto_now_add=True)


class Invitation(models.Model):
    digest = models.CharField(max_length=64, unique=True)
    administrator = models.BooleanField()
    created = models.DateTimeField(auto_now_add=True)


class Attempt(models.Model):
    """A login that has not succeeded."""

    name = models.TextField()
    client = models.TextField()
    at = models.DateTimeField(auto_now_add=True)


class Receipt(models.Model):
    """The encrypted response to a request that must not be done again. See `idempotency`."""

    digest = models.CharField(max_length=64, primary_key=True)
    response = models.BinaryField()
    created = models.DateTimeField(auto_now_add=True, db_index=True)


class Heartbeat(models.Model):
    """When a supervisor or a worker was last able to do its part."""

    process = models.TextField(primary_key=True)  # its machine and process id
    role = models.TextField()  # "supervisor", or a worker's queue
    seen = models.DateTimeField()


class PendingDeletion(models.Model):
    """A stored file or folder whose rows are gone. It stays until the files are gone too."""

    name = models.TextField(db_index=True)  # in the storage. A folder's ends in a slash.


class Job(Owned):
    """Its row is the truth about it. A message on the broker is only a reminder."""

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
    furthest = models.IntegerField(default=0)  # the most that was ever done: some start afresh
    attempts = models.IntegerField(default=0)  # starts since it last got further
    created = models.DateTimeField(auto_now_add=True)
    paced_from = models.DateTimeField(null=True)  # when this run first made progress,
    paced_done = models.IntegerField(default=0)  # and how much was done by then

    @cached_property
    def afterwards(self) -> list[Callable[[], object]]:
        """To be called once its end is recorded. Until then it may be tried again."""
        return []

    @property
    def finished(self) -> bool:
        return self.state not in self.UNFINISHED

    @property
    def seconds_left(self) -> float | None:
        if self.finished or not self.paced_from or self.done <= self.paced_done:
            return None
        elapsed = (timezone.now() - self.paced_from).total_seconds()
        return round(elapsed * (self.total - self.done) / (self.done - self.paced_done), 1)
