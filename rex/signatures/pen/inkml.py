"""Parse pen data in InkML, the W3C's Ink Markup Language."""

import re

import numpy as np
from defusedxml import ElementTree

from rex.errors import UnreadableError
from rex.signatures.pen.tables import Columns

CHANNELS = {"x": "X", "y": "Y", "pressure": "F", "time": "T"}  # InkML's name for each column
# The prefix of a value says how it is meant, and holds for its channel until the next prefix.
EXPLICIT = "!"
FIRST_DIFFERENCE = "'"
SECOND_DIFFERENCE = '"'
_INK = "{http://www.w3.org/2003/InkML}"
_VALUE = re.compile(r"""(['"!]?)\s*([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|[*?TF])""")
_TRUTH_VALUES = {"T": 1.0, "F": 0.0}


def parse_inkml(text: str) -> Columns:
    """Join the traces that were written with the pen down.

    Parameters
    ----------
    text : str
        An InkML document.

    Returns
    -------
    dict of (samples,) ndarray
        Those of `CHANNELS` that the document has, and "stroke", the number of each sample's trace.
    """
    root = ElementTree.fromstring(text)
    trace_format = root.find(f".//{_INK}traceFormat")
    channels = [] if trace_format is None else trace_format.findall(f"{_INK}channel")
    names = [channel.get("name", "") for channel in channels] or ["X", "Y"]
    strokes = [
        _parse_trace(element.text, len(names))
        for element in root.iter(f"{_INK}trace")
        if element.get("type") != "penUp" and element.text
    ]
    if not strokes:
        raise UnreadableError("it is not InkML with any strokes")
    values = dict(zip(names, np.concatenate(strokes).T, strict=True))
    for name in values.keys() & {"X", "Y"}:  # The two may count in different steps.
        stated = root.find(f".//{_INK}channelProperty[@channel='{name}'][@name='resolution']")
        if stated is not None:
            values[name] = values[name] / (float(stated.get("value", 0)) or 1)
    columns = {column: values[name] for column, name in CHANNELS.items() if name in values}
    columns["stroke"] = np.repeat(np.arange(len(strokes)), [len(stroke) for stroke in strokes])
    return columns


def _parse_trace(text: str, channel_count: int) -> np.ndarray:
    """Decode the text of one trace into (samples, channels)."""
    rows = []
    modes = [EXPLICIT] * channel_count
    values = np.zeros(channel_count)
    steps = np.zeros(channel_count)
    for point in filter(str.strip, text.split(",")):
        for channel, (prefix, token) in enumerate(_VALUE.findall(point)[:channel_count]):
            modes[channel] = prefix or modes[channel]
            steps[channel] = _next_step(token, modes[channel], values[channel], steps[channel])
            values[channel] += steps[channel]
        rows.append(values.copy())
    return np.reshape(rows, (-1, channel_count))


def _next_step(token: str, mode: str, value: float, step: float) -> float:
    """Return how far a channel moves, given its last value and its last step."""
    if token in ("*", "?"):  # The value is repeated or unknown, so the channel goes on as before.
        return 0.0 if mode == EXPLICIT else step
    number = _TRUTH_VALUES[token] if token in _TRUTH_VALUES else float(token)
    if mode == FIRST_DIFFERENCE:
        return number
    if mode == SECOND_DIFFERENCE:
        return step + number
    return number - value
