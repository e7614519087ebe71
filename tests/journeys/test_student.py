"""A student imports pages, ranks and filters them, and explores their profiles."""

import csv
import re

from playwright.sync_api import expect

from tests.gestures import drag
from tests.pages import page, save_pages

# A script that counts a canvas's strongly coloured pixels: the red ones, and the others.
COUNT_COLOURED_PIXELS = """canvas => {
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  let redCount = 0;
  let otherCount = 0;
  for (let offset = 0; offset < data.length; offset += 4) {
    const [red, green, blue] = data.subarray(offset, offset + 3);
    const chroma = Math.max(red, green, blue) - Math.min(red, green, blue);
    if (chroma <= 150) continue;
    if (red > green + 100 && red > blue + 100) redCount += 1;
    else otherCount += 1;
  }
  return [redCount, otherCount];
}"""


def test_a_folder_is_uploaded_labelled_and_deleted(site, scans, tmp_path, rex, accessible):
    accessible(site)
    save_pages(scans, "a.png", "box/b.png")
    (scans / "bad.png").touch()
    site.set_input_files("[webkitdirectory]", scans)
    expect(site.locator(".gallery .file")).to_have_text(["a.png", "box/b.png"])
    site.get_by_role("link", name="See the report").click()
    expect(site.locator("tbody td")).to_have_text(["bad.png", "The file is empty"])
    accessible(site)

    site.get_by_role("link", name="Manage").click()
    (tmp_path / "l.csv").write_text("file;writer\nb.png;Bo\nc.png;X\n")
    site.set_input_files("#table", tmp_path / "l.csv")
    expect(site.locator("#labelled")).to_contain_text("no file is named c.png")
    accessible(site)

    site.get_by_role("link", name="Browse").click()
    site.get_by_text("Writer unknown").click()
    site.get_by_label("Writer").fill("Ann")
    site.get_by_label("New label").fill("Place")
    site.get_by_label("Its value").fill("Bern")
    site.get_by_role("button", name="Save labels").click()
    expect(site.get_by_role("link", name="Ann")).to_be_visible()
    labels = [(row["writer"], row["place"]) for row in rex.export("scans")]
    assert labels == [("Ann", "Bern"), ("Bo", "")]

    site.get_by_role("button", name="Delete document").click()
    expect(site.locator(".gallery .file")).to_have_text(["box/b.png"])
    site.get_by_role("link", name="Manage").click()
    site.get_by_role("button", name="Delete this collection").click()
    expect(site.get_by_text("Which hand leans furthest?")).to_be_visible()
    assert not list(rex.data.glob("originals/*/*"))


def test_a_long_import_shows_its_progress_and_can_be_cancelled(site, scans):
    pages = [page(columns=70, lines=14).convert("1")] * 700
    pages[0].save(scans / "a.tif", save_all=True, append_images=pages[1:], compression="group4")
    site.get_by_label("Choose files").set_input_files(scans / "a.tif")
    expect(site.locator(".job .status")).to_contain_text("left")
    expect(site.locator(".gallery li").first).to_be_visible()
    site.get_by_role("button", name="Cancel").click()
    expect(site.locator(".notice")).to_contain_text("Cancelled. Added")


def test_the_gallery_is_ranked_filtered_and_downloaded(demo, accessible):
    first_value = demo.locator(".gallery .value").first
    expect(first_value).to_contain_text("leans far left")
    accessible(demo)
    demo.get_by_label("Order").select_option(label="Furthest right first")
    expect(first_value).to_contain_text("leans far right")
    drag(demo, demo.locator("#slider-slant .thumbs"), (0.98, 0.5), (0.45, 0.5))
    expect(first_value).to_contain_text("upright")
    demo.locator("[name='is.script']").select_option("joined")
    expect(demo.locator("#count")).to_contain_text("12 of 48")
    shown_files = demo.locator(".gallery .file").all_inner_texts()
    demo.reload()
    expect(demo.locator(".gallery .file")).to_have_text(shown_files)
    with demo.expect_download() as download:
        demo.get_by_role("link", name="CSV").click()
    with open(download.value.path(), encoding="utf-8-sig") as table:
        assert [row["file"] for row in csv.DictReader(table)] == shown_files
    demo.get_by_label("Density from").fill("0.1")
    demo.locator(".gallery a").first.click(delay=300)
    expect(demo).to_have_url(re.compile("/documents/"))
    for link in ("Descriptors", "Collections"):
        demo.get_by_role("link", name=link).click()
        accessible(demo)
    demo.get_by_role("link", name="API").click()
    expect(demo.locator("[data-path='/api/describe/']")).to_be_visible()


