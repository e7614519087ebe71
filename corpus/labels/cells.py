"""Read the cells of a workbook or of a delimited text, each as a string."""

import csv
import datetime
import io
import json
import locale
import sys
from collections.abc import Iterator

from corpus.labels.sparse_sheets import close_gaps, reopen_gaps
from rex.errors import DAMAGED_ARCHIVE_ERRORS, InputError
from rex.limits import MAX_TABLE_BYTES

Sheet = Iterator[list[str]]  # It yields the cells of each row.

ZIP_SIGNATURE = b"PK\x03\x04"  # the first bytes of XLSX and ODS
XLS_SIGNATURE = b"\xd0\xcf\x11\xe0"
# Excel's plain CSV is in the code page of the Windows that wrote it.
CODE_PAGE = locale.getencoding() if sys.platform == "win32" else "cp1252"
SEPARATORS = ",;\t|"
# This is put on a line after the text. It ends up inside a cell if a quotation is left open.
END_MARK = "\0"


def read_sheets(data: bytes) -> Iterator[Sheet]:
    """Yield each sheet of a workbook, or a text as it reads with each separator in turn."""
    if len(data) > MAX_TABLE_BYTES:
        raise InputError(f"it is larger than the limit of {MAX_TABLE_BYTES >> 20} MiB")
    if data.startswith((ZIP_SIGNATURE, XLS_SIGNATURE)):
        return _read_workbook(data)
    text = _decode(data).replace(END_MARK, "")
    return (_read_delimited(text, separator) for separator in SEPARATORS)


def _decode(data: bytes) -> str:
    """Decode UTF-8 or UTF-16, with or without a byte order mark, or else Excel's code page."""
    from charset_normalizer import from_bytes

    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeError as error:
        decoded = from_bytes(data, cp_isolation=[CODE_PAGE]).best()
        if decoded is None:
            raise InputError(
                "its letters cannot be read; save it as XLSX or as CSV UTF-8"
            ) from error
        return str(decoded)


def _read_delimited(text: str, separator: str) -> Sheet:
    lines = io.StringIO(f"{text}\n{END_MARK}", newline="")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    try:
        for number, row in enumerate(reader, 1):
            if row == [END_MARK]:
                continue
            last_cell = row[-1] if row else ""
            if last_cell != END_MARK and last_cell.endswith(END_MARK):
                raise InputError(f"row {number} opens a quotation mark and never closes it")
            yield row
    except csv.Error as error:
        raise InputError(f"line {reader.line_num} cannot be read ({error})") from error


def _read_workbook(data: bytes) -> Iterator[Sheet]:
    from python_calamine import CalamineError, CalamineWorkbook, MergedCellsNotSupported

    row_numbers: list[int] = []
    try:
        if data.startswith(ZIP_SIGNATURE):
            data, row_numbers = close_gaps(data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for name in book.sheet_names:
            try:
                sheet = book.get_sheet_by_name(name, load_merged_cells=True)
            except MergedCellsNotSupported:  # calamine does not read the merged cells of ODS.
                sheet = book.get_sheet_by_name(name, load_merged_cells=False)
            rows = sheet.to_python(skip_empty_area=False)
            # A cell that is merged over several rows holds for each of them.
            for (top, left), (bottom, _) in sheet.merged_cell_ranges or []:
                for row in rows[top + 1 : bottom + 1]:
                    row[left : left + 1] = rows[top][left : left + 1]
            text_rows = ([_as_text(cell) for cell in row] for row in rows)
            yield reopen_gaps(text_rows, row_numbers)
    except InputError:
        raise
    except (CalamineError, *DAMAGED_ARCHIVE_ERRORS) as error:
        raise InputError(f"it is damaged, locked or not a spreadsheet ({error})") from error


def _as_text(cell: object) -> str:
    """Spell a value as a spreadsheet shows it: 7 and not 7.0, and a date without its midnight."""
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, float):
        return f"{cell:.15g}"
    if isinstance(cell, datetime.datetime):
        return str(cell).removesuffix(" 00:00:00")
    return str(cell)
