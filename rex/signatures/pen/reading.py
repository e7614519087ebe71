"""Read a file of pen data, in any format that `tables.py` or `inkml.py` can parse."""

import json
import re
from pathlib import Path

import numpy as np
from defusedxml import ElementTree

from rex.errors import InputError, UnreadableError
from rex.signatures.pen.inkml import parse_inkml
from rex.signatures.pen.recording import (
    RATE,
    Acceleration,
    Recording,
    resample_acceleration,
    resample_recording,
)
from rex.signatures.pen.tables import Columns, has_movement, parse_table

MAX_BYTES = 20 << 20
MAX_VALUE = 1e20  # A clock in nanoseconds stays below this, and its square is finite.
LIFT_STEPS = 3.5  # A gap of more than this many usual steps of time means that the pen was lifted.
MAX_ALTITUDE_RADIANS = 1.6  # a right angle, and a little more for rounding


def is_recording(path: Path) -> bool:
    """Tell pen data by its content: no image format and no PDF begins with plain text."""
    with path.open("rb") as file:
        start = file.read(512)
    if json.detect_encoding(start).startswith("utf-16"):
        return True
    return bool(start) and not re.search(rb"^%PDF|[\x00-\x08\x0e-\x1f]", start)


def read_recording(path: Path) -> Recording | Acceleration:
    """Read SVC2004 text, SigComp's .hwr, InkML, or a table with named columns.

    Parameters
    ----------
    path : Path
        The format is told from the content, and not from the name.

    Returns
    -------
    Recording or Acceleration
        At `RATE`. It is an `Acceleration` if the file has no positions.

    Raises
    ------
    InputError
        If the file cannot be read, or holds too little movement.
    """
    columns = _read_columns(path)
    count = len(next(iter(columns.values())))
    time = columns.get("time", np.arange(count) / RATE)
    if not {"x", "y"} <= columns.keys():
        axes = [columns[name] for name in ("ax", "ay", "az") if name in columns] or [columns["a"]]
        return resample_acceleration(time, np.column_stack(axes))
    points = np.c_[columns["x"], columns["y"]]
    stroke_starts = _stroke_starts(columns, time)
    return resample_recording(time, points, _pressure(columns), stroke_starts, _tilt(columns))


def _read_columns(path: Path) -> Columns:
    if path.stat().st_size > MAX_BYTES:
        raise UnreadableError(f"it is larger than the limit of {MAX_BYTES >> 20} MiB for pen data")
    data = path.read_bytes()
    try:
        text = data.decode(json.detect_encoding(data), "replace").strip()
        columns = parse_inkml(text) if text.startswith("<") else parse_table(text)
    except InputError:
        raise
    except (ValueError, ElementTree.ParseError) as error:
        raise UnreadableError(f"it is neither an image nor pen data ({error})") from error
    if not has_movement(columns):
        raise UnreadableError("it is neither an image, nor pen data with x and y, or ax and ay")
    if not all((np.abs(column) < MAX_VALUE).all() for column in columns.values()):
        raise UnreadableError("some of its values are not numbers")
    return columns


def _stroke_starts(columns: Columns, time: np.ndarray) -> np.ndarray:
    """Mark where strokes begin. Gaps in time tell it, if no column does."""
    stroke_numbers = columns.get("stroke", np.zeros(len(time)))
    starts = np.diff(stroke_numbers, prepend=np.nan) != 0
    steps = np.diff(time)
    if "stroke" not in columns and "down" not in columns and steps.any():
        starts[1:] |= steps > LIFT_STEPS * np.median(steps[steps != 0])
    return starts


def _pressure(columns: Columns) -> np.ndarray | None:
    """Return the pressure. If there is a column `down`, it is 0 exactly where that is."""
    pressure = columns.get("pressure")
    if "down" not in columns or not columns["down"].any():
        return pressure
    touching = np.where(columns["down"] > 0, 1.0, 0.0)
    return touching if pressure is None else (pressure + 1e-9) * touching


def _tilt(columns: Columns) -> np.ndarray | None:
    """Convert azimuth and altitude to the pen's shadow.

    An altitude is at most a right angle, which tells radians, degrees and tenths of degrees apart.
    """
    if not {"azimuth", "altitude"} <= columns.keys():
        return None
    highest = np.abs(columns["altitude"]).max()
    if highest < MAX_ALTITUDE_RADIANS:
        radians_per_unit = 1.0
    elif highest <= 90:
        radians_per_unit = np.pi / 180
    else:
        radians_per_unit = np.pi / 1800
    azimuth = columns["azimuth"] * radians_per_unit
    shadow_length = np.cos(columns["altitude"] * radians_per_unit)
    return np.c_[shadow_length * np.cos(azimuth), shadow_length * np.sin(azimuth)]
