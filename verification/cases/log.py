"""Who did what to a case, and when.

The log is a hash chain: each entry's seal is the SHA-256 of the entry and of the seal before it.
"""

import datetime
import hashlib
import json
from collections.abc import Iterable

from django.db import transaction
from django.http import Http404
from django.utils import timezone

from verification.models import Case, LogEntry

WITHHELD = "Changed the private notes."  # Shown in place of an entry that holds their wording.
SHARING_PHRASES = {"viewers": "may view", "editors": "may edit"}


def lock(case: Case) -> None:
    """Keep everybody else from changing the case until the enclosing transaction ends."""
    if not Case.objects.select_for_update().filter(pk=case.pk).first():
        raise Http404("The case has been deleted.")


@transaction.atomic
def record(case: Case, who: str, what: str) -> LogEntry:
    """Lock the case, and add a sealed entry to its log."""
    lock(case)
    entry = LogEntry(case=case, at=timezone.now(), who=who, what=what)
    previous = case.log.last()
    entry.seal = _seal(previous.seal if previous else "", entry)
    entry.save()
    return entry


def record_sharing(case: Case, who: str, username: str, level: str) -> None:
    """Log that a person was given a level of access, or lost all access."""
    phrase = SHARING_PHRASES.get(level, "may no longer see")
    record(case, who, f"Said that {username} {phrase} the case.")


def first_broken_entry(entries: Iterable[LogEntry], may_withhold: bool) -> LogEntry | None:
    """Return the first entry that was changed or that follows a gap, if there is one.

    An entry whose wording is withheld keeps its seal, which then has to be taken as it stands.
    """
    previous_seal = ""
    for entry in entries:
        is_withheld = may_withhold and entry.what == WITHHELD
        if not is_withheld and entry.seal != _seal(previous_seal, entry):
            return entry
        previous_seal = entry.seal
    return None


def _seal(previous_seal: str, entry: LogEntry) -> str:
    timestamp = entry.at.astimezone(datetime.UTC).isoformat()
    sealed_text = json.dumps([previous_seal, timestamp, entry.who, entry.what])
    return hashlib.sha256(sealed_text.encode()).hexdigest()
