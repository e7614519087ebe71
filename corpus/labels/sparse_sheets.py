"""Make a workbook's memory follow its filled cells, and not the distance between them.

calamine holds a sheet as one dense grid, at 32 bytes to a cell. One stray letter in Excel's last
row would take gigabytes, and in its last column too would abort the process. So such a workbook is
rewritten without its unused rows and columns before calamine sees it.
"""

import io
import re
import zipfile
from bisect import bisect_right
from collections.abc import Iterator
from itertools import repeat

from rex.errors import InputError
from rex.limits import MAX_TABLE_BYTES

MAX_UNPACKED_BYTES = 10 * MAX_TABLE_BYTES
SMALL_GRID_CELLS = 1_000_000  # cells. Up to this, gaps cost too little to be worth closing.
MAX_GRID_GROWTH = 2  # Beyond that, gaps stay unless they make the grid this many times as large.
# This limits the used rows times the used columns. 200,000 files with 200 labels each fit.
MAX_GRID_CELLS = 50_000_000

# In XLSX a cell is <c r="B7">, which is empty if it ends in />, and a merged range <mergeCell ref>.
XLSX_SHEET = re.compile(r"xl/worksheets/[^/]+\.xml", re.IGNORECASE)
FILLED_CELL = re.compile(rb' r="([A-Z]{1,3})(\d{1,7})"[^>/]*>')
MERGED_START = re.compile(rb'mergeCell ref="([A-Z]{1,3})(\d{1,7})')
REFERENCE = re.compile(rb'( r="| ref="|:)([A-Z]{1,3})(\d{1,7})(?=[:"])')
TAG = re.compile(rb"<(?:\w+:)?(?:c|mergeCell|dimension) [^>]*>")
# ODS writes a gap as one row that is repeated. A thousand equal rows say no more than one.
ODS_CONTENT = "content.xml"
ODS_LONG_RUN = re.compile(rb'(number-rows-repeated=")\d{4,}')


def close_gaps(packed: bytes) -> tuple[bytes, list[int]]:
    """Rewrite an XLSX or ODS workbook without its long gaps.

    Return the workbook to read, and the original number of each of its rows, from 1. That list is
    empty unless the rows of an XLSX workbook were renumbered.
    """
    archive = zipfile.ZipFile(io.BytesIO(packed))
    if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
        raise InputError(f"it unpacks to more than {MAX_UNPACKED_BYTES >> 20} MiB")
    if ODS_CONTENT in archive.namelist():
        content = ODS_LONG_RUN.sub(rb"\g<1>1", archive.read(ODS_CONTENT))
        return _repack(archive, {ODS_CONTENT: content}), []
    sheets = {name: archive.read(name) for name in archive.namelist() if XLSX_SHEET.fullmatch(name)}
    rows, columns = _used_rows_and_columns(list(sheets.values()))
    used_cells = len(rows) * len(columns)
    if used_cells > MAX_GRID_CELLS:
        raise InputError(f"its filled rows and columns span more than {MAX_GRID_CELLS:,} cells")
    dense_cells = rows[-1] * columns[-1] if rows else 0
    if dense_cells <= SMALL_GRID_CELLS + MAX_GRID_GROWTH * used_cells:
        return packed, []
    renumbered = {name: _renumber(xml, rows, columns) for name, xml in sheets.items()}
    return _repack(archive, renumbered), rows


def reopen_gaps(rows: Iterator[list[str]], row_numbers: list[int]) -> Iterator[list[str]]:
    """Put the empty rows back, as empty lists, so that a message names the row that Excel shows."""
    previous_number = 0
    for number, row in zip(row_numbers, rows, strict=False):
        yield from repeat([], number - previous_number - 1)
        yield row
        previous_number = number
    yield from rows


def _used_rows_and_columns(sheets: list[bytes]) -> tuple[list[int], list[int]]:
    """List the rows and the columns that hold a value or begin a merged range, in order from 1."""
    row_names: set[bytes] = set()
    column_names: set[bytes] = set()
    for xml in sheets:
        for pattern in (FILLED_CELL, MERGED_START):
            for cell in pattern.finditer(xml):
                column_names.add(cell[1])
                row_names.add(cell[2])
    return sorted(map(int, row_names)), sorted(map(_column_number, column_names))


def _renumber(xml: bytes, rows: list[int], columns: list[int]) -> bytes:
    """Rewrite a sheet's references so that the used rows and columns follow each other.

    An empty cell in an unused row or column lands on a used one, where calamine ignores it.
    """
    from xlsxwriter.utility import xl_rowcol_to_cell

    def move(reference: re.Match[bytes]) -> bytes:
        prefix, column_name, row_name = reference.groups()
        column = max(bisect_right(columns, _column_number(column_name)), 1)
        row = max(bisect_right(rows, int(row_name)), 1)
        return prefix + xl_rowcol_to_cell(row - 1, column - 1).encode()

    return TAG.sub(lambda tag: REFERENCE.sub(move, tag[0]), xml)


def _column_number(letters: bytes) -> int:
    """Convert the letters of a column to its number: A is 1, and AA is 27."""
    number = 0
    for letter in letters:
        number = 26 * number + letter - ord("A") + 1
    return number


def _repack(archive: zipfile.ZipFile, replacements: dict[str, bytes]) -> bytes:
    """Copy an archive, with new content for some of its members."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as copy:
        for name in dict.fromkeys(archive.namelist()):
            copy.writestr(name, replacements.get(name) or archive.read(name))
    return packed.getvalue()
