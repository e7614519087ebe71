"""What `rex compare` and `rex verify` share.

Both take one case or a table of cases, and print a row for each questioned file.
"""

import sys
from argparse import ArgumentParser
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from corpus.management.collection_verb import CollectionVerb
from rex.errors import InputError

if TYPE_CHECKING:
    from corpus.catalogue.exporting import Row
    from verification.cases.batch_cases import BatchCase

# Takes a questioned file's path and name, and returns its cells from `score` onwards.
Judge = Callable[[Path, str], "Row"]
# Takes the path and the name of each known file, and returns the judge for their case.
Enrol = Callable[[list[tuple[Path, str]]], Judge]

HEADER = ("case", "file", "score", "log10_lr", "decision", "words", "method")


class ExaminingVerb(CollectionVerb):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--known", nargs="+", default=[], metavar="FILE")
        parser.add_argument("--questioned", nargs="+", default=[], metavar="FILE")
        parser.add_argument("--cases", type=Path, metavar="TABLE", help="columns case, role, file")

    def examine(self, options: dict[str, Any], extra_columns: list[str], enrol: Enrol) -> None:
        """Examine every case and print the table. Exit with status 1 if a file was refused.

        A bad questioned file costs only its row, and a bad known file its whole case.
        """
        from rex.parallel import in_parallel

        cases, folder = _cases_and_folder(options)
        # Several cases fill the threads already. A single one fills them with its files.
        map_files = in_parallel if len(cases) == 1 else map
        refusals = []

        def refuse(case: BatchCase, error: InputError) -> None:
            refusals.append(error)
            self.tell(f"Case {case.name}: {error}")

        def examine_case(case: BatchCase) -> list[Row]:
            try:
                judge = enrol([(folder / name, name) for name in case.known])
            except InputError as error:
                refuse(case, error)
                return []

            def examine_file(name: str) -> Row | None:
                try:
                    return [case.name, name, *judge(folder / name, name)]
                except InputError as error:
                    refuse(case, error)
                    return None

            # The first goes alone, since it prepares what the others then share.
            first, *others = case.questioned
            file_rows = [examine_file(first), *map_files(examine_file, others)]
            return [row for row in file_rows if row is not None]

        rows = [row for case_rows in in_parallel(examine_case, cases) for row in case_rows]
        if rows:
            self.print_table([[*HEADER, *extra_columns], *rows])
        if refusals:
            sys.exit(1)


def _cases_and_folder(options: dict[str, Any]) -> tuple[list[BatchCase], Path]:
    """Return the cases that the options give, and the folder that their files are relative to."""
    from verification.cases.batch_cases import BatchCase, read_cases

    table, known, questioned = options["cases"], options["known"], options["questioned"]
    if table and not known and not questioned:
        return read_cases(table), table.parent
    if known and questioned and not table:
        return [BatchCase("1", known, questioned)], Path()
    raise InputError("Give --known and --questioned files, or else --cases.")
