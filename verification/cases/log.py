"""Who did what to a case, and when. Each entry seals the one before it."""

import datetime
import hashlib
import json
from collections.abc import Iterable

from django.db import transaction
from django.http import Http404
from django.utils import timezone

from verification.models import Case, LogEntry

WITHHELD = "Changed the private notes."  # in place of an entry that holds their wording


def lock(case: Case) -> None:
    """Until the transaction around this ends, nobody else changes the case."""
    if not Case.objects.select_for_update().filter(pk=case.pk).first():
        raise Http404("The case has been deleted.")


@transaction.atomic
def record(case: Case, who: str, what: str) -> LogEntry:
    """Also locks the case."""
    lock(case)
    entry, last = LogEntry(case=case, at=timezone.now(), who=who, what=what), case.log.last()
    entry.seal = _seal(last.seal if last else "", entry)
    entry.save()
    return entry


def record_sharing(case: Case, who: str, username: str, level: str) -> None:
    right = {"viewers": "may view", "editors": "may edit"}.get(level, "may no longer see")
    record(case, who, f"Said that {username} {right} the case.")


def first_broken(entries: Iterable[LogEntry], may_withhold: bool) -> LogEntry | None:
    """The first entry that was changed, or that follows a gap.

    An entry whose wording is withheld keeps its seal, which then has to be taken as it stands.
    """
    before = ""
    for entry in entries:
        is_withheld = may_withhold and entry.what == WITHHELD
        if not is_withheld and entry.seal != _seal(before, entry):
            return entry
        before = entry.seal
    return None


def _seal(before: str, entry: LogEntry) -> str:
    at = entry.at.astimezone(datetime.UTC).isoformat()
    return hashlib.sha256(json.dumps([before, at, entry.who, entry.what]).encode()).hexdigest()