def test_the_profile_and_the_strokes_are_linked_both_ways(demo, accessible):
    demo.locator(".gallery a").first.click()
    demo.wait_for_selector("#viewer[data-ready]")
    accessible(demo)
    demo.reload()
    demo.wait_for_selector("#viewer[data-ready]")
    drag(demo, demo.locator("#profile"), (0.04, 0.5), (0.07, 0.5))
    red_count, other_count = demo.locator(".strokes").evaluate(COUNT_COLOURED_PIXELS)
    assert red_count > 20 * other_count + 100
    expect(demo).to_have_url(re.compile(r"from=0&to=\d"))

    demo.get_by_role("button", name="Clear").click()
    box = demo.locator("#viewer").bounding_box()
    for y in range(0, 100, 5):
        demo.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2 + y)
        if "runs at" in demo.locator("#pointed").inner_text():
            break
    assert min(demo.locator("#loupe").evaluate(COUNT_COLOURED_PIXELS)) > 50
    demo.mouse.down()
    demo.mouse.up()
    expect(demo.locator("#share")).to_contain_text("% of the contour")
    with demo.expect_response(re.compile("/ink/")) as tile:
        demo.get_by_label("Measured ink").check()
    assert tile.value.ok


def test_a_population_is_split_saved_and_opened(demo, accessible):
    demo.get_by_role("link", name="Population").click()
    expect(demo.locator("#remark")).to_contain_text("Click a mark")
    demo.get_by_label("Split by").select_option("script")
    profiles = demo.locator("[data-plot=profiles]")
    scatter = demo.locator("[data-plot=scatter]")
    expect(profiles.locator(".legendtext")).to_have_text(["joined (36)", "unjoined (12)"])
    first_bytes = {"SVG": b"<svg", "PNG": b"\x89PNG", "data": b"\xef\xbb\xbffile"}
    for name, start in first_bytes.items():
        with demo.expect_download() as download:
            profiles.get_by_label(f"as {name}").click()
        assert download.value.path().read_bytes().startswith(start)
    demo.locator("[name=y]").select_option("density")
    scatter.scroll_into_view_if_needed()
    expect(scatter.locator(".ytitle")).to_contain_text("Density")
    accessible(demo)
    demo.reload()
    scatter.scroll_into_view_if_needed()
    scatter.locator(".scatterlayer .point").first.hover(force=True)
    expect(scatter.locator(".hovertext")).to_contain_text("synthetic")
    demo.mouse.down()
    demo.mouse.up()
    expect(demo).to_have_url(re.compile(r"/documents/\d+/"))


def test_one_label_is_edited_from_two_browsers(demo):
    demo.locator(".gallery a").first.click()
    colleague = demo.context.browser.new_page()
    colleague.context.add_cookies(demo.context.cookies())  # It has been given the token too.
    colleague.goto(demo.url)
    for browser, name in ((demo, "Ann"), (colleague, "Bo")):
        browser.wait_for_load_state()
        browser.get_by_label("Writer").fill(name)
        browser.get_by_role("button", name="Save labels").click()
        expect(demo.get_by_role("link", name="Ann", exact=True)).to_be_visible()
    expect(colleague.get_by_role("alert")).to_contain_text("changed the writer to “Ann” meanwhile")
    expect(colleague.get_by_label("Writer")).to_have_value("Bo")
