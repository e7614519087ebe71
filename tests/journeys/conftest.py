"""A real server and worker, driven in Chromium."""

import pytest

from rex.description import warm_up
from tests.needs import chromium, installed

Axe = installed("axe_playwright_python.sync_playwright").Axe
from playwright.sync_api import expect, sync_playwright  # noqa: E402 (it may be missing)

expect.set_options(timeout=20_000)


def is_blocked(said):
    """Plotly's style for maps may be, but not the empty one that its other rules go into."""
    of_maps = "plotly" in said.location["url"] and "hash ('sha256-47DEQ" not in said.text
    return "Content Security Policy" in said.text and not of_maps


@pytest.fixture
def site(rex):
    """A browser on an empty Rex. A script error, a blocked style or a foreign request fails it."""
    path, faults = chromium(), []
    warm_up()  # so that no page waits for the kernels to compile
    with rex.serving() as server, sync_playwright() as playwright:
        flags = ["--disable-background-networking", "--disable-component-update"]
        browser = playwright.chromium.launch(executable_path=path, args=flags)
        page = browser.new_page(base_url=server.address, viewport={"width": 1400, "height": 900})
        own = ("http://127.0.0.1:", "blob:", "data:")
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda said: is_blocked(said) and faults.append((page.url, said.text)))
        page.on("request", lambda sent: sent.url.startswith(own) or faults.append(sent.url))
        page.on("response", lambda got: got.status < 500 or faults.append(got.url))
        page.on("dialog", lambda dialog: dialog.accept())
        page.goto(server.printed)
        yield page
        browser.close()
    assert not faults


@pytest.fixture
def demo(site):
    site.get_by_role("button", name="synthetic demo").click()
    expect(site.locator("#count")).to_contain_text("48 documents")
    expect(site.locator("[data-job]")).to_have_count(0)
    return site


@pytest.fixture
def accessible():
    def check(page):
        results = Axe().run(page)
        assert not results.violations_count, results.generate_report()
        size = page.viewport_size
        page.set_viewport_size({"width": 375, "height": 700})
        expect(page.locator("html")).to_have_js_property("scrollWidth", 375, timeout=5000)
        page.set_viewport_size(size)

    return check


@pytest.fixture(params=[(1400, 900), (375, 700)], ids=["desktop", "phone"])
def sized(site, request):
    site.set_viewport_size(dict(zip(("width", "height"), request.param, strict=True)))
    return site
