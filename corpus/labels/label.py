"""What one row of a table says about a document, and the rules that all labels follow."""

import unicodedata
from dataclasses import dataclass

from corpus.models import Document
from rex.errors import InputError
from rex.limits import MAX_COLUMNS, MAX_NAME_LENGTH, MAX_VALUE_LENGTH
from rex.texts import storable

# No-break spaces become spaces, a carriage return becomes a newline, and zero-width spaces and
# byte order marks are removed.
INVISIBLE_CHARACTERS = str.maketrans("\xa0\u202f\r", "  \n", "\u200b\ufeff")
MAX_PAGE_DIGITS = 9  # A longer number is not taken for a page.


@dataclass(frozen=True)
class Label:
    """The writer and metadata that one row gives to one file. An `Entry` stores it as a dict."""

    file: str
    fields: dict[str, str]  # the writer and the metadata, by column; no value is empty
    page: str = ""  # It picks one page of a file that has several.
    origin: str = ""  # the table and the row, for messages
    # A firm label overwrites. One from a table that merely lay among the scans only fills blanks.
    firm: bool = True
    folder: str = ""  # the folder in which such a table lay
    part: str | None = None  # Only an export names a part of a page. Other tables mean whole pages.

    def apply(self, document: Document) -> None:
        """Put the fields on a document of the file, if it is the page and part that is meant.

        The document is not saved.
        """
        if not self._means_part_of(document):
            return
        fields = dict(self.fields)
        if self._picks_a_page(document.pages):
            if int(self.page) != document.page:
                return
            fields.pop("page", None)
        writer = fields.pop("writer", "")
        if writer and (self.firm or not document.writer):
            document.writer = writer
        protected = {} if self.firm else document.metadata
        document.metadata = document.metadata | fields | protected

    def complaints(self, page_count: int) -> list[str]:
        """Complain if the row picks a page that a file of so many pages does not have."""
        if self._picks_a_page(page_count) and not 1 <= int(self.page) <= page_count:
            return [f"{self.origin}: {self.file} has no page {self.page}"]
        return []

    def _means_part_of(self, document: Document) -> bool:
        if self.part is None:
            return document.is_page
        return self.part == document.part

    def _picks_a_page(self, page_count: int) -> bool:
        """Tell whether `page` is a position in the file. Otherwise it is ordinary metadata."""
        return page_count > 1 and self.page.isdecimal() and len(self.page) <= MAX_PAGE_DIGITS


def clean_text(text: str) -> str:
    """Remove differences that cannot be seen, and that would make two writers of one."""
    text = unicodedata.normalize("NFC", storable(text))
    return text.replace("\r\n", "\n").translate(INVISIBLE_CHARACTERS).strip()


def clean_column(name: str) -> str:
    """Normalize the name of a column, so that `Place` and `place ` are the same."""
    return " ".join(clean_text(name).lower().split())


def check_fields(fields: dict[str, str]) -> None:
    """Raise an `InputError` if there are too many fields, or a name or a value is too long."""
    if len(fields) > MAX_COLUMNS:
        raise InputError(f"there are more than {MAX_COLUMNS} columns")
    for name, value in fields.items():
        if not 0 < len(name) <= MAX_NAME_LENGTH:
            raise InputError(f"a column's name must have 1 to {MAX_NAME_LENGTH} characters")
        max_length = MAX_NAME_LENGTH if name == "writer" else MAX_VALUE_LENGTH
        if len(value) > max_length:
            raise InputError(f"the {name} is longer than {max_length:,} characters")


def clean_writer(name: str) -> str:
    """Clean a writer's name, and raise an `InputError` if it is empty or too long."""
    name = clean_text(name)
    if not 0 < len(name) <= MAX_NAME_LENGTH:
        raise InputError(f"A writer's name must have 1 to {MAX_NAME_LENGTH} characters.")
    return name
