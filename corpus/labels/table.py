"""A table of labels, as spreadsheets save it and as people type it."""

import re
from itertools import islice

from corpus.labels.cells import Sheet, sheets_in
from corpus.labels.columns import LABEL_MARK, MEASURED_MARK, unguarded
from corpus.labels.label import Label, check_fields, clean_column, clean_text
from rex.errors import InputError, about
from rex.limits import MAX_FILES

# In order of preference, without spaces or punctuation. An author need not be the writer.
FILE_COLUMNS = ("file", "filename", "filepath", "path", "image", "imagefile", "imagename", "scan")
WRITER_COLUMNS = ("writer", "writerid", "writername", "scribe", "hand")
MAX_TITLE_ROWS = 30  # above the header


class NotLabelsError(InputError):
    """A table that does not name files."""


def read_labels(data: bytes, name: str) -> list[Label]:
    """Every row, or an `InputError` that names the table and the cause."""
    with about(name):
        tables = [table for sheet in sheets_in(data) if (table := _find_table(sheet))]
        if not tables:
            raise NotLabelsError(
                "it needs a header row with a column named `file`, and one for the writer or "
                "other labels"
            )
        # A legend on a second sheet, or a text cut at the wrong separator, has a worse header.
        best = max(_merit(header) for _, header, _ in tables)
        chosen = [table for table in tables if _merit(table[1]) == best]
        return [label for table in chosen for label in _read_rows(*table, name)]


def _find_table(sheet: Sheet) -> tuple[int, list[str], Sheet] | None:
    """The number of the first row below the header, the header, and those rows."""
    top: list[list[str]] = []
    fault = None
    try:
        top.extend(islice(sheet, MAX_TITLE_ROWS + 1))
    except InputError as error:  # With the wrong separator, quotation marks need not pair.
        fault = error
    headers = [[clean_column(unguarded(cell)) for cell in row] for row in top]
    merits = [_merit(header) for header in headers]
    if not any(merits):
        return None
    at = merits.index(max(merits))
    return at + 2, headers[at], _rest(top[at + 1 :], fault, sheet)


def _rest(rows: list[list[str]], fault: InputError | None, sheet: Sheet) -> Sheet:
    yield from rows
    if fault:
        raise fault
    yield from sheet


def _merit(row: list[str]) -> int:
    """How like a header a row is, or 0. Titles and data may hold a word such as "scan" too."""
    filled = [cell for cell in row if cell]
    if len(filled) < 2 or filled[0].endswith(":") or _column(row, FILE_COLUMNS) < 0:
        return 0
    return 1 + (_column(row, FILE_COLUMNS[:3]) >= 0) + (_column(row, WRITER_COLUMNS) >= 0)


def _column(header: list[str], names: tuple[str, ...]) -> int:
    bare = [re.sub(r"[\W_]", "", cell) for cell in header]
    return next((bare.index(name) for name in names if name in bare), -1)


def _read_rows(first: int, header: list[str], sheet: Sheet, name: str) -> list[Label]:
    columns = list(header)
    columns[_column(header, FILE_COLUMNS)] = "file"
    if (writer := _column(header, WRITER_COLUMNS)) >= 0:
        columns[writer] = "writer"
    if twice := [column for column in columns if column and columns.count(column) > 1]:
        raise InputError(f"it has two columns named {twice[0]}")
    own = _measured_columns(columns)
    labels: list[Label] = []
    for number, row in enumerate(sheet, first):
        if not row:
            continue
        if len(labels) > MAX_FILES:
            raise InputError(f"it has more than {MAX_FILES:,} rows")
        if any(cell.strip() for cell in row[len(header) :]):
            raise InputError(f"row {number} has more cells than the header has names")
        if [clean_column(cell) for cell in row] == header:
            continue
        cells = {key: clean_text(unguarded(cell)) for key, cell in zip(columns, row, strict=False)}
        fields = {
            key.removesuffix(LABEL_MARK): value
            for key, value in cells.items()
            if key and value and key not in own
        }
        try:
            check_fields(fields)
        except InputError as error:
            raise InputError(f"in row {number}, {error}") from error
        if fields:
            file, page = cells.get("file", ""), cells.get("page", "")
            part = cells.get("part", "") if "part" in own else None
            labels.append(Label(file, fields, page, f"{name}, row {number}", part=part))
    return labels


def _measured_columns(columns: list[str]) -> set[str]:
    """The columns that are no labels. An export of Rex's own can be edited and read back."""
    if MEASURED_MARK not in columns:
        return {"file"}
    from corpus.catalogue.exporting import OWN_COLUMNS

    return OWN_COLUMNS - {"writer"}
