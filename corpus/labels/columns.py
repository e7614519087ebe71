"""How Rex's own tables mark their cells, for the code that writes them and that reads them back."""

import re

LABEL_MARK = " (label)"  # after metadata that is named like one of Rex's own columns
MEASURED_MARK = "slant_uncertainty"  # a column that only an export has

_FORMULA = re.compile(r"'*(?![-+]?\d+([.,]\d+)?\Z)[-+=@\t\r]")


def guarded(text: str) -> str:
    """A spreadsheet would run a CSV cell such as =1+1. After an apostrophe it stays text."""
    return f"'{text}" if _FORMULA.match(text) else text


def unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text[1:]) else text
