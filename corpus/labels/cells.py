"""The cells of a spreadsheet or a delimited text, as text."""

import csv
import datetime
import io
import json
import locale
import sys
from collections.abc import Iterator

from corpus.labels.sparse_sheets import close_gaps, reopen_gaps
from rex.errors import DAMAGE, InputError
from rex.limits import MAX_TABLE_BYTES

Sheet = Iterator[list[str]]

WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # how XLSX and ODS, and XLS, begin
# Excel's plain CSV is in the code page of the Windows that wrote it.
CODE_PAGE = locale.getencoding() if sys.platform == "win32" else "cp1252"
SEPARATORS = ",;\t|"


def sheets_in(data: bytes) -> Iterator[Sheet]:
    """Each sheet of a workbook, or a text as it reads with each separator in turn."""
    if len(data) > MAX_TABLE_BYTES:
        raise InputError(f"it is larger than the limit of {MAX_TABLE_BYTES >> 20} MiB")
    return _workbook(data) if data.startswith(WORKBOOKS) else _delimited(data)


def _delimited(data: bytes) -> Iterator[Sheet]:
    from charset_normalizer import from_bytes

    try:
        text = data.decode(json.detect_encoding(data))  # UTF-8 or 16, with a mark or without
    except UnicodeError as error:
        if (likely := from_bytes(data, cp_isolation=[CODE_PAGE]).best()) is None:
            raise InputError(
                "its letters cannot be read; save it as XLSX or as CSV UTF-8"
            ) from error
        text = str(likely)
    return (_lines(text.replace("\0", ""), separator) for separator in SEPARATORS)


def _lines(text: str, separator: str) -> Sheet:
    lines = io.StringIO(text + "\n\0", newline="")  # The end mark betrays an open quotation.
    try:
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        for number, row in enumerate(reader, 1):
            if row[-1:] != ["\0"] and row and row[-1].endswith("\0"):
                raise InputError(f"row {number} opens a quotation mark and never closes it")
            if row != ["\0"]:
                yield row
    except csv.Error as error:
        raise InputError(f"line {reader.line_num} cannot be read ({error})") from error


def _workbook(data: bytes) -> Iterator[Sheet]:
    from python_calamine import CalamineError, CalamineWorkbook, MergedCellsNotSupported

    row_numbers: list[int] = []
    try:
        if data.startswith(WORKBOOKS[0]):
            data, row_numbers = close_gaps(data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for name in book.sheet_names:
            try:
                sheet = book.get_sheet_by_name(name, load_merged_cells=True)
            except MergedCellsNotSupported:  # in ODS
                sheet = book.get_sheet_by_name(name, load_merged_cells=False)
            rows = sheet.to_python(skip_empty_area=False)
            # A cell that is merged over several rows holds for each of them.
            for (top, left), (foot, _) in sheet.merged_cell_ranges or []:
                for row in rows[top + 1 : foot + 1]:
                    row[left : left + 1] = rows[top][left : left + 1]
            yield reopen_gaps(([_as_text(cell) for cell in row] for row in rows), row_numbers)
    except InputError:
        raise
    except (CalamineError, *DAMAGE) as error:
        raise InputError(f"it is damaged, locked or not a spreadsheet ({error})") from error


def _as_text(cell: object) -> str:
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, float):
        return f"{cell:.15g}"  # as a spreadsheet shows it: 7, not 7.0
    if isinstance(cell, datetime.datetime):
        return str(cell).removesuffix(" 00:00:00")
    return str(cell)
