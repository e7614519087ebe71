import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.labels.label import Label
from corpus.labels.matching import match_labels
from tests.values import CASES, mistyped

NAMES = ["box1/Brief.JPG", "box1/a.png", "box2/a.png", "007.tif", "f.1.png"]
FILES = dict.fromkeys(NAMES, "Letters")


def row(file, writer="Ann", **options):
    return Label(file, {"writer": writer}, origin="row", **options)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("brief.jpg", "box1/Brief.JPG"),
        ("Brief", "box1/Brief.JPG"),
        (".\\box2\\a.png", "box2/a.png"),
        ("D:\\Scans\\box1\\a.png", "box1/a.png"),
        ("/home/letters/007.tif", "007.tif"),
        ("7", "007.tif"),
        ("f.1", "f.1.png"),
    ],
)
def test_a_row_finds_its_file(typed, meant):
    assert list(match_labels([row(typed)], FILES).by_file) == [meant]


def test_a_table_among_the_scans_means_the_file_beside_it():
    assert list(match_labels([row("a.png", folder="box2")], FILES).by_file) == ["box2/a.png"]


@pytest.mark.parametrize(
    ("typed", "cause"),
    [("a.png", "could be box1/a.png or box2/a.png"), ("box3/007.tif", "no file"), ("", "no file")],
)
def test_a_row_is_never_given_to_a_guess(typed, cause):
    matches = match_labels([row(typed)], FILES)
    assert not matches.by_file
    assert cause in matches.complaints[0]


def test_rows_that_disagree_are_reported_and_not_believed():
    matches = match_labels([row("007.tif"), row("007", "Bo")], FILES)
    assert [label.fields for label in matches.by_file["007.tif"]] == [{}, {}]
    assert "another writer" in matches.complaints[0]


WORDS = st.text("abÉü1_ ", min_size=1, max_size=5).map(lambda middle: f"x{middle}y")


@given(st.lists(WORDS, min_size=2, max_size=4), st.data())
def test_any_path_is_found_as_any_system_spells_it(parts, data):
    file = "/".join(parts) + ".png"
    spellings = [file, file.removesuffix(".png"), parts[-1], f"./{file}", f"C:/Scans/{file}"]
    typed = data.draw(st.sampled_from(spellings))
    typed = typed.replace("/", data.draw(st.sampled_from("/\\")))
    typed = unicodedata.normalize(data.draw(st.sampled_from(["NFC", "NFD"])), typed)
    change_case = data.draw(CASES)
    matches = match_labels([row(change_case(typed))], FILES | {file: "Letters"})
    assert list(matches.by_file) == [file]


@given(st.sampled_from(NAMES).flatmap(mistyped))
def test_any_row_goes_to_one_file_or_is_reported(typed):
    matches = match_labels([row(typed)], FILES)
    assert len(matches.by_file.keys() & FILES) + len(matches.complaints) == 1
