"""Folios as people write them, and documents in the order of their book."""

import re

import numpy as np

from corpus.catalogue.catalogue import Catalogue
from corpus.catalogue.rows import reading_order

_FOLIO = re.compile(
    r"""
    (?<![a-z0-9])
    (?:f(?:ol(?:io)?)?\.?\s*)?         # f, fol or folio
    0*(\d{1,5})\s*                     # the leaf's number
    (bis)?\.?\s*                       # a second leaf with that number
    (?:(r)(?:ecto)?|(v)(?:erso)?)      # the side
    ([ab]?)                            # the column
    (?![a-z0-9])
    """,
    re.IGNORECASE | re.VERBOSE,
)


def folio_in(text: str) -> str:
    """Find a folio and spell it briefly: `fol. 010 recto` gives 10r. It is empty if none."""
    match = _FOLIO.search(text)
    return "".join(match.groups("")).lower() if match else ""


def in_book_order(catalogue: Catalogue, rows: np.ndarray) -> list[int]:
    """Sort rows by shelfmark and folio (9v, 10r, 10v), or by file if any of them has no folio."""
    folios = catalogue.labels.get("folio")
    shelfmarks = catalogue.labels.get("shelfmark")
    if folios is None or not folios.codes[rows].all():
        return sorted(rows.tolist())

    def sort_key(row: int) -> tuple[object, ...]:
        label = folios.text_at(row)
        # A label that is no folio, such as "p. 7", is read from its first digit.
        folio = folio_in(label) or re.sub(r"^\D*(?=\d)", "", label)
        folio = folio.replace("bis", "z")  # so that 3bisr comes after 3r and 3v
        shelfmark_code = 0 if shelfmarks is None else shelfmarks.codes[row]
        return shelfmark_code, reading_order(folio), row

    return sorted(rows.tolist(), key=sort_key)
