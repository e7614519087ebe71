import re

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from rex.signatures.synthetic import samples
from tests.gestures import drag
from tests.pages import page
from tests.signatures import save, signature


def open_case(site):
    site.get_by_role("link", name="Signatures").click()
    site.get_by_label("Name of the case").fill("The will")
    site.get_by_role("button", name="Open a case").click()


def test_a_signature_is_boxed_on_a_will_and_judged(site, scans, accessible):
    open_case(site)
    site.get_by_label("Add known files").set_input_files(
        [save(scans / f"{own}.png", 1, own) for own in range(5)]
    )
    expect(site.locator("#known li")).to_have_count(5)
    will = Image.new("L", (1200, 1400), 255)
    will.paste(page(columns=50, lines=10), (40, 20))
    will.paste(Image.fromarray(signature("scan", 1, 7, True).image), (300, 1000))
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
    expect(site.get_by_role("link", name="Simulated: see why")).to_be_visible()
    accessible(site)
    site.get_by_role("link", name="Simulated: see why").click()
    expect(site.locator(".departure")).to_have_attribute("d", re.compile("M"))
    site.get_by_label("Blink").check()
    expect(site.locator("#overlay .other")).to_have_css("opacity", "0")
    accessible(site)


def test_signatures_from_the_pad_are_replayed(site, accessible):
    open_case(site)
    for attempt, role in enumerate(["known", "known", "questioned"]):
        site.get_by_role("button", name=f"Sign a {role} one").click()
        edges = site.locator("#pad svg").bounding_box()
        points = samples(1, attempt)[::4, :2] * 15 + (edges["x"] + 150, edges["y"] + 130)
        site.mouse.move(*points[0].tolist())
        site.mouse.down()
        for point in points.tolist():
            site.mouse.move(*point)
        site.mouse.up()
        site.get_by_role("button", name="Keep it").click()
        expect(site.locator(".exhibits li")).to_have_count(attempt + 1)
    site.get_by_role("button", name="Verify").click()
    site.get_by_role("link", name="see why").click()
    site.get_by_role("button", name="Replay both").click()
    expect(site.locator("[data-side=known]")).to_have_attribute("d", re.compile("L"))
    accessible(site)


def test_a_labelled_set_gives_curves_and_error_rates(site, scans, accessible):
    for writer, number in np.ndindex(2, 9):
        name = f"{'forgeries' if number > 6 else 'original'}_{writer}_{number}.png"
        save(scans / name, writer, number, number > 6)
    site.get_by_role("link", name="Signatures").click()
    accessible(site)
    site.set_input_files("[webkitdirectory]", scans)
    expect(site.locator("tbody th")).to_have_text(["Skilled", "Random"])
    expect(site.locator(".det polyline")).to_have_count(2)
    accessible(site)
