from contextlib import suppress
from dataclasses import astuple

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import rex
from benchmarks.synthetic_signatures import recording, samples
from rex.errors import InputError
from rex.signatures.pen.reading import read_recording
from tests.needs import real
from tests.values import CASES, ENCODINGS, LINE_ENDS, mistyped, sharing_fixtures

ROWS = samples(1, 0)
X, Y, T, P = ROWS.T
AT_200_HZ = np.array([np.interp(np.arange(0, T[-1], 0.005), T, column) for column in ROWS.T]).T


def table(header, rows, separator=","):
    lines = [header]
    for row in rows:
        lines.append(separator.join(f"{value:.5f}" for value in row))
    return "\n".join(lines)


def inkml(rows):
    steps = ",".join(f"'{x:.5f}'{y:.5f}'{p:.5f}" for x, y, p in np.diff(rows, axis=0))
    channels = "".join(f'<channel name="{name}"/>' for name in "XYF")
    return (
        f'<ink xmlns="http://www.w3.org/2003/InkML"><traceFormat>{channels}</traceFormat>'
        f"<trace>{' '.join(map(str, rows[0]))},{steps}</trace></ink>"
    )


def channels_of(recorded):
    return np.c_[recorded.points, recorded.pressure]


FORMS = {
    "csv": table("x,y,time,pressure", ROWS),
    "other units": table(
        "Time (ms),X (mm),Y (mm),Force", np.c_[1.7e12 + 1000 * T, 40 * X, 40 * Y, 900 * P]
    ),
    "semicolons": "Recorded today\n\n" + table("X;Y;T;P", ROWS, ";").replace(".", ","),
    "units in names": table("x_mm,y_mm,time_ms,pressure", AT_200_HZ * (1, 1, 1000, 1)),
    "200 Hz": table("x\ty\tt\tp", AT_200_HZ, "\t"),
    "repeated stamps": table(
        "x,y,t,p", np.c_[AT_200_HZ[:, :2], (AT_200_HZ[:, 2] + 1e-6) // 0.015 * 15, AT_200_HZ[:, 3]]
    ),
    "svc2004": table(str(len(ROWS)), np.c_[X, -Y, 1000 * T, T > 0, T, T, P], " "),
    "hwr with hovering": table(
        "", np.r_[AT_200_HZ[:, [0, 1, 3]] * (1, -1, 1), np.zeros((400, 3))], " "
    ),
    "inkml": inkml(ROWS[:, [0, 1, 3]]),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_recording_reads_alike_in_any_format_unit_and_rate(form, tmp_path):
    (tmp_path / "a").write_text(FORMS[form])
    actual = read_recording(tmp_path / "a")
    expected = recording(1, 0)
    assert abs(len(actual.points) - len(expected.points)) <= 2
    count = min(len(actual.points), len(expected.points))
    for channel in range(3):
        pair = (channels_of(actual)[:count, channel], channels_of(expected)[:count, channel])
        assert np.corrcoef(*pair)[0, 1] > 0.99


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("x,y\n1,1\n2,2", "too little movement"),
        ("x,y\n" + "1,1\n" * 30, "too little movement"),
        (table("x,y", np.c_[T, 2 * T]), "straight line"),
        ("x,y\n1,two", "not numbers"),
        ("x,y\n1,2\n#REF!,3", "not numbers"),
        ("x,y\n" + "1,nan\n" * 30, "not numbers"),
        ("Dear Sir", "neither an image"),
        ("<html></html>", "not InkML"),
        ("1 2 3 4\n" * 30, "no names"),
    ],
)
def test_bad_pen_data_is_refused_by_name_and_cause(text, cause, tmp_path):
    (tmp_path / "a.csv").write_text(text)
    with pytest.raises(rex.InputError, match=rf"a\.csv: .*{cause}"):
        rex.read_signature(tmp_path / "a.csv")


def test_real_inkml_is_read():
    for path in real("formats/inkml").glob("*.inkml"):
        assert len(read_recording(path).strokes()) > 3


def test_utf16_and_clock_times_read_as_the_plain_file_does(tmp_path):
    rows = samples(1, 0)
    clock = [f"{x},{y},2026-05-01T10:15:{7 + t:06.3f}Z" for x, y, t, _ in rows]
    (tmp_path / "a.csv").write_text("\n".join(["x,y,time", *clock]), "utf-16")
    np.savetxt(tmp_path / "b.csv", rows[:, :3], delimiter=",", header="x,y,time", comments="")
    with_clock = rex.read_signature(tmp_path / "a.csv").recording
    plain = rex.read_signature(tmp_path / "b.csv").recording
    assert np.allclose(with_clock.points, plain.points, atol=1e-3)


FEW_ROWS = ROWS[:: len(ROWS) // 14]
SMALL_FILES = [
    table("x,y,time,pressure", FEW_ROWS),
    table("t;ax;ay", FEW_ROWS[:, [2, 0, 1]], ";"),
    table(str(len(FEW_ROWS)), np.c_[FEW_ROWS[:, :3], FEW_ROWS[:, 2] > 0, FEW_ROWS[:, 1:]], " "),
    '<?xml version="1.0" encoding="UTF-8"?>' + inkml(FEW_ROWS[:, [0, 1, 3]]),
]


@sharing_fixtures
@given(st.permutations(range(4)), st.sampled_from(",;\t "), CASES, ENCODINGS, LINE_ENDS, st.data())
def test_named_columns_read_alike_in_any_order_and_encoding(
    tmp_path, order, separator, case, encoding, end, data
):
    names = [data.draw(st.sampled_from([name, f'"{name}"', f"{name}[mm]"])) for name in "xytp"]
    text = table(
        case(separator.join(names[index] for index in order)), FEW_ROWS[:, order], separator
    )
    if separator != "," and data.draw(st.booleans()):
        text = text.replace(".", ",")
    (tmp_path / "a").write_text(text, encoding, newline=end)
    (tmp_path / "b").write_text(SMALL_FILES[0])
    respelt = rex.read_signature(tmp_path / "a").recording
    plain = rex.read_signature(tmp_path / "b").recording
    assert np.array_equal(channels_of(respelt), channels_of(plain))


@sharing_fixtures
@given(st.sampled_from(SMALL_FILES).flatmap(mistyped))
@example(text=SMALL_FILES[1] + "\n9;1e308;0\n10;0;0")
@example(text=SMALL_FILES[3].replace("UTF-8", "ANSI"))
def test_damaged_pen_data_gives_finite_numbers_or_is_refused(tmp_path, text):
    (tmp_path / "a").write_text(text, "utf-8")
    with suppress(InputError):
        for array in astuple(read_recording(tmp_path / "a")):
            if array is not None:
                assert array.any()
                assert np.isfinite(array).all()
