"""What `compare` and `verify` share: one case or a table of them, and a row to each question."""

import sys
from argparse import ArgumentParser
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from corpus.management.collection_verb import CollectionVerb
from rex.errors import InputError

if TYPE_CHECKING:
    from corpus.catalogue.exporting import Row
    from verification.cases.batch_cases import ListedCase

Judge = Callable[[Path, str], "Row"]  # from a questioned file and its name
Enrol = Callable[[list[tuple[Path, str]]], Judge]  # from the known ones

HEADER = ("case", "file", "score", "log10_lr", "decision", "words", "method")


class ExaminingVerb(CollectionVerb):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--known", nargs="+", default=[], metavar="FILE")
        parser.add_argument("--questioned", nargs="+", default=[], metavar="FILE")
        parser.add_argument("--cases", type=Path, metavar="TABLE", help="columns case, role, file")

    def examine(self, options: dict[str, Any], columns: list[str], enrol: Enrol) -> None:
        """A bad questioned file costs its own row, and a bad known one its whole case."""
        from rex.parallel import in_parallel
        from verification.cases.batch_cases import ListedCase, read_cases

        table, given = options["cases"], ListedCase("1", options["known"], options["questioned"])
        if not bool(given.known) == bool(given.questioned) != bool(table):
            raise InputError("Give --known and --questioned files, or else --cases.")
        listed, folder = (read_cases(table), table.parent) if table else ([given], Path())
        refused = []

        def refuse(case: ListedCase, error: InputError) -> list[Row]:
            refused.append(case)
            self.tell(f"Case {case.name}: {error}")
            return []

        def rows_of(case: ListedCase) -> list[Row]:
            try:
                judge = enrol([(folder / own, own) for own in case.known])
            except InputError as error:
                return refuse(case, error)

            def row(file: str) -> list[Row]:
                try:
                    return [[case.name, file, *judge(folder / file, file)]]
                except InputError as error:
                    return refuse(case, error)

            first, *rest = case.questioned
            found = [row(first), *(in_parallel if len(listed) == 1 else map)(row, rest)]
            return [one for own in found for one in own]

        if rows := [row for own in in_parallel(rows_of, listed) for row in own]:
            self.print_table([[*HEADER, *columns], *rows])
        if refused:
            sys.exit(1)
