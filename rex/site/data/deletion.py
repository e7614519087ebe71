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
    """Record that a file, or a folder if the name ends in a slash, is to be deleted.

    Call it within the transaction that deletes the file's rows.
    """
    return PendingDeletion.objects.create(name=name)


def cancel(name: str) -> None:
    """Withdraw a deletion. Call it before storing a file whose name may have been scheduled."""
    PendingDeletion.objects.filter(name=name).delete()


def finish(scheduled: Iterable[PendingDeletion]) -> None:
    """Delete scheduled files, after their rows. One that cannot be deleted does not stop others."""
    with collecting_refusals() as refusals:
        for pending in scheduled:
            try:
                _finish_one(pending.pk)
            except jobs.STORAGE_ERRORS as error:
                refusals.append(error)


@contextmanager
def collecting_refusals() -> Iterator[list[Exception]]:
    """Provide a list for the storage's errors, and raise `PostponedError` if it gets any."""
    refusals: list[Exception] = []
    yield refusals
    if refusals:
        raise PostponedError(
            f"It is gone from Rex, but the storage still holds files of it ({refusals[0]}). "
            "Rex tries again every hour, and so does `rex doctor`."
        ) from refusals[0]


@transaction.atomic
def _finish_one(pk: int) -> None:
    """Delete one file with its row locked, so that `cancel` waits until the file is gone."""
    pending = PendingDeletion.objects.select_for_update().filter(pk=pk).first()
    if pending is None:
        return
    if pending.name.endswith("/"):
        storage.delete_below(pending.name.removesuffix("/"))
    else:
        storage.delete(pending.name)
    pending.delete()
