"""Hide what not everybody who sees a case may read: its notes, and names from a population.

Each function answers for the current user. Without accounts there is none, and nothing is hidden.
"""

from collections.abc import Iterable
from typing import Any

from corpus.models import Collection
from rex.site.accounts.access import Level, current_user, reachable
from verification.cases import keeping, log
from verification.models import Case, Examination, LogEntry, Result

UNNAMED_WRITER = "a writer whose name is private"


def may_read_notes(case: Case) -> bool:
    """Return whether the user may read a case's notes, which are for those who can write them."""
    if current_user.get() is None:
        return True
    return reachable(Case.objects.filter(pk=case.pk), Level.EDIT).exists()


def readable_log(case: Case, entries: Iterable[LogEntry]) -> list[LogEntry]:
    """Return entries of a case's log as the user may read them."""
    return list(entries) if may_read_notes(case) else without_notes(entries)


def without_notes(entries: Iterable[LogEntry]) -> list[LogEntry]:
    """Return the same entries, with the wording of the notes withheld. Nothing is stored."""
    redacted = list(entries)
    for entry in redacted:
        if entry.what.startswith(keeping.log_prefix("notes")):
            entry.what = log.WITHHELD
    return redacted


def may_read_names(examination: Examination) -> bool:
    """Return whether the user may read the names of writers in an examination's population.

    They are for those who can see that collection, and for whoever chose it.
    """
    user = current_user.get()
    if user is None:
        return True
    if examination.population is None:  # An imported case: its owner has its archive anyway.
        return bool(user.pk == examination.case.owner_id)
    population = Collection.objects.filter(pk=examination.population)
    return examination.by == user.get_username() or reachable(population).exists()


def readable_writer(examination: Examination) -> str:
    """Return the known writer's name in the population, or an empty string if it is private."""
    return examination.writer if examination.writer and may_read_names(examination) else ""


def readable_figures(result: Result) -> dict[str, Any]:
    """Return a result's figures, without the names of left-out writers if those are private."""
    population = result.figures.get("population", {})
    if not population.get("left_out") or may_read_names(result.examination):
        return result.figures
    unnamed = [UNNAMED_WRITER] * len(population["left_out"])
    return result.figures | {"population": population | {"left_out": unnamed}}
