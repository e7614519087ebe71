import io

import pytest

from rex.synthetic import Style, draw_page
from tests.pdfs import text_of


def add(case, image, role, dpi):
    image.save(file := io.BytesIO(), "PNG", dpi=(dpi, dpi))
    file.seek(0)
    given = {"kind": "handwriting", "role": role, "files": [file]}
    added = case.client.post(f"{case.address}exhibits/", given).json()["exhibits"][-1]
    return f"/api/exhibits/{added['id']}/"


def test_a_boxed_word_is_found_in_other_writing_and_crops_keep_their_true_scale(case, client):
    # Both begin "the morning boat", the second at twice the resolution.
    known, asked = (
        add(case, draw_page(Style(size=size, wobble=size / 10), 40, 5), role, 10 * size)
        for size, role in ((20, "known"), (40, "questioned"))
    )
    box = [0.15, 0.1, 0.36, 0.23]
    found = client.get(f"{known}elsewhere/?box={','.join(map(str, box))}").json()["found"]
    best = next(own for own in found if f"/{own['exhibit']}/" in asked)
    assert best["box"] == pytest.approx(box, abs=0.02)
    for exhibit in (known, asked):
        client.post(f"{exhibit}crops/", {"row": "morning", "box": box}, "application/json")
    report = f"/api/examinations/{case.examine('page')['id']}/report/json/"
    [row] = client.get(report).json()["chart"]
    assert row["known"][0]["width_mm"] == pytest.approx(row["questioned"][0]["width_mm"], rel=0.01)
    client.patch(asked, {"dpi": 200}, "application/json")
    [row] = client.get(report).json()["chart"]
    assert row["questioned"][0]["width_mm"] == pytest.approx(
        2 * row["known"][0]["width_mm"], rel=0.01
    )
    assert (
        "no handwriting in that box"
        in client.get(f"{known}elsewhere/?box=0,0,0.03,0.05").json()["detail"]
    )


def test_users_text_stays_text_and_every_script_prints(case, client):
    report = f"/api/examinations/{case.filled('png')['id']}/report/pdf/"
    markup = '#panic("x") *bold* $a$ <b> // \\'
    client.patch(
        case.address,
        {"question": markup, "conclusion": "李雷 कमल سعد", "notes": "private"},
        "application/json",
    )
    data = client.get(report).content
    text = text_of(data)
    assert markup in text
    assert "private" not in text
    assert set("李雷कमलسعد") <= set(text)
    assert b"NotoSansCJK" in data


def test_an_earlier_report_keeps_its_chart_whatever_becomes_of_the_crops(case, client, scans):
    def chart_of(examination):
        return client.get(f"/api/examinations/{examination['id']}/report/json/").json()["chart"]

    def crop(exhibit, row):
        place = {"row": row, "box": [0.1, 0.1, 0.3, 0.3]}
        return client.post(
            f"/api/exhibits/{exhibit['id']}/crops/", place, "application/json"
        ).json()

    first = case.filled("page")
    exhibits = case.add("page", "known", 3)["exhibits"]  # The last is in no examination.
    crops = [crop(exhibit, "g") for exhibit in (exhibits[0], exhibits[0], *exhibits[-2:])]
    assert crops[0] == crops[1]
    chart = chart_of(first)
    assert (len(chart[0]["known"]), len(chart[0]["questioned"])) == (2, 1)
    for exhibit in (exhibits[0], exhibits[-1]):
        client.delete(f"/api/exhibits/{exhibit['id']}/")
    assert "with 1 of the chart's crops" in client.get(f"{case.address}log/").json()[-1]["what"]
    assert chart_of(first) == chart

    second = case.examine("page")
    later_chart = chart_of(second)
    assert later_chart == [chart[0] | {"known": []}]
    third = case.examine("page")
    client.delete(f"/api/crops/{crops[2]['id']}/")
    assert [chart_of(run) for run in (first, second, third)] == [chart, later_chart, []]

    with case.archive(scans / "case.zip").open("rb") as file:
        copy = client.post("/api/cases/import/", {"file": file}).json()
    assert [chart_of(run) for run in copy["examinations"]] == [chart, later_chart, []]
