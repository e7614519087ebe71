"""Read a table of labels, as spreadsheets save it and as people type it."""

import re
from dataclasses import dataclass
from itertools import islice

from corpus.labels.cells import Sheet, read_sheets
from corpus.labels.columns import EXPORT_ONLY_COLUMN, LABEL_MARK, unescape_formula
from corpus.labels.label import Label, check_fields, clean_column, clean_text
from rex.errors import InputError, about
from rex.limits import MAX_FILES

# Names of columns are listed in order of preference, without spaces or punctuation.
CLEAR_FILE_COLUMNS = ("file", "filename", "filepath")
FILE_COLUMNS = (*CLEAR_FILE_COLUMNS, "path", "image", "imagefile", "imagename", "scan")
# "author" is left out, since an author need not be the writer.
WRITER_COLUMNS = ("writer", "writerid", "writername", "scribe", "hand")
MAX_TITLE_ROWS = 30  # above the header


class NotLabelsError(InputError):
    """The table has no column that names files."""


@dataclass(frozen=True)
class _Table:
    header: list[str]
    header_score: int
    rows: Sheet  # those below the header
    first_row_number: int  # from 1, as a spreadsheet shows it


def read_labels(data: bytes, name: str) -> list[Label]:
    """Read every row of a table, or raise an `InputError` that names the table and the cause."""
    with about(name):
        tables = [table for table in map(_find_table, read_sheets(data)) if table]
        if not tables:
            raise NotLabelsError(
                "it needs a header row with a column named `file`, and one for the writer or "
                "other labels"
            )
        # A legend on a second sheet, or a text cut at the wrong separator, has a worse header.
        best_score = max(table.header_score for table in tables)
        labels = []
        for table in tables:
            if table.header_score == best_score:
                labels += _read_rows(table, name)
        return labels


def _find_table(sheet: Sheet) -> _Table | None:
    """Take the likeliest of a sheet's top rows for its header, if any of them could be one."""
    top_rows: list[list[str]] = []
    deferred_error = None
    try:
        top_rows.extend(islice(sheet, MAX_TITLE_ROWS + 1))
    except InputError as error:
        # With the wrong separator, quotation marks need not pair up. So the error is only raised
        # if this turns out to be the table that is read.
        deferred_error = error
    headers = [_as_header(row) for row in top_rows]
    scores = [_header_score(header) for header in headers]
    if not any(scores):
        return None
    best = scores.index(max(scores))
    rows = _resume(top_rows[best + 1 :], deferred_error, sheet)
    return _Table(headers[best], scores[best], rows, first_row_number=best + 2)


def _resume(rows_read: list[list[str]], deferred_error: InputError | None, sheet: Sheet) -> Sheet:
    """Yield the rows that were read ahead, and then go on where the reading stopped."""
    yield from rows_read
    if deferred_error:
        raise deferred_error
    yield from sheet


def _as_header(row: list[str]) -> list[str]:
    return [clean_column(unescape_formula(cell)) for cell in row]


def _header_score(row: list[str]) -> int:
    """Score how like a header a row is, from 0 (it cannot be one) to 3.

    A score is needed because titles and data may hold a word such as "scan" too.
    """
    filled = [cell for cell in row if cell]
    if len(filled) < 2 or filled[0].endswith(":") or _find_column(row, FILE_COLUMNS) is None:
        return 0
    score = 1
    if _find_column(row, CLEAR_FILE_COLUMNS) is not None:
        score += 1
    if _find_column(row, WRITER_COLUMNS) is not None:
        score += 1
    return score


def _find_column(header: list[str], names: tuple[str, ...]) -> int | None:
    """Find the position of the first of the `names` that the header has."""
    bare_header = [re.sub(r"[\W_]", "", cell) for cell in header]
    for name in names:
        if name in bare_header:
            return bare_header.index(name)
    return None


def _column_names(header: list[str]) -> list[str]:
    """Give the columns of the file and of the writer their standard names."""
    columns = list(header)
    for standard_name, names in (("file", FILE_COLUMNS), ("writer", WRITER_COLUMNS)):
        position = _find_column(header, names)
        if position is not None:
            columns[position] = standard_name
    for column in columns:
        if column and columns.count(column) > 1:
            raise InputError(f"it has two columns named {column}")
    return columns


def _read_rows(table: _Table, table_name: str) -> list[Label]:
    columns = _column_names(table.header)
    non_label_columns = _non_label_columns(columns)
    labels: list[Label] = []
    for number, row in enumerate(table.rows, table.first_row_number):
        if not row:
            continue
        if len(labels) > MAX_FILES:
            raise InputError(f"it has more than {MAX_FILES:,} rows")
        if any(cell.strip() for cell in row[len(columns) :]):
            raise InputError(f"row {number} has more cells than the header has names")
        repeats_header = [clean_column(cell) for cell in row] == table.header
        if repeats_header:
            continue
        cells = {
            column: clean_text(unescape_formula(cell))
            for column, cell in zip(columns, row, strict=False)
        }
        fields = {
            column.removesuffix(LABEL_MARK): value
            for column, value in cells.items()
            if column and value and column not in non_label_columns
        }
        try:
            check_fields(fields)
        except InputError as error:
            raise InputError(f"in row {number}, {error}") from error
        if fields:
            label = Label(
                file=cells.get("file", ""),
                fields=fields,
                page=cells.get("page", ""),
                origin=f"{table_name}, row {number}",
                part=cells.get("part", "") if "part" in non_label_columns else None,
            )
            labels.append(label)
    return labels


def _non_label_columns(columns: list[str]) -> set[str]:
    """Name the columns that hold no labels.

    An export can be edited and read back, and its measurements must not become metadata then.
    """
    if EXPORT_ONLY_COLUMN not in columns:
        return {"file"}
    from corpus.catalogue.export_table import RESERVED_COLUMNS

    return RESERVED_COLUMNS - {"writer"}
