"""Conventions of Rex's exports, shared by the code that writes them and that reads them back."""

import re

# This follows the name of a metadata column that is named like one of Rex's own columns.
LABEL_MARK = " (label)"
# Only an export has this column, so it tells an export from any other table of labels.
EXPORT_ONLY_COLUMN = "slant_uncertainty"

# A formula begins with one of these characters, after any apostrophes, and is not a plain number.
_FORMULA = re.compile(r"'*(?![-+]?\d+([.,]\d+)?\Z)[-+=@\t\r]")


def escape_formula(text: str) -> str:
    """Put an apostrophe before a CSV cell such as =1+1, which a spreadsheet would otherwise run."""
    return f"'{text}" if _FORMULA.match(text) else text


def unescape_formula(text: str) -> str:
    """Remove the apostrophe that `escape_formula` adds."""
    if text.startswith("'") and _FORMULA.match(text[1:]):
        return text[1:]
    return text
