import csv
import re

from playwright.sync_api import expect

from tests.gestures import drag
from tests.pages import page, save_pages

LIT = """canvas => {
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  let [red, other] = [0, 0];
  for (let at = 0; at < data.length; at += 4) {
    const [r, g, b] = data.subarray(at, at + 3);
    if (Math.max(r, g, b) - Math.min(r, g, b) > 150) r > g + 100 && r > b + 100 ? red++ : other++;
  }
  return [red, other];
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
    first = demo.locator(".gallery .value").first
    expect(first).to_contain_text("leans far left")
    accessible(demo)
    demo.get_by_label("Order").select_option(label="Furthest right first")
    expect(first).to_contain_text("leans far right")
    drag(demo, demo.locator("#slider-slant .thumbs"), (0.98, 0.5), (0.45, 0.5))
    expect(first).to_contain_text("upright")
    demo.locator("[name='is.script']").select_option("joined")
    expect(demo.locator("#count")).to_contain_text("12 of 48")
    shown = demo.locator(".gallery .file").all_inner_texts()
    demo.reload()
    expect(demo.locator(".gallery .file")).to_have_text(shown)
    with demo.expect_download() as download:
        demo.get_by_role("link", name="CSV").click()
    with open(download.value.path(), encoding="utf-8-sig") as table:
        assert [row["file"] for row in csv.DictReader(table)] == shown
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
    red, other = demo.locator(".strokes").evaluate(LIT)
    assert red > 20 * other + 100
    expect(demo).to_have_url(re.compile(r"from=0&to=\d"))

    demo.get_by_role("button", name="Clear").click()
    box = demo.locator("#viewer").bounding_box()
    for y in range(0, 100, 5):
        demo.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2 + y)
        if "runs at" in demo.locator("#pointed").inner_text():
            break
    assert min(demo.locator("#loupe").evaluate(LIT)) > 50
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
    profiles, scatter = (demo.locator(f"[data-plot={kind}]") for kind in ("profiles", "scatter"))
    expect(profiles.locator(".legendtext")).to_have_text(["joined (36)", "unjoined (12)"])
    for name, start in {"SVG": b"<svg", "PNG": b"\x89PNG", "data": b"\xef\xbb\xbffile"}.items():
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
    (other := demo.context.browser.new_page()).goto(demo.url)
    for browser, name in ((demo, "Ann"), (other, "Bo")):
        browser.wait_for_load_state()
        browser.get_by_label("Writer").fill(name)
        browser.get_by_role("button", name="Save labels").click()
        expect(demo.get_by_role("link", name="Ann", exact=True)).to_be_visible()
    expect(other.get_by_role("alert")).to_contain_text("changed the writer to “Ann” meanwhile")
    expect(other.get_by_label("Writer")).to_have_value("Bo")
