"""What a case holds that is not for all who see it: its notes, and names from a population."""

from collections.abc import Iterable
from typing import Any

from corpus.models import Collection
from rex.site.accounts.access import Level, current_user, reachable
from verification.cases import keeping, log
from verification.models import Case, Examination, LogEntry, Result

UNNAMED_WRITER = "a writer whose name is private"


def may_read_notes(case: Case) -> bool:
    """The notes are for those who can write them."""
    return (
        current_user.get() is None
        or reachable(Case.objects.filter(pk=case.pk), Level.EDIT).exists()
    )


def readable_log(case: Case, entries: Iterable[LogEntry]) -> list[LogEntry]:
    return list(entries) if may_read_notes(case) else without_notes(entries)


def without_notes(entries: Iterable[LogEntry]) -> list[LogEntry]:
    """The same entries, with the wording of the notes withheld. Nothing is stored."""
    shown = list(entries)
    for entry in shown:
        if entry.what.startswith(keeping.setting("notes")):
            entry.what = log.WITHHELD
    return shown


def may_read_names(examination: Examination) -> bool:
    """The names in a population are for those who can see it, and for whoever chose it."""
    if (person := current_user.get()) is None:
        return True
    if examination.population is None:  # An imported case: its owner has its archive anyway.
        return bool(person.pk == examination.case.owner_id)
    population = Collection.objects.filter(pk=examination.population)
    return examination.by == person.get_username() or reachable(population).exists()


def readable_writer(examination: Examination) -> str:
    """The known writer's name in the population, or nothing."""
    return examination.writer if examination.writer and may_read_names(examination) else ""


def readable_figures(result: Result) -> dict[str, Any]:
    population = result.figures.get("population", {})
    if not population.get("left_out") or may_read_names(result.examination):
        return result.figures
    unnamed = [UNNAMED_WRITER] * len(population["left_out"])
    return result.figures | {"population": population | {"left_out": unnamed}}
