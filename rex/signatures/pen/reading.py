"""Pen files: SVC2004 text, SigComp's .hwr, InkML, and CSV with named columns."""

import json
import re
from collections.abc import Collection
from pathlib import Path

import numpy as np
from defusedxml import ElementTree

from rex.errors import InputError, UnreadableError
from rex.signatures.pen.recording import (
    RATE,
    Acceleration,
    Recording,
    regular,
    regular_acceleration,
)

MOST_BYTES = 20 << 20
LIFT = 3.5  # usual steps of time without a sample, during which the pen was off the tablet
LARGEST = 1e20  # of any value. A clock in nanoseconds stays below it, and its square is finite.
HWR_RATE = 200  # Hz. The format has no timestamps.
NAMES = {
    "x": ("x", "posx", "positionx", "xcoord", "xcoordinate"),
    "y": ("y", "posy", "positiony", "ycoord", "ycoordinate"),
    "time": ("t", "time", "timestamp", "ms", "seconds"),
    "pressure": ("p", "pressure", "force", "f", "z"),
    "azimuth": ("azimuth",),
    "altitude": ("altitude", "elevation"),
    "stroke": ("stroke", "strokeid"),
    "down": ("down", "pendown", "button", "contact"),
    **{
        f"a{axis}": (f"a{axis}", f"acc{axis}", f"accel{axis}", f"acceleration{axis}")
        for axis in "xyz"
    },
    "a": ("a", "acceleration"),
}
_CLOCK = re.compile(r"(?:\d{4}-\d\d-\d\d[t ])?(\d\d?):(\d\d):(\d\d(?:\.\d+)?)(?:z|[-+]\d\d:?\d\d)?")
_INK = "{http://www.w3.org/2003/InkML}"
_UNIT_OR_PUNCTUATION = re.compile(r"(?i)[(\[].*|[_ ]([mun]?s|sec|mm|cm|px|in)\W*$|[\W_]")
_VALUE = re.compile(r"""(['"!]?)\s*([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|[*?TF])""")


def is_recording(path: Path) -> bool:
    """By content: every image format and PDF begins otherwise than with plain text."""
    with path.open("rb") as file:
        start = file.read(512)
    return json.detect_encoding(start).startswith("utf-16") or (
        bool(start) and not re.search(rb"^%PDF|[\x00-\x08\x0e-\x1f]", start)
    )


def read_recording(path: Path) -> Recording | Acceleration:
    if path.stat().st_size > MOST_BYTES:
        raise UnreadableError(f"it is larger than the limit of {MOST_BYTES >> 20} MiB for pen data")
    data = path.read_bytes()
    try:
        text = data.decode(json.detect_encoding(data), "replace").strip()
        columns = _inkml(text) if text.startswith("<") else _table(text)
    except InputError:
        raise
    except (ValueError, ElementTree.ParseError) as error:
        raise UnreadableError(f"it is neither an image nor pen data ({error})") from error
    if not _suffice(columns):
        raise UnreadableError("it is neither an image, nor pen data with x and y, or ax and ay")
    if not all((np.abs(column) < LARGEST).all() for column in columns.values()):
        raise UnreadableError("some of its values are not numbers")
    count, pressure = len(next(iter(columns.values()))), columns.get("pressure")
    time = columns.get("time", np.arange(count) / RATE)
    if not {"x", "y"} <= columns.keys():
        axes = [columns[name] for name in ("ax", "ay", "az") if name in columns] or [columns["a"]]
        return regular_acceleration(time, np.column_stack(axes))
    starts = np.diff(columns.get("stroke", np.zeros(count)), prepend=np.nan) != 0
    if not columns.keys() & {"stroke", "down"} and (steps := np.diff(time)).any():
        starts[1:] |= steps > LIFT * np.median(steps[steps != 0])
    if "down" in columns and columns["down"].any():
        pressure = (np.ones(count) if pressure is None else pressure + 1e-9) * (columns["down"] > 0)
    return regular(time, np.c_[columns["x"], columns["y"]], pressure, starts, _tilt(columns))


def _tilt(columns: dict[str, np.ndarray]) -> np.ndarray | None:
    """An altitude is at most a right angle, which tells radians, degrees and tenths apart."""
    if not {"azimuth", "altitude"} <= columns.keys():
        return None
    highest = np.abs(columns["altitude"]).max()
    unit = 1 if highest < 1.6 else np.pi / (180 if highest <= 90 else 1800)
    azimuth, shadow = columns["azimuth"] * unit, np.cos(columns["altitude"] * unit)
    return np.c_[shadow * np.cos(azimuth), shadow * np.sin(azimuth)]


