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
SHARES = st.integers(0, 1000).map(lambda thousandths: thousandths / 1000)
SPANS = st.lists(SHARES, min_size=2, max_size=2, unique=True).map(sorted)
BOXES = st.builds(lambda across, down: (across[0], down[0], across[1], down[1]), SPANS, SPANS)


ZIP_HEADER = rb"PK[\1\3\5]"  # begins a directory entry, a file or the end of the directory
MAX_ZIP_HEADER_BYTES = 46


@st.composite
def mistyped(draw, text):
    """The text with a few of its words, numbers or signs replaced."""
    tokens = re.findall(r"[\w.-]+|\W", text)
    slip_anywhere = st.tuples(st.sampled_from(range(len(tokens))), SLIPS)
    number_indices = [index for index, token in enumerate(tokens) if token[-1].isdigit()] or [0]
    slip_in_number = st.tuples(st.sampled_from(number_indices), st.sampled_from(ODD_NUMBERS))
    for index, slip in draw(st.lists(slip_anywhere | slip_in_number, min_size=1, max_size=3)):
        tokens[index] = slip
    return "".join(tokens)


@st.composite
def damaged(draw, data):
    """The data with a few bytes overwritten or lost, often in a ZIP's headers, which are small."""
    header_offsets = [match.start() for match in re.finditer(ZIP_HEADER, data)] or [0]
    offset = draw(st.sampled_from(header_offsets) | st.integers(0, len(data)))
    offset += draw(st.integers(0, MAX_ZIP_HEADER_BYTES))
    inserted = draw(st.binary(min_size=1, max_size=2))
    removed_count = draw(st.sampled_from([len(inserted), 9, len(data)]))
    return data[:offset] + inserted + data[offset + removed_count :]


@st.composite
def edited(draw, document):
    """A copy of some JSON with one of its values, at any depth, replaced."""
    document = copy.deepcopy(document)
    container, key = draw(st.sampled_from(list(_slots(document))))
    container[key] = draw(JSON.filter(lambda value: value != container[key]))
    return document


def _slots(container):
    """Yield the container and key of every value in nested dicts and lists."""
    items = container.items() if isinstance(container, dict) else enumerate(container)
    for key, value in items:
        yield container, key
        if isinstance(value, dict | list):
            yield from _slots(value)


def zipped(files):
    """Return the bytes of a ZIP that holds these contents, by name."""
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return data.getvalue()


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}
