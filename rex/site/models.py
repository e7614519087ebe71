"""Jobs, and what accounts add to Django's own."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

from django.contrib.auth.models import User
from django.db import models
from django.utils import timezone

from rex.site.accounts.access import default_owner_id


class Owned(models.Model):
    """A row with an owner, who is by default the user who made it."""

    owner = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")

    class Meta:
        abstract = True

    def save(self, *args: Any, **kwargs: Any) -> None:
        if self._state.adding and not self.owner_id:
            self.owner_id = default_owner_id()
        super().save(*args, **kwargs)


class Shared(Owned):
    """A row that its owner can let other people view or edit."""

    viewers = models.ManyToManyField(User, related_name="viewed_%(class)s")
    editors = models.ManyToManyField(User, related_name="edited_%(class)s")

    class Meta:
        abstract = True

    def is_shared_with(self, user: Any = None) -> bool:
        """Return whether that person, or by default anyone, is a viewer or an editor."""
        groups = (self.viewers, self.editors)
        if user:
            return any(group.filter(pk=user.pk).exists() for group in groups)
        return any(group.exists() for group in groups)

    def share(self, user: User, level: str) -> None:
        """Put a user among the "viewers" or the "editors". Any other level removes their access."""
        for group_name, group in (("viewers", self.viewers), ("editors", self.editors)):
            if group_name == level:
                group.add(user)
            else:
                group.remove(user)


class Token(models.Model):
    """A user's token for the API, stored as its SHA-256."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.TextField()
    digest = models.CharField(max_length=64, unique=True)
    created = models.DateTimeField(auto_now_add=True)


class Invitation(models.Model):
    """An unused link that makes one account, stored as the SHA-256 of its secret."""

    digest = models.CharField(max_length=64, unique=True)
    administrator = models.BooleanField()
    created = models.DateTimeField(auto_now_add=True)


class Attempt(models.Model):
    """A login that has not succeeded. See `rex.site.accounts.lockout`."""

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
    """A piece of long work. This row is the truth; a message on the broker is only a reminder."""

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
    paced_from = models.DateTimeField(null=True)  # when this run first made progress
    paced_done = models.IntegerField(default=0)  # how much was done at `paced_from`

    @cached_property
    def afterwards(self) -> list[Callable[[], object]]:
        """Callbacks to run once the job's end is recorded. Until then it may be tried again."""
        return []

    @property
    def finished(self) -> bool:
        return self.state not in self.UNFINISHED

    @property
    def seconds_left(self) -> float | None:
        # Estimated from the pace of this run. A docstring here would appear in the API reference.
        if self.finished or not self.paced_from or self.done <= self.paced_done:
            return None
        elapsed = (timezone.now() - self.paced_from).total_seconds()
        remaining = self.total - self.done
        done_in_this_run = self.done - self.paced_done
        return round(elapsed * remaining / done_in_this_run, 1)