def _suffice(names: Collection[str]) -> bool:
    return {"x", "y"} <= {*names} or {"ax", "ay"} <= {*names} or "a" in names


def _table(text: str) -> dict[str, np.ndarray]:
    lines = [line for line in text.splitlines() if line.strip(" \t,;") and line[:2] != "# "]
    for number, line in enumerate(lines[:30]):
        separator = next((own for own in ";\t," if own in line), None)
        # "Time (ms)" is the time.
        header = [
            re.sub(_UNIT_OR_PUNCTUATION, "", cell.strip()).lower() for cell in line.split(separator)
        ]
        found = {
            key: header.index(name)
            for key, own in NAMES.items()
            for name in own[::-1]
            if name in header
        }
        if _suffice(found):
            rows = [
                row.lower().replace("true", "1").replace("false", "0")
                for row in lines[number + 1 :]
            ]
            rows = rows if separator == "," else [row.replace(",", ".") for row in rows]
            rows = [_CLOCK.sub(_seconds, row) if ":" in row else row for row in rows]
            return dict(zip(found, _numbers(rows, separator, list(found.values())), strict=True))
    counted = bool(lines) and len(lines[0].split()) == 1 and lines[0].strip().isdecimal()
    if re.search(r"[a-df-zA-DF-Z]", "".join(lines[:3])):
        return {}
    x, y, *rest = _numbers(lines[counted:], None, None)
    if counted and len(rest) in (2, 5):  # SVC2004: time, button, and perhaps angles and pressure
        columns = {"x": x, "y": -y, "time": rest[0], "stroke": np.cumsum(rest[1] == 0)}
        if len(rest) == 5:
            columns |= {"azimuth": rest[2], "altitude": rest[3], "pressure": rest[4] + 1e-9}
        return columns
    if len(rest) == 1:
        return {"x": x, "y": -y, "pressure": rest[0], "time": np.arange(len(x)) / HWR_RATE}
    raise UnreadableError("its columns have no names; put x, y, time and pressure above them")


def _seconds(clock: re.Match[str]) -> str:
    return str(3600 * int(clock[1]) + 60 * int(clock[2]) + float(clock[3]))


def _numbers(rows: list[str], separator: str | None, columns: list[int] | None) -> np.ndarray:
    if not rows:
        raise UnreadableError("it has no samples")
    try:
        return np.loadtxt(rows, float, None, separator, usecols=columns, ndmin=2, quotechar='"').T
    except ValueError as error:
        raise UnreadableError(f"some of its samples are not numbers ({error})") from error


def _inkml(text: str) -> dict[str, np.ndarray]:
    root = ElementTree.fromstring(text)
    layout = root.find(f".//{_INK}traceFormat")
    channels = [] if layout is None else layout.findall(f"{_INK}channel")
    names = [own.get("name", "") for own in channels] or ["X", "Y"]
    traces = [own for own in root.iter(f"{_INK}trace") if own.get("type") != "penUp" and own.text]
    strokes = [_trace(own.text, len(names)) for own in traces]
    if not strokes:
        raise UnreadableError("it is not InkML with any strokes")
    values = dict(zip(names, np.concatenate(strokes).T, strict=True))
    for name in values.keys() & {"X", "Y"}:  # They may count in different steps.
        stated = root.find(f".//{_INK}channelProperty[@channel='{name}'][@name='resolution']")
        values[name] = values[name] / (1 if stated is None else float(stated.get("value", 0)) or 1)
    columns = {
        key: values[name]
        for key, name in zip(("x", "y", "pressure", "time"), "XYFT", strict=True)
        if name in values
    }
    return columns | {"stroke": np.repeat(np.arange(len(strokes)), [len(own) for own in strokes])}


def _trace(text: str, width: int) -> np.ndarray:
    """A ' marks differences, a " differences of those, and a ! plain values, until the next."""
    rows, modes, value, step = [], ["!"] * width, np.zeros(width), np.zeros(width)
    for point in filter(str.strip, text.split(",")):
        for at, (mark, token) in enumerate(_VALUE.findall(point)[:width]):
            modes[at] = mark or modes[at]
            if token in "*?":
                step[at] *= modes[at] != "!"
            else:
                number = float(token == "T") if token in "TF" else float(token)
                step[at] = {"!": number - value[at], "'": number, '"': step[at] + number}[modes[at]]
            value[at] += step[at]
        rows.append(value.copy())
    return np.reshape(rows, (-1, width))
