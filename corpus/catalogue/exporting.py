"""Documents and their descriptors as a table, in CSV or XLSX."""

import codecs
import csv
import io
from collections.abc import Iterable, Iterator
from functools import cache
from typing import BinaryIO

import numpy as np

from corpus.catalogue.catalogue import catalogue_of
from corpus.catalogue.query import Query, profiles_at
from corpus.labels.columns import LABEL_MARK, escape_formula
from corpus.models import Collection
from rex.descriptors import DESCRIPTORS
from rex.instruments.orientation import ANGLES

Row = list[str | float | None]

MEASURED = [*DESCRIPTORS, *(f"{name}_uncertainty" for name in DESCRIPTORS)]
GUESSED = ["model_labelled_writer", "model_labelled_confidence"]
PROFILE = [f"profile_{angle}" for angle in range(ANGLES)]
OWN_COLUMNS = {"file", "page", "part", "writer", *MEASURED, *GUESSED, *PROFILE}
CONTENT_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


def export(collection: Collection, query: Query, kind: str, profiles: bool = False) -> bytes:
    return {"csv": as_csv, "xlsx": as_xlsx}[kind](table(collection, query, profiles))


def table(collection: Collection, query: Query, profiles: bool) -> Iterator[Row]:
    """The header, and a row to each document."""
    catalogue = catalogue_of(collection)
    rows = query.rows(catalogue)
    _, *names = catalogue.labels
    names = [name + LABEL_MARK * (name in OWN_COLUMNS) for name in names]
    yield ["file", "page", "part", "writer", *MEASURED, *GUESSED, *names, *PROFILE * profiles]
    writers, *labels = (catalogue.stored.labels[own][rows] for own in catalogue.labels)
    measured = (
        own[rows] for own in (*catalogue.values.values(), *catalogue.uncertainties.values())
    )
    guesses = [catalogue.guesses.get(pk, (None, None)) for pk in catalogue.ids[rows].tolist()]
    columns = (
        *(own[rows] for own in (catalogue.files, catalogue.pages, catalogue.parts)),
        writers,
        *(np.where(np.isnan(own), None, own.astype(object)) for own in measured),
        *zip(*guesses, strict=True),
        *labels,
    )
    ends = profiles_at(catalogue, rows) if profiles else [[]] * len(rows)
    yield from ([*cells, *profile] for profile, *cells in zip(ends, *columns, strict=True))


def as_csv(rows: Iterable[Row]) -> bytes:
    write_csv(rows, data := io.BytesIO())
    return data.getvalue()


def write_csv(rows: Iterable[Row], file: BinaryIO) -> None:
    """With a byte order mark, without which Excel misreads names such as Müller."""
    guard = cache(escape_formula)
    csv.writer(codecs.getwriter("utf-8-sig")(file, "replace")).writerows(
        [guard(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )


def as_xlsx(rows: Iterator[Row]) -> bytes:
    from xlsxwriter import Workbook

    data = io.BytesIO()
    with Workbook(data, {"constant_memory": True}) as book:
        sheet = book.add_worksheet("Documents")
        sheet.freeze_panes(1, 1)
        sheet.set_column(0, 0, 32)
        for number, row in enumerate(rows):
            for column, cell in enumerate(row):
                if isinstance(cell, str):
                    if cell:
                        sheet.write_string(number, column, cell)
                elif cell is not None:
                    sheet.write_number(number, column, cell)
    return data.getvalue()
