from contextlib import suppress

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import rex
from rex.errors import InputError
from rex.signatures.pen.reading import read_recording
from rex.signatures.pen.warping import warp
from rex.signatures.synthetic import recording, samples
from tests.needs import real
from tests.values import CASES, ENCODINGS, LINE_ENDS, mistyped, sharing_fixtures

ROWS = samples(1, 0)
X, Y, T, P = ROWS.T
TWICE = np.array([np.interp(np.arange(0, T[-1], 0.005), T, own) for own in ROWS.T]).T


def table(header, rows, separator=","):
    return header + "\n" + "\n".join(separator.join(f"{own:.5f}" for own in row) for row in rows)


def inkml(rows):
    steps = ",".join(f"'{x:.5f}'{y:.5f}'{p:.5f}" for x, y, p in np.diff(rows, axis=0))
    channels = "".join(f'<channel name="{name}"/>' for name in "XYF")
    return (
        f'<ink xmlns="http://www.w3.org/2003/InkML"><traceFormat>{channels}</traceFormat>'
        f"<trace>{' '.join(map(str, rows[0]))},{steps}</trace></ink>"
    )


FORMS = {
    "csv": table("x,y,time,pressure", ROWS),
    "other units": table(
        "Time (ms),X (mm),Y (mm),Force", np.c_[1.7e12 + 1000 * T, 40 * X, 40 * Y, 900 * P]
    ),
    "semicolons": "Recorded today\n\n" + table("X;Y;T;P", ROWS, ";").replace(".", ","),
    "units in names": table("x_mm,y_mm,time_ms,pressure", TWICE * (1, 1, 1000, 1)),
    "200 Hz": table("x\ty\tt\tp", TWICE, "\t"),
    "repeated stamps": table(
        "x,y,t,p", np.c_[TWICE[:, :2], (TWICE[:, 2] + 1e-6) // 0.015 * 15, TWICE[:, 3]]
    ),
    "svc2004": table(str(len(ROWS)), np.c_[X, -Y, 1000 * T, T > 0, T, T, P], " "),
    "hwr with hovering": table(
        "", np.r_[TWICE[:, [0, 1, 3]] * (1, -1, 1), np.zeros((400, 3))], " "
    ),
    "inkml": inkml(ROWS[:, [0, 1, 3]]),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_recording_reads_alike_in_any_format_unit_and_rate(form, tmp_path):
    (tmp_path / "a").write_text(FORMS[form])
    found, clean = read_recording(tmp_path / "a"), recording(1, 0)
    assert abs(len(found.points) - len(clean.points)) <= 2
    count = min(len(found.points), len(clean.points))
    for mine, theirs in zip(
        (*found.points.T, found.pressure), (*clean.points.T, clean.pressure), strict=True
    ):
        assert np.corrcoef(mine[:count], theirs[:count])[0, 1] > 0.99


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


SERIES = arrays(float, st.tuples(st.integers(1, 9), st.just(2)), elements=st.integers(-5, 5))


@given(SERIES, SERIES, st.sampled_from([0, 0.5]))
def test_warping_agrees_with_the_plain_recurrence(one, other, stall):
    costs = np.linalg.norm(one[:, None] - other, axis=2)
    best = {(-1, -1): 0}
    for (i, j), cost in np.ndenumerate(costs):
        steps = (((i - 1, j - 1), 0), ((i - 1, j), stall), ((i, j - 1), stall))
        best[i, j] = cost + min(best.get(cell, np.inf) + extra for cell, extra in steps)
    total, path = warp(one, other, stall)
    assert total == pytest.approx(best[i, j], abs=1e-3)
    stalls = (np.diff(path, axis=0).sum(axis=1) == 1).sum()
    assert costs[*path.T].sum() + stall * stalls == pytest.approx(total, abs=1e-3)


def test_utf16_and_clock_times_read_as_the_plain_file_does(tmp_path):
    rows = samples(1, 0)
    clock = [f"{x},{y},2026-05-01T10:15:{7 + t:06.3f}Z" for x, y, t, _ in rows]
    (tmp_path / "a.csv").write_text("\n".join(["x,y,time", *clock]), "utf-16")
    np.savetxt(tmp_path / "b.csv", rows[:, :3], delimiter=",", header="x,y,time", comments="")
    one, other = (rex.read_signature(tmp_path / own).recording for own in ("a.csv", "b.csv"))
    assert np.allclose(one.points, other.points, atol=1e-3)


FEW = ROWS[:: len(ROWS) // 14]
SMALL = [
    table("x,y,time,pressure", FEW),
    table("t;ax;ay", FEW[:, [2, 0, 1]], ";"),
    table(str(len(FEW)), np.c_[FEW[:, :3], FEW[:, 2] > 0, FEW[:, 1:]], " "),
    '<?xml version="1.0" encoding="UTF-8"?>' + inkml(FEW[:, [0, 1, 3]]),
]


@sharing_fixtures
@given(st.permutations(range(4)), st.sampled_from(",;\t "), CASES, ENCODINGS, LINE_ENDS, st.data())
def test_named_columns_read_alike_in_any_order_and_encoding(
    tmp_path, order, separator, case, encoding, end, data
):
    names = [data.draw(st.sampled_from([own, f'"{own}"', f"{own}[mm]"])) for own in "xytp"]
    text = table(case(separator.join(names[at] for at in order)), FEW[:, order], separator)
    if separator != "," and data.draw(st.booleans()):
        text = text.replace(".", ",")
    (tmp_path / "a").write_text(text, encoding, newline=end)
    (tmp_path / "b").write_text(SMALL[0])
    found, plain = (rex.read_signature(tmp_path / own).recording for own in "ab")
    assert np.array_equal(np.c_[found.points, found.pressure], np.c_[plain.points, plain.pressure])


@sharing_fixtures
@given(st.sampled_from(SMALL).flatmap(mistyped))
@example(text=SMALL[1] + "\n9;1e308;0\n10;0;0")
@example(text=SMALL[3].replace("UTF-8", "ANSI"))
def test_damaged_pen_data_gives_finite_numbers_or_is_refused(tmp_path, text):
    (tmp_path / "a").write_text(text, "utf-8")
    with suppress(InputError):
        found = vars(read_recording(tmp_path / "a")).values()
        assert all(own is None or (own.any() and np.isfinite(own).all()) for own in found)
