from functools import partial

import pytest
import typst

from rex.site.reports import render_report

SAMPLES = {
    "Latin": "Łukasz Nguyễn Þórðarson, ſ ß ş",
    "Arabic": "وصية محمد بن عبد الله، پژوهش",
    "Cyrillic": "Завещание Їжакевича Ђорђа",
    "Devanagari": "श्रीमती लक्ष्मी की वसीयत",
    "Georgian": "ანდერძი",
    "Greek": "Διαθήκη τοῦ Ἀλεξάνδρου",
    "Hebrew": "צוואת שָׂרָה כהן",
    "Thai": "พินัยกรรมของผู้เขียน",
    "Chinese": "遗嘱笔迹 遺囑筆跡",
    "Japanese": "ひらがなとカタカナの遺言",
    "Korean": "유언장 필적",
    "signs": "23° ± 1 × 2 − 3 ≤ ≥ → · … “a” – €",
}


@pytest.fixture(autouse=True)
def no_system_fonts(monkeypatch):
    """PDF/A forbids the missing glyph, so typst refuses a character that no font has."""
    strict = partial(typst.compile, ignore_system_fonts=True, pdf_standards="a-2b")
    monkeypatch.setattr(typst, "compile", strict)


def plate_with(text):
    """The text is in the bold title, in a caption, and inside a drawing."""
    svg = (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 220 40" font-size="12" '
        f'font-family="Noto Sans, sans-serif"><text x="4" y="24">{text}</text></svg>'
    )
    content = {"title": text, "pictures": [{"svg": svg, "caption": text}], "credit": text}
    return render_report("plate", content, "pdf")


@pytest.mark.parametrize("script", SAMPLES)
def test_every_character_has_a_glyph_in_the_fonts_that_ship(script):
    assert plate_with(SAMPLES[script]).startswith(b"%PDF")


def test_a_script_that_does_not_ship_is_noticed():
    with pytest.raises(typst.TypstError, match="could not be displayed"):
        plate_with("தமிழ்")
