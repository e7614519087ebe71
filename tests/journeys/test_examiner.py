"""A forensic examiner compares handwriting, verifies signatures and validates the methods."""

import hashlib
import re

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from benchmarks.synthetic_signatures import samples
from tests.gestures import drag, open_case
from tests.pages import by_writer, page
from tests.pdfs import text_of
from tests.signatures import save, signature


def test_a_note_goes_from_upload_to_a_report_that_holds_its_ratio_and_hashes(
    site, scans, accessible
):
    files = [scans / name for name in ("one.png", "two.png", "note.png")]
    for sheet, file in enumerate(files):
        by_writer(3, sheet).save(file, dpi=(200, 200))
    open_case(site, "Compare handwriting")
    site.get_by_label("Add known files").set_input_files(files[:2])
    expect(site.locator("#known li")).to_have_count(2)
    site.get_by_label("Add questioned files").set_input_files(files[2])
    expect(site.locator("#questioned li")).to_have_count(1)
    site.get_by_label("Your conclusion").fill("I agree with the program.")
    site.get_by_role("button", name="Compare").click()
    expect(site.get_by_role("link", name="Report as PDF")).to_be_visible()
    accessible(site)

    site.get_by_role("link", name="Chart").click()
    site.wait_for_load_state("networkidle")
    drag(site, site.locator("#boxed svg"), (0.06, 0.1), (0.16, 0.25))
    site.get_by_label("Row").fill("first letters")
    site.get_by_role("button", name="Find this form").click()
    site.locator("#found li", has_text="one.png").first.get_by_role("button").click()
    drag(site, site.locator("[data-crop] svg"), (0.1, 0.1), (0.6, 0.6))
    expect(site.get_by_role("button", name="No arrows")).to_be_visible()
    site.get_by_label("Remark on").fill("a hooked start")
    accessible(site)

    site.get_by_role("link", name="Handwriting").click()
    site.get_by_role("link", name="note.png: supports one writer").click()
    ratio = re.search(r"ratio is \S+ \(log10 \S+\)", site.locator("main").inner_text())[0]
    accessible(site)
    with site.expect_download() as download:
        site.get_by_role("link", name="Report as PDF").click()
    text = text_of(download.value.path().read_bytes())
    hashes = [hashlib.sha256(file.read_bytes()).hexdigest() for file in files]
    for expected in (ratio, *hashes, "I agree with the program.", "a hooked start"):
        assert expected in text

    site.get_by_role("link", name="Handwriting").click()
    with site.expect_download() as download:
        site.get_by_role("link", name="Export as an archive").click()
    site.get_by_role("link", name="Cases").click()
    accessible(site)
    site.get_by_label("Import an archive").set_input_files(download.value.path())
    expect(site.get_by_role("link", name="note.png: supports one writer")).to_be_visible()
    site.get_by_role("link", name="Log").click()
    expect(site.locator("tbody tr").first).to_contain_text("Imported the case")
    accessible(site)


def test_a_collection_is_validated_and_the_report_downloads(demo, accessible):
    demo.get_by_role("link", name="Validation").click()
    demo.get_by_role("link", name="Synthetic demo").click()
    demo.get_by_role("button", name="Validate").click()
    expect(demo.get_by_role("img", name="Tippett plot, 8 words").first).to_be_visible()
    accessible(demo)
    with demo.expect_download() as download:
        demo.get_by_role("link", name="as PDF").click()
    assert "Least possible Cllr" in text_of(download.value.path().read_bytes())


def test_a_signature_is_boxed_on_a_will_and_judged(site, scans, accessible):
    open_case(site)
    site.get_by_label("Add known files").set_input_files(
        [save(scans / f"{attempt}.png", 1, attempt) for attempt in range(5)]
    )
    expect(site.locator("#known li")).to_have_count(5)
    forgery = signature("scan", 1, 7, True)
    will = Image.new("L", (1200, 1400), 255)
    will.paste(page(columns=50, lines=10), (40, 20))
    will.paste(Image.fromarray(forgery.image), (300, 1000))
    will.save(scans / "will.pdf", resolution=150)
    site.get_by_label("Add questioned files").set_input_files(scans / "will.pdf")
    expect(site.locator("#questioned")).to_contain_text("page of text")
    site.locator("#questioned").get_by_role("link", name="Draw a box").click()
    site.set_viewport_size({"width": 1400, "height": 1600})
    site.wait_for_load_state("networkidle")
    drag(site, site.locator("#boxed svg"), (0.15, 0.68), (0.95, 0.99))
    site.get_by_role("button", name="Use this box").click()
    expect(site.locator("#questioned")).to_contain_text("will.pdf, boxed")
    site.get_by_role("button", name="Verify").click()
    expect(site.get_by_role("link", name="boxed: simulated")).to_be_visible()
    accessible(site)
    site.get_by_role("link", name="boxed: simulated").click()
    expect(site.locator(".departure")).to_have_attribute("d", re.compile("M"))
    site.get_by_label("Blink").check()
    expect(site.locator("#overlay .other")).to_have_css("opacity", "0")
    accessible(site)


def test_signatures_from_the_pad_are_replayed(site, accessible):
    open_case(site)
    for attempt, role in enumerate(["known", "known", "questioned"]):
        site.get_by_role("button", name=f"Sign a {role} one").click()
        pad = site.locator("#pad svg").bounding_box()
        origin = (pad["x"] + 150, pad["y"] + 130)
        points = samples(1, attempt)[::4, :2] * 15 + origin
        site.mouse.move(*points[0].tolist())
        site.mouse.down()
        for point in points.tolist():
            site.mouse.move(*point)
        site.mouse.up()
        site.get_by_role("button", name="Keep it").click()
        expect(site.locator(".exhibits li")).to_have_count(attempt + 1)
    site.get_by_role("button", name="Verify").click()
    site.get_by_role("link", name=".csv: ").click()
    site.get_by_role("button", name="Replay both").click()
    expect(site.locator("[data-side=known]")).to_have_attribute("d", re.compile("L"))
    accessible(site)


def test_a_labelled_set_gives_curves_and_error_rates(site, scans, accessible):
    for writer, number in np.ndindex(2, 9):
        is_forged = number > 6
        prefix = "forgeries" if is_forged else "original"
        save(scans / f"{prefix}_{writer}_{number}.png", writer, number, is_forged)
    site.get_by_role("link", name="Validation").click()
    accessible(site)
    site.set_input_files("[webkitdirectory]", scans)
    expect(site.locator("tbody").first.locator("th")).to_have_text(["Skilled", "Random"])
    expect(site.locator(".studies polyline")).to_have_count(2)
    accessible(site)
