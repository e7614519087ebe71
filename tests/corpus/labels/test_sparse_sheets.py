import io
import sys

import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from corpus.labels.cells import read_sheets
from corpus.labels.table import read_labels
from tests.pages import save_pages
from tests.processes import PROGRAM, Rex

# These are Excel's, counted from 0.
LAST_ROW = 1_048_575
LAST_COLUMN = 16_383


def workbook(cells, change=lambda book, sheet: None):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        sheet = book.add_worksheet()
        for (row, column), text in cells.items():
            sheet.write_string(row, column, text)
        change(book, sheet)
    return file.getvalue()


TABLE = {(0, 0): "file", (0, 1): "writer", (1, 0): "a.png", (1, 1): "Anna", (2, 0): "b.png"}


@settings(max_examples=8)
@given(st.sets(st.tuples(st.integers(0, LAST_ROW), st.integers(0, LAST_COLUMN)), max_size=6))
def test_every_cell_keeps_its_row_and_its_order_however_far_it_lies(places):
    cells = {place: str(place) for place in places}
    [sheet] = read_sheets(workbook(cells))
    filled = [(number, text) for number, row in enumerate(sheet) for text in row if text]
    assert filled == [(place[0], str(place)) for place in sorted(places)]


def test_merged_and_merely_coloured_cells_are_read_as_without_the_stray_one():
    def change(book, sheet):
        sheet.merge_range(1, 1, 2, 1, "Anna", book.add_format())
        for place in ((1, 5), (900, 0), (900, 1)):
            sheet.write_blank(*place, None, book.add_format({"bg_color": "yellow"}))

    labels = read_labels(workbook(TABLE | {(LAST_ROW, 90): "x"}, change), "t.xlsx")
    assert [(label.file, label.fields) for label in labels] == [
        ("a.png", {"writer": "Anna"}),
        ("b.png", {"writer": "Anna"}),
    ]


@pytest.mark.embedded
def test_a_stray_cell_in_the_far_corner_needs_little_memory(rex, scans):
    pytest.importorskip("resource")
    table = save_pages(scans, "a.png") / "labels.xlsx"
    table.write_bytes(workbook(TABLE | {(LAST_ROW, LAST_COLUMN): "x"}))
    limit = "import resource; resource.setrlimit(resource.RLIMIT_AS, (4 << 30, 4 << 30)); "
    Rex(rex.data, (sys.executable, "-c", limit + PROGRAM)).run("import", scans)
    assert [row["writer"] for row in rex.export("scans")] == ["Anna"]
