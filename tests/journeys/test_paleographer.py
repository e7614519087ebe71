"""A paleographer searches for a hand, sorts pages into hands and reviews Rex's suggestions."""

import re

import pytest
from playwright.sync_api import expect

from tests.gestures import drag
from tests.pages import by_writer


@pytest.fixture
def box(site, box_of_hands):
    """The browser on the gallery of twelve pages by four writers, three of them labelled."""
    site.set_input_files("[webkitdirectory]", box_of_hands)
    expect(site.locator(".gallery li")).to_have_count(12)
    expect(site.locator("[data-job]")).to_have_count(0)
    return site


def test_a_dropped_page_finds_its_writer_and_says_why(box, tmp_path, accessible):
    box.get_by_text("x1.png").click()
    box.get_by_role("link", name="Find similar hands").click()
    best_match = box.locator(".gallery .file").first
    expect(best_match).to_contain_text("x")
    drag(box, box.locator("#subject svg"), (0.2, 0.05), (0.8, 0.7))
    expect(box.get_by_role("button", name="Use the whole page")).to_be_visible()
    expect(best_match).to_contain_text("x")
    accessible(box)

    by_writer(2, 9).save(tmp_path / "found.png")
    box.set_input_files("#file", tmp_path / "found.png")
    expect(best_match).to_contain_text("y")
    expect(box.locator(".verdict")).to_contain_text("stands out")
    best_match.click()
    expect(box.locator("#why .shapes").first.locator("li")).to_have_count(6)
    accessible(box)
    box.go_back()
    box.get_by_label("Compare by").select_option("profile")
    expect(box.locator(".gallery .value").first).to_contain_text(re.compile(r"0\.\d{4}"))
    best_match.click()
    expect(box.locator("#why")).to_contain_text("found.png and y")


def test_piles_are_cut_merged_split_and_named(box, rex, accessible):
    box.get_by_role("link", name="Hands").click()
    piles = box.locator(".pile")
    expect(piles).to_have_count(4)
    accessible(box)
    piles.first.get_by_text("Merge with").click()
    piles.first.get_by_role("link", name="Pile").first.click()
    expect(piles).to_have_count(3)
    piles.first.get_by_role("link", name="Split").click()
    expect(piles).to_have_count(4)
    unknown_pile = piles.filter(has_text="z0.png")
    unknown_pile.get_by_role("checkbox", name="z2.png").uncheck()
    unknown_pile.get_by_role("textbox").fill("X")
    unknown_pile.get_by_role("textbox").press("Enter")
    expect(unknown_pile).to_contain_text("2 by X")
    assert [row["writer"] for row in rex.export("scans")][-3:] == ["X", "X", ""]
    drag(box, box.locator("#tree svg"), (0.5, 0.5), (0.5, 0.01))
    expect(piles).to_have_count(1)
    box.get_by_role("link", name="Map").click()
    expect(box.locator("#map a")).to_have_count(12)
    accessible(box)


def test_suggestions_are_reviewed_from_the_keyboard_and_undone(box, rex, accessible):
    box.get_by_role("link", name="Identify").click()
    box.get_by_role("button", name="Identify").click()
    review = box.locator("#review")
    expect(review).to_contain_text("9 to go")
    expect(box.locator("#rounds polyline").first).to_have_attribute("points", re.compile("240.0,"))
    accessible(box)
    box.keyboard.type("cZed\n")
    for remaining, key in ((8, "r"), (7, "r"), (6, "a")):
        expect(review).to_contain_text(f"{remaining} to go")
        box.keyboard.press(key)
    expect(review).to_contain_text("1 accepted, 1 corrected, 2 left")
    box.get_by_role("button", name="Undo this run").click()
    expect(review).not_to_contain_text("to go")
    writers = [row["writer"] for row in rex.export("scans") if row["writer"]]
    assert sorted(writers) == ["W", "X", "Y", "Zed"]


def test_a_teacher_evaluates_and_a_wrong_label_is_put_right(demo, accessible):
    demo.locator(".gallery a").first.click()
    true_writer = demo.get_by_label("Writer").input_value()
    demo.get_by_label("Writer").fill("synthetic 01")
    demo.get_by_role("button", name="Save labels").click()
    expect(demo.get_by_role("link", name="synthetic 01")).to_be_visible()
    demo.get_by_role("link", name="Hands", exact=True).click()
    demo.get_by_role("link", name="Doubtful labels").click()
    accessible(demo)
    demo.get_by_role("button", name=f"Relabel as {true_writer}").click()
    expect(demo.locator("#misfits")).to_contain_text("No labelled document")
    demo.get_by_role("link", name="Identify").click()
    demo.get_by_role("link", name="How well does it work here?").click()
    demo.get_by_role("button", name="Evaluate").click()
    expect(demo.locator("tbody th")).to_have_text(
        ["All (32)", "Half (16)", "Quarter (16)", "Tenth (16)"]
    )
    accessible(demo)
