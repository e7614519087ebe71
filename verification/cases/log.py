"""Who did what to a case, and when. Each entry seals the one before it."""

import datetime
import hashlib
import json
from collections.abc import Iterable

from django.db import transaction
from django.http import Http404
from django.utils import timezone

from verification.models import Case, LogEntry


@transaction.atomic
def record(case: Case, who: str, what: str) -> None:
    """Also locks the case, until the transaction around this ends."""
    if not Case.objects.select_for_update().filter(pk=case.pk).first():
        raise Http404("The case has been deleted.")
    entry, last = LogEntry(case=case, at=timezone.now(), who=who, what=what), case.log.last()
    entry.seal = _seal(last.seal if last else "", entry)
    entry.save()


def first_broken(entries: Iterable[LogEntry]) -> LogEntry | None:
    """The first entry that was changed, or that follows a gap."""
    before = ""
    for entry in entries:
        if entry.seal != _seal(before, entry):
            return entry
        before = entry.seal
    return None


def _seal(before: str, entry: LogEntry) -> str:
    at = entry.at.astimezone(datetime.UTC).isoformat()
    return hashlib.sha256(json.dumps([before, at, entry.who, entry.what]).encode()).hexdigest()
