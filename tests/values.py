"""Strategies for property tests."""

import copy
import io
import re
import zipfile

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

# For a test whose examples can all use the same fixtures.
sharing_fixtures = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])

KEYS = st.sampled_from(
    ["id", "@id", "items", "canvases", "images", "body", "service", "label", "value", "en"]
)
JSON = st.recursive(
    st.none() | st.integers() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=8,
)
ODD_NUMBERS = ["", "0", "-1", "-9999", "9999", "9" * 25, "1e308", "1e-320", "nan", "inf", "²", "٣"]
SLIPS = st.sampled_from([*ODD_NUMBERS, *"<>\"'/,;-. \t\n\0"]) | st.text(max_size=4)
TYPED = st.lists(SLIPS, max_size=4).map("".join)
CASES = st.sampled_from([str, str.lower, str.upper])
SPACES = st.sampled_from(["", " ", "\xa0"])
ENCODINGS = st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-le"])
LINE_ENDS = st.sampled_from(["\n", "\r\n", "\r"])
SHARES = st.integers(0, 1000).map(lambda own: own / 1000)
SPANS = st.lists(SHARES, min_size=2, max_size=2, unique=True).map(sorted)
BOXES = st.builds(lambda across, down: (across[0], down[0], across[1], down[1]), SPANS, SPANS)


@st.composite
def mistyped(draw, text):
    """With a few of its words, numbers or signs replaced."""
    parts = re.findall(r"[\w.-]+|\W", text)
    anywhere = st.tuples(st.sampled_from(range(len(parts))), SLIPS)
    numbers = [at for at, own in enumerate(parts) if own[-1].isdigit()] or [0]
    in_numbers = st.tuples(st.sampled_from(numbers), st.sampled_from(ODD_NUMBERS))
    for at, slip in draw(st.lists(anywhere | in_numbers, min_size=1, max_size=3)):
        parts[at] = slip
    return "".join(parts)


@st.composite
def damaged(draw, data):
    """With a few bytes overwritten or lost, often in a ZIP's own headers, which are small."""
    headers = [own.start() for own in re.finditer(rb"PK[\1\3\5]", data)] or [0]
    at = draw(st.sampled_from(headers) | st.integers(0, len(data))) + draw(st.integers(0, 46))
    new = draw(st.binary(min_size=1, max_size=2))
    return data[:at] + new + data[at + draw(st.sampled_from([len(new), 9, len(data)])) :]


@st.composite
def edited(draw, document):
    """JSON with one of its values, at any depth, replaced."""
    document = copy.deepcopy(document)
    holder, key = draw(st.sampled_from([*_places(document)]))
    holder[key] = draw(JSON.filter(lambda new: new != holder[key]))
    return document


def _places(holder):
    for key, value in holder.items() if isinstance(holder, dict) else enumerate(holder):
        yield holder, key
        if isinstance(value, dict | list):
            yield from _places(value)


def zipped(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return data.getvalue()


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}
