"""What one row of a table, or one edit, says about a document."""

import unicodedata
from dataclasses import dataclass

from corpus.models import Document
from rex.errors import InputError
from rex.limits import MAX_COLUMNS, MAX_NAME_LENGTH, MAX_VALUE_LENGTH
from rex.texts import storable

INVISIBLE = str.maketrans("\xa0\u202f\r", "  \n", "\u200b\ufeff")


@dataclass(frozen=True)
class Label:
    file: str
    fields: dict[str, str]  # `writer` and metadata; none is empty
    page: str = ""  # picks one page of a file that has several
    origin: str = ""  # the table and row, for messages
    firm: bool = True  # A table that was merely found among the scans only fills in blanks.
    folder: str = ""  # where such a table lies
    part: str | None = None  # of the page, in an export. Other tables speak of whole pages.

    def apply(self, document: Document) -> None:
        fields = dict(self.fields)
        if not document.is_page if self.part is None else self.part != document.part:
            return
        if self._picks_among(document.pages):
            if int(self.page) != document.page:
                return
            fields.pop("page", None)
        if (writer := fields.pop("writer", "")) and (self.firm or not document.writer):
            document.writer = writer
        kept = {} if self.firm else document.metadata
        document.metadata = document.metadata | fields | kept

    def complaints(self, pages: int) -> list[str]:
        if self._picks_among(pages) and not 1 <= int(self.page) <= pages:
            return [f"{self.origin}: {self.file} has no page {self.page}"]
        return []

    def _picks_among(self, pages: int) -> bool:
        return pages > 1 and self.page.isdecimal() and len(self.page) < 10


def clean_text(text: str) -> str:
    """Without differences that cannot be seen, and that would make two writers of one."""
    return (
        unicodedata.normalize("NFC", storable(text))
        .replace("\r\n", "\n")
        .translate(INVISIBLE)
        .strip()
    )


def clean_column(name: str) -> str:
    """`Place` and `place ` are one column."""
    return " ".join(clean_text(name).lower().split())


def check_fields(fields: dict[str, str]) -> None:
    if len(fields) > MAX_COLUMNS:
        raise InputError(f"there are more than {MAX_COLUMNS} columns")
    for name, value in fields.items():
        if not 0 < len(name) <= MAX_NAME_LENGTH:
            raise InputError(f"a column's name must have 1 to {MAX_NAME_LENGTH} characters")
        if len(value) > (longest := MAX_NAME_LENGTH if name == "writer" else MAX_VALUE_LENGTH):
            raise InputError(f"the {name} is longer than {longest:,} characters")


def clean_writer(name: str) -> str:
    if not 0 < len(name := clean_text(name)) <= MAX_NAME_LENGTH:
        raise InputError(f"A writer's name must have 1 to {MAX_NAME_LENGTH} characters.")
    return name
