import csv
import datetime
import io
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st
from xlsxwriter import Workbook

from corpus.labels.columns import escape_formula, unescape_formula
from corpus.labels.table import read_labels
from rex.errors import InputError
from tests.values import ENCODINGS, LINE_ENDS, damaged, mistyped, unzipped, zipped

CLEAN = "file,writer,place\na.png,Müller,Zürich\nb.png,007,\n"
EXPECTED = [("a.png", {"writer": "Müller", "place": "Zürich"}), ("b.png", {"writer": "007"})]


def read(data):
    return [(label.file, label.fields) for label in read_labels(data, "labels.csv")]


@pytest.mark.parametrize(
    "data",
    [
        *(CLEAN.encode(name) for name in ("utf-8", "utf-8-sig", "cp1252", "utf-16-le")),
        *(CLEAN.replace(",", separator).encode() for separator in (";", "\t", "|", " , ")),
        *(CLEAN.replace("\n", end).encode() for end in ("\r\n", "\r", "\n\n", ",,\n,,,,\n")),
        *(f"{above}\n{CLEAN}".encode() for above in ("sep=,", "Letters, 1850,\n,,", "File:,x.xls")),
        CLEAN.replace("file,writer,place", "File Name,SCRIBE, Place ").encode(),
        CLEAN.replace("b.png", "file,writer,place\nb.png").encode(),
        CLEAN.replace("ü", "u\u0308").encode(),
        CLEAN.replace("007", "007\xa0\u200b\0").encode(),
        CLEAN.replace("\n", "\0\n").encode(),
        ("Scan,March 2024\n" + CLEAN).encode(),
        CLEAN.replace("\n", ",\n").replace("Zürich,", "Zürich,check this").encode(),
        CLEAN.rstrip(",\n").encode(),
    ],
)
def test_a_table_reads_alike_however_it_was_saved(data):
    assert read(data) == EXPECTED


def test_commas_within_a_table_of_semicolons_are_text():
    rows = read(b"file;writer;words\na.png;A;letter, image, ink\nb.png;B;letter, copy, ink, red")
    assert [fields["words"] for _, fields in rows] == [
        "letter, image, ink",
        "letter, copy, ink, red",
    ]


def test_a_workbook_gives_numbers_and_dates_as_they_are_shown():
    data = io.BytesIO()
    with Workbook(data, {"default_date_format": "dd/mm/yyyy"}) as book:
        legend = book.add_worksheet("Legend")
        legend.write_row(0, 0, ["file", "the name of the scan"])
        legend.write_row(1, 0, ["date", "when it was written", "a remark"])
        sheet = book.add_worksheet()
        sheet.write_row(2, 1, ["file", "writer", "date", "height"])
        sheet.write_row(3, 1, ["a.png", 12, datetime.date(1950, 2, 1), 0.1 + 0.2])
    fields = {"writer": "12", "date": "1950-02-01", "height": "0.3"}
    assert read(data.getvalue()) == [("a.png", fields)]


def test_a_merged_cell_labels_every_row_that_it_spans():
    data = io.BytesIO()
    with Workbook(data) as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["file", "a.png", "b.png", "c.png"])
        sheet.write(0, 1, "writer")
        sheet.merge_range(1, 1, 2, 1, "Ann")
    assert read(data.getvalue()) == [("a.png", {"writer": "Ann"}), ("b.png", {"writer": "Ann"})]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "header row"),
        (b"name,writer\na.png,Ann", "column named `file`"),
        (b"file,writer,Writer\na.png,Ann,Bo", "two columns named writer"),
        (b"file,writer\na.png,Ann\nb.png,Smith, Bo", "row 3 has more cells"),
        (b'file,writer\na.png,"Ann\nb.png,Bo\n', "row 2 opens a quotation"),
        (b"file,writer\na.png," + b"x" * 201, "row 2, the writer is longer"),
        (b"PK\x03\x04 cut short", "damaged"),
        (zipped({"a": ""}).replace(b"\x14\0", b"\x92\0"), "damaged.*version"),
        ("file,writer\na.png,Щербаков Пётр".encode("cp1251"), "letters cannot be read"),
    ],
)
def test_a_table_that_cannot_be_trusted_is_refused_by_name_and_cause(data, cause):
    with pytest.raises(InputError, match=rf"^labels\.csv: .*{cause}"):
        read(data)


@given(
    st.text("ab1 ,;|\t\n\"'=-@é", min_size=1).map(str.strip).filter(bool), st.sampled_from(",;\t")
)
def test_any_text_survives_a_trip_through_a_table(text, separator):
    data = io.StringIO()
    csv.writer(data, delimiter=separator).writerows(
        [["file", "note"], ["a.png", escape_formula(text)]]
    )
    assert read(data.getvalue().encode("utf-8-sig")) == [("a.png", {"note": text})]
    assert unescape_formula(escape_formula(text)) == text


def workbook(*rows):
    data = io.BytesIO()
    with Workbook(data, {"in_memory": True}) as book:
        book.set_properties({"created": datetime.datetime(2020, 1, 1)})
        sheet = book.add_worksheet()
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
        sheet.merge_range("D1:D2", "")
    return data.getvalue()


BOOK = workbook(["file", "writer"], ["a.png", 7])
PARTS = unzipped(BOOK)
SHEET = "xl/worksheets/sheet1.xml"


@given(st.lists(st.text("aMéßØłИم王§±'-", min_size=1), min_size=1), ENCODINGS, LINE_ENDS)
def test_any_names_survive_any_form_of_unicode(names, encoding, end):
    text = end.join(["file;writer", *(f"a.png;{escape_formula(name)}" for name in names)])
    assert [fields["writer"] for _, fields in read(text.encode(encoding))] == names


@given(st.integers(-(10**14), 10**14) | st.decimals(1, 10**6, places=3).map(float))
def test_any_number_in_a_workbook_reads_as_it_was_typed(number):
    [(_, fields)] = read(workbook(["file", "age"], ["a.png", number]))
    assert fields == {"age": str(number).removesuffix(".0")}


@given(
    mistyped(CLEAN).map(str.encode)
    | damaged(CLEAN.encode("utf-16"))
    | damaged(BOOK)
    | mistyped(PARTS[SHEET].decode()).map(lambda sheet: zipped(PARTS | {SHEET: sheet}))
)
def test_a_damaged_table_gives_clean_labels_or_is_refused(data):
    with suppress(InputError):
        for _, fields in read(data):
            for value in fields.values():
                assert value
                assert value == value.strip()
                assert "\0" not in value
