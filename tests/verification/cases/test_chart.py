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
