"""Read many cases at once, from a table with the columns `case`, `role` and `file`."""

from dataclasses import dataclass, field
from pathlib import Path

from corpus.importing.start import read_table
from corpus.labels.table import read_labels
from rex.errors import InputError

ROLE_SYNONYMS = {"known": "known", "reference": "known", "questioned": "questioned"}


@dataclass
class BatchCase:
    """The names of the files of one case that a command examines without storing it."""

    name: str
    known: list[str] = field(default_factory=list)
    questioned: list[str] = field(default_factory=list)


def read_cases(path: Path) -> list[BatchCase]:
    """Return a table's cases in the order in which it first names them."""
    table_name, data = read_table(path)
    cases: dict[str, BatchCase] = {}
    for row in read_labels(data, table_name):
        case_name = row.fields.get("case")
        role = ROLE_SYNONYMS.get(row.fields.get("role", "").lower())
        if not (case_name and role and row.file):
            raise InputError(
                f"{row.origin}: it needs a case, a file, and a role, known or questioned"
            )
        case = cases.setdefault(case_name, BatchCase(case_name))
        files = case.known if role == "known" else case.questioned
        files.append(row.file)
    if not cases:
        raise InputError(f"{table_name}: it lists no cases")
    for case in cases.values():
        if not (case.known and case.questioned):
            raise InputError(f"{table_name}: case {case.name} needs a known and a questioned file")
    return list(cases.values())
