"""A reader works on a library's manuscript, and searches by drawing."""

import io
import re

from playwright.sync_api import expect

from tests.gestures import drag
from tests.pages import by_writer
from tests.pdfs import text_of


def test_from_a_librarys_manifest_to_stints_a_gloss_and_a_plate(sized, library, accessible):
    site = sized
    folios = ["9r", "9v", "10r", "10v", "11r", "11v"]
    for leaf, writer in enumerate([0, 0, 0, 8, 8, 8]):
        image = io.BytesIO()
        by_writer(writer, leaf).save(image, "JPEG")
        library.files[f"/m/{leaf + 1}/full/2400,/0/default.jpg"] = image.getvalue()
    metadata = [{"label": {"en": ["Date"]}, "value": {"en": ["<i>c.</i> 1480"]}}]
    site.get_by_label("IIIF manifest").fill(
        library.manifest("/m", [*folios, "cover"], metadata=metadata)
    )
    site.get_by_label("Leaves").fill("9r-11v")
    site.get_by_role("button", name="Import from the library").click()
    expect(site.locator("#count")).to_contain_text("6 documents")
    expect(site.locator("[data-job]")).to_have_count(0)

    site.get_by_label("Search in words").fill("before 1500, gothic")
    site.get_by_role("button", name="Ask").click()
    expect(site.locator("#understood")).to_contain_text("did not understand “gothic”")
    expect(site.locator(".chips")).to_contain_text("Date up to 1499")
    site.get_by_text("Cite this view").click()
    expect(site.locator("#cite p")).to_contain_text(
        re.compile(r"pipeline \d+\. http.*to.date=1499")
    )
    accessible(site)

    site.get_by_role("link", name="Hands").click()
    site.get_by_role("link", name="Where the hand changes").click()
    expect(site.locator(".change")).to_contain_text("A change at 10v")
    accessible(site)
    site.get_by_role("button", name="Accept").click()
    expect(site.locator(".stint .quiet")).to_have_text(
        ["Now labelled Hand 1", "Now labelled Hand 2"]
    )

    site.get_by_role("link", name="9r").click()
    site.get_by_role("link", name="Regions, turn and ink").click()
    site.wait_for_load_state("networkidle")
    drag(site, site.locator("#leaf svg"), (0.02, 0.02), (0.98, 0.28))
    site.get_by_label("Name of a unit").fill("gloss")
    site.get_by_role("button", name="Make it a unit").click()
    expect(site.get_by_role("link", name="9r, gloss")).to_be_visible()
    with site.expect_response(re.compile("threshold=0.5")):
        site.get_by_label("Ink: only").fill("0.5")
    accessible(site)
    site.get_by_role("button", name="Undo").click()
    expect(site.get_by_role("link", name="9r, gloss")).to_have_count(0)

    site.get_by_role("link", name="Light table").click()
    for folio in ("9r", "11r"):
        site.get_by_role("link", name=re.compile(f"Add .* {folio}")).click()
    expect(site.locator(".pane[data-ready]")).to_have_count(2)
    second_pane = site.locator(".pane").last
    zoom = float(second_pane.get_attribute("data-zoom"))
    site.get_by_role("button", name="Zoom in").click()
    leading_digits = f"{1.6 * zoom:.4f}"[:-2]
    expect(second_pane).to_have_attribute("data-zoom", re.compile(f"^{leading_digits}"))
    site.get_by_label("Ruler").check()
    drag(site, second_pane.locator(".frame"), (0.5, 0.8), (0.5, 0.2))
    expect(second_pane.locator("output")).to_contain_text("px, at 90°")
    accessible(site)
    second_pane.get_by_label("This line is really").fill("20")
    # The table writes its view into the address, which would count as a navigation too.
    with site.expect_event("load"):
        second_pane.get_by_role("button", name="Set the scale").click()
    expect(site.locator(".pane[data-ready]")).to_have_count(2)
    site.get_by_label("Ruler").check()
    drag(site, second_pane.locator(".frame"), (0.5, 0.8), (0.5, 0.5))
    expect(second_pane.locator("output")).to_contain_text(re.compile(r"^(9\.[89]|10\.[012]) mm"))

    site.get_by_role("link", name="Plate of a letter").first.click()
    for edge, value in (("Left", "6"), ("Top", "10"), ("Right", "14"), ("Foot", "24")):
        site.get_by_label(edge).fill(value)
    site.get_by_role("button", name="Find it in other hands").click()
    site.get_by_label("Title of the plate").fill("Initials")
    accessible(site)
    with site.expect_download() as download:
        site.get_by_role("button", name="Export the plate").click()
    assert "Hand 1, MS 1, f. 9r, c. 1480" in text_of(download.value.path().read_bytes())


def test_the_ranking_follows_a_drawing(demo, accessible):
    demo.get_by_role("link", name="Similar").click()
    demo.get_by_role("link", name="draw a few strokes").click()
    drag(demo, demo.locator("#slate"), (0.45, 0.2), (0.5, 0.7))
    expect(demo.locator("#matches strong").first).to_contain_text(re.compile(r"Slant -1\d"))
    demo.reload()
    expect(demo.locator("#told")).to_contain_text("left")
    demo.get_by_role("button", name="Start again").click()
    drag(demo, demo.locator("#curve"), (0.33, 0.1), (0.35, 0.1))
    expect(demo.locator("#told")).to_contain_text("right")
    accessible(demo)
