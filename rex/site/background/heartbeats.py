"""Supervisors and workers say that they are alive, so that `/health/` can tell when none is."""

import datetime
import os
import socket
from contextlib import suppress

from django.conf import settings
from django.db import DatabaseError
from django.utils import timezone

from rex.site.background import jobs
from rex.site.models import Heartbeat

# The roles that a process can have. A worker's role is the name of its queue.
SUPERVISOR = "supervisor"
BULK = "bulk"
QUICK = "quick"

INTERVAL = 5  # seconds between two beats
MAX_SILENCE = datetime.timedelta(seconds=30)  # A long transaction may delay several beats.


def beat(role: str) -> None:
    """Record that this process is alive in that role."""
    heartbeat = Heartbeat(process=_process_name(os.getpid()), role=role, seen=timezone.now())
    heartbeat.save()


def forget(pid: int) -> None:
    """Delete the heartbeat of a local process that has ended. If that fails, it expires anyway."""
    with suppress(DatabaseError):
        Heartbeat.objects.filter(process=_process_name(pid)).delete()


def forget_silent() -> None:
    """Delete the heartbeats that have expired."""
    Heartbeat.objects.filter(seen__lt=timezone.now() - MAX_SILENCE).delete()


def check_workers() -> None:
    """Raise `LookupError` unless a new job would be sent to a worker and taken up."""
    recently = timezone.now() - MAX_SILENCE
    needed = {SUPERVISOR, BULK}
    # On a laptop the quick queue's worker starts with its first job, and gets time to do so.
    if jobs.unfinished().filter(kind__in=settings.QUICK_JOBS, created__lt=recently).exists():
        needed.add(QUICK)
    alive = set(Heartbeat.objects.filter(seen__gte=recently).values_list("role", flat=True))
    if missing := needed - alive:
        raise LookupError(f"Nothing has been heard of: {', '.join(sorted(missing))}")


def _process_name(pid: int) -> str:
    return f"{socket.gethostname()} {pid}"
