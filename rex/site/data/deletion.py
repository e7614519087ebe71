"""Delete stored files so that no crash and no refusal of the storage leaves one behind.

Rows go first and files after, so that no row is ever without its file. The transaction that deletes
the rows also schedules the files, and what is scheduled is tried until it has gone.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from django.db import transaction

from rex.site.background import jobs
from rex.site.data import storage
from rex.site.models import PendingDeletion


class PostponedError(Exception):
    """Something has been deleted, but the storage still holds files of it."""


def schedule(name: str) -> PendingDeletion:
    """Call within the transaction that deletes its rows. A folder's name ends in a slash."""
    return PendingDeletion.objects.create(name=name)


def cancel(name: str) -> None:
    """Call before a file is stored under a name that may have been scheduled."""
    PendingDeletion.objects.filter(name=name).delete()


def finish(scheduled: Iterable[PendingDeletion]) -> None:
    """Delete the files, after that transaction. One that will not go does not keep the rest."""
    with collecting_refusals() as refusals:
        for pending in scheduled:
            try:
                _finish_one(pending.pk)
            except jobs.STORAGE_ERRORS as error:
                refusals.append(error)


@contextmanager
def collecting_refusals() -> Iterator[list[Exception]]:
    """A list for the storage's errors. If it holds any at the end, the user is told."""
    refusals: list[Exception] = []
    yield refusals
    if refusals:
        raise PostponedError(
            f"It is gone from Rex, but the storage still holds files of it ({refusals[0]}). "
            "Rex tries again every hour, and so does `rex doctor`."
        ) from refusals[0]


@transaction.atomic
def _finish_one(pk: int) -> None:
    """The row stays locked meanwhile, so that `cancel` waits until the file is gone."""
    if not (pending := PendingDeletion.objects.select_for_update().filter(pk=pk).first()):
        return
    if pending.name.endswith("/"):
        storage.delete_below(pending.name.removesuffix("/"))
    else:
        storage.delete(pending.name)
    pending.delete()
