"""Many cases at once, from a table with the columns `case`, `role` and `file`."""

from dataclasses import dataclass, field
from pathlib import Path

from corpus.importing.start import read_table
from corpus.labels.table import read_labels
from rex.errors import InputError

ROLES = {"known": "known", "reference": "known", "questioned": "questioned"}


@dataclass
class ListedCase:
    name: str
    known: list[str] = field(default_factory=list)
    questioned: list[str] = field(default_factory=list)


def read_cases(path: Path) -> list[ListedCase]:
    name, data = read_table(path)
    cases: dict[str, ListedCase] = {}
    for row in read_labels(data, name):
        title, role = row.fields.get("case"), ROLES.get(row.fields.get("role", "").lower())
        if not (title and role and row.file):
            raise InputError(
                f"{row.origin}: it needs a case, a file, and a role, known or questioned"
            )
        getattr(cases.setdefault(title, ListedCase(title)), role).append(row.file)
    if not cases:
        raise InputError(f"{name}: it lists no cases")
    for case in cases.values():
        if not (case.known and case.questioned):
            raise InputError(f"{name}: case {case.name} needs a known and a questioned file")
    return list(cases.values())
