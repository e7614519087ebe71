import io

import pytest

from rex.synthetic import Style, draw_page
from tests.cases import import_archive
from tests.pdfs import text_of


def add_page(case, role, size):
    """Add a page that begins "the morning boat", and return the exhibit's address.

    `size` is that of the writing in px. The resolution grows with it, so on paper it is constant.
    """
    image = draw_page(Style(size=size, wobble=size / 10), 40, 5)
    dpi = 10 * size
    file = io.BytesIO()
    image.save(file, "PNG", dpi=(dpi, dpi))
    file.seek(0)
    upload = {"kind": "handwriting", "role": role, "files": [file]}
    added = case.client.post(f"{case.address}exhibits/", upload).json()["exhibits"][-1]
    return f"/api/exhibits/{added['id']}/"


def test_a_boxed_word_is_found_in_other_writing_and_crops_keep_their_true_scale(case, client):
    known = add_page(case, "known", size=20)
    questioned = add_page(case, "questioned", size=40)
    box = [0.15, 0.1, 0.36, 0.23]
    matches = client.get(f"{known}elsewhere/?box={','.join(map(str, box))}").json()["found"]
    best = next(match for match in matches if f"/{match['exhibit']}/" in questioned)
    assert best["box"] == pytest.approx(box, abs=0.02)
    for exhibit in (known, questioned):
        client.post(f"{exhibit}crops/", {"row": "morning", "box": box}, "application/json")
    report = f"/api/examinations/{case.examine('page')['id']}/report/json/"

    def crop_width(role):
        [row] = client.get(report).json()["chart"]
        return row[role][0]["width_mm"]

    assert crop_width("known") == pytest.approx(crop_width("questioned"), rel=0.01)
    client.patch(questioned, {"dpi": 200}, "application/json")
    assert crop_width("questioned") == pytest.approx(2 * crop_width("known"), rel=0.01)
    refusal = client.get(f"{known}elsewhere/?box=0,0,0.03,0.05").json()
    assert "no handwriting in that box" in refusal["detail"]


def test_users_text_stays_text_and_every_script_prints(case, client):
    report = f"/api/examinations/{case.filled('png')['id']}/report/pdf/"
    markup = '#panic("x") *bold* $a$ <b> // \\'
    client.patch(
        case.address,
        {"question": markup, "conclusion": "李雷 कमल سعد", "notes": "private"},
        "application/json",
    )
    pdf = client.get(report).content
    text = text_of(pdf)
    assert markup in text
    assert "private" not in text
    assert set("李雷कमलسعد") <= set(text)
    assert b"NotoSansCJK" in pdf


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
    assert len(chart[0]["known"]) == 2
    assert len(chart[0]["questioned"]) == 1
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

    copy = import_archive(client, case.archive(scans / "case.zip"))
    assert [chart_of(run) for run in copy["examinations"]] == [chart, later_chart, []]
