"""Export documents and their descriptors as a table, in any of `FORMATS`.

`rex export --help` lists the formats, so this module loads nothing heavy until it is used.
"""

import codecs
import csv
import io
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, BinaryIO

from corpus.labels.columns import escape_formula
from corpus.models import Collection

if TYPE_CHECKING:
    from corpus.catalogue.query import Query

Row = list[str | float | None]

FILE_COLUMN_WIDTH = 32  # characters, in a spreadsheet


@dataclass(frozen=True)
class Format:
    """A file format for tables: its media type, and the function that writes rows to a file."""

    content_type: str
    write: Callable[[Iterable[Row], BinaryIO], None]


def write_csv(rows: Iterable[Row], file: BinaryIO) -> None:
    """Write UTF-8 with a byte order mark, without which Excel misreads names such as Müller."""
    guard = cache(escape_formula)  # Labels repeat, so each text is checked for a formula only once.
    writer = csv.writer(codecs.getwriter("utf-8-sig")(file, "replace"))
    for row in rows:
        writer.writerow([guard(cell) if isinstance(cell, str) else cell for cell in row])


def write_xlsx(rows: Iterable[Row], file: BinaryIO) -> None:
    """Write a workbook of one sheet, whose header and first column stay in view."""
    from xlsxwriter import Workbook

    with Workbook(file, {"constant_memory": True}) as book:
        sheet = book.add_worksheet("Documents")
        sheet.freeze_panes(1, 1)
        sheet.set_column(0, 0, FILE_COLUMN_WIDTH)
        for row_number, row in enumerate(rows):
            for column_number, cell in enumerate(row):
                if isinstance(cell, str):
                    if cell:
                        sheet.write_string(row_number, column_number, cell)
                elif cell is not None:
                    sheet.write_number(row_number, column_number, cell)


# Keyed by suffix. The command, the API and the page's download links all follow from this.
FORMATS = {
    "csv": Format("text/csv; charset=utf-8", write_csv),
    "xlsx": Format("application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", write_xlsx),
}


def export(collection: Collection, query: Query, suffix: str, profiles: bool = False) -> bytes:
    """Make a file of the documents that pass the query. `profiles` adds their 180 shares."""
    from corpus.catalogue.export_table import table_rows

    file = io.BytesIO()
    FORMATS[suffix].write(table_rows(collection, query, profiles), file)
    return file.getvalue()
