"""Parse pen data in rows and columns: CSV with a header, SVC2004 text, and SigComp's .hwr."""

import re
from collections.abc import Collection

import numpy as np

from rex.errors import UnreadableError

type Columns = dict[str, np.ndarray]  # Each key is one of HEADINGS, and has a value to a sample.

HWR_RATE = 200  # Hz. The format has no timestamps.
MAX_HEADER_LINE = 30  # Notes may stand above the header.
HEADINGS = {  # Of two headings for one column, the earlier one is preferred.
    "x": ("x", "posx", "positionx", "xcoord", "xcoordinate"),
    "y": ("y", "posy", "positiony", "ycoord", "ycoordinate"),
    "time": ("t", "time", "timestamp", "ms", "seconds"),
    "pressure": ("p", "pressure", "force", "f", "z"),
    "azimuth": ("azimuth",),
    "altitude": ("altitude", "elevation"),
    "stroke": ("stroke", "strokeid"),
    "down": ("down", "pendown", "button", "contact"),
    "ax": ("ax", "accx", "accelx", "accelerationx"),
    "ay": ("ay", "accy", "accely", "accelerationy"),
    "az": ("az", "accz", "accelz", "accelerationz"),
    "a": ("a", "acceleration"),
}
_CLOCK = re.compile(r"(?:\d{4}-\d\d-\d\d[t ])?(\d\d?):(\d\d):(\d\d(?:\.\d+)?)(?:z|[-+]\d\d:?\d\d)?")
_UNIT_OR_PUNCTUATION = re.compile(r"(?i)[(\[].*|[_ ]([mun]?s|sec|mm|cm|px|in)\W*$|[\W_]")
_LETTER_BUT_EXPONENT = re.compile(r"[a-df-zA-DF-Z]")


def has_movement(names: Collection[str]) -> bool:
    """Return whether columns of these names give a position or an acceleration."""
    return {"x", "y"} <= set(names) or {"ax", "ay"} <= set(names) or "a" in names


def parse_table(text: str) -> Columns:
    """Parse a table by its header, or by the number of its columns if it has none.

    Parameters
    ----------
    text : str
        Cells are separated by semicolons, tabs, commas or spaces.

    Returns
    -------
    dict of (samples,) ndarray
        The columns, by the keys of `HEADINGS`. It is empty if the text is no table.
    """
    lines = [line for line in text.splitlines() if line.strip(" \t,;") and line[:2] != "# "]
    for number, line in enumerate(lines[:MAX_HEADER_LINE]):
        separator = next((mark for mark in ";\t," if mark in line), None)
        indices = _column_indices(line.split(separator))
        if has_movement(indices):
            rows = [_as_plain_numbers(row, separator) for row in lines[number + 1 :]]
            values = _load(rows, separator, list(indices.values()))
            return dict(zip(indices, values, strict=True))
    if _LETTER_BUT_EXPONENT.search("".join(lines[:3])):
        return {}
    return _parse_without_header(lines)


def _column_indices(cells: list[str]) -> dict[str, int]:
    """Find the known headings among the cells of a line. "Time (ms)" counts as "time"."""
    header = [_UNIT_OR_PUNCTUATION.sub("", cell.strip()).lower() for cell in cells]
    indices = {}
    for name, headings in HEADINGS.items():
        present = [heading for heading in headings if heading in header]
        if present:
            indices[name] = header.index(present[0])
    return indices


def _as_plain_numbers(row: str, separator: str | None) -> str:
    """Rewrite truth values, decimal commas and clock times as numbers that numpy can read."""
    row = row.lower().replace("true", "1").replace("false", "0")
    if separator != ",":
        row = row.replace(",", ".")
    if ":" in row:
        row = _CLOCK.sub(_seconds_of_day, row)
    return row


def _seconds_of_day(clock: re.Match[str]) -> str:
    hours, minutes, seconds = clock.groups()
    return str(3600 * int(hours) + 60 * int(minutes) + float(seconds))


def _parse_without_header(lines: list[str]) -> Columns:
    """Parse SVC2004, whose first line counts the samples, or .hwr. In both, y runs up."""
    has_count = bool(lines) and lines[0].strip().isdecimal()
    x, y, *rest = _load(lines[1:] if has_count else lines, None, None)
    if has_count and len(rest) in (2, 5):
        time, button, *angles_and_pressure = rest
        columns = {"x": x, "y": -y, "time": time, "stroke": np.cumsum(button == 0)}
        if angles_and_pressure:
            azimuth, altitude, pressure = angles_and_pressure
            columns |= {"azimuth": azimuth, "altitude": altitude, "pressure": pressure + 1e-9}
        return columns
    if len(rest) == 1:
        return {"x": x, "y": -y, "pressure": rest[0], "time": np.arange(len(x)) / HWR_RATE}
    raise UnreadableError("its columns have no names; put x, y, time and pressure above them")


def _load(rows: list[str], separator: str | None, indices: list[int] | None) -> np.ndarray:
    """Return the chosen columns, or all of them, as (columns, samples)."""
    if not rows:
        raise UnreadableError("it has no samples")
    try:
        table = np.loadtxt(
            rows, comments=None, delimiter=separator, usecols=indices, ndmin=2, quotechar='"'
        )
    except ValueError as error:
        raise UnreadableError(f"some of its samples are not numbers ({error})") from error
    return table.T
