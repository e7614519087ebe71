"""Folios as people write them, and documents in the order of their book."""

import re

import numpy as np

from corpus.catalogue.catalogue import Catalogue
from corpus.catalogue.rows import reading_order

_FOLIO = re.compile(
    r"(?i)(?<![a-z0-9])(?:f(?:ol(?:io)?)?\.?\s*)?0*(\d{1,5})\s*(bis)?\.?\s*(?:(r)(?:ecto)?|(v)(?:erso)?)([ab]?)(?![a-z0-9])"
)


def folio_in(text: str) -> str:
    """`fol. 010 recto` is 10r. Empty if there is none."""
    found = _FOLIO.search(text)
    return "".join(found.groups("")).lower() if found else ""


def in_book_order(catalogue: Catalogue, rows: np.ndarray) -> list[int]:
    """By shelfmark and folio if every one has a folio, and else by file: 9v, 10r, 10v."""
    labels = catalogue.labels
    if "folio" not in labels or not labels["folio"].codes[rows].all():
        return sorted(rows.tolist())

    def place(row: int) -> tuple[object, ...]:
        typed = labels["folio"].text_at(row)
        folio = (folio_in(typed) or re.sub(r"^\D*(?=\d)", "", typed)).replace("bis", "z")
        return (
            labels["shelfmark"].codes[row] if "shelfmark" in labels else 0,
            reading_order(folio),
            row,
        )

    return sorted(rows.tolist(), key=place)
