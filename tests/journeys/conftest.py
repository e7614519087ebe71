"""A real server and worker, driven in Chromium."""

import pytest

from rex.description import warm_up
from tests.needs import chromium, installed

Axe = installed("axe_playwright_python.sync_playwright").Axe
from playwright.sync_api import expect, sync_playwright  # noqa: E402 (it may be missing)

expect.set_options(timeout=20_000)


DESKTOP = {"width": 1400, "height": 900}
PHONE = {"width": 375, "height": 700}
LOCAL_ADDRESSES = ("http://127.0.0.1:", "blob:", "data:")
EMPTY_STYLE_HASH = "hash ('sha256-47DEQ"


def is_policy_violation(message):
    """Tell whether a console message says that the content security policy blocked something.

    Plotly's style for maps may be blocked, but not the empty one that its other rules go into.
    """
    is_map_style = "plotly" in message.location["url"] and EMPTY_STYLE_HASH not in message.text
    return "Content Security Policy" in message.text and not is_map_style


def watch_for_faults(page):
    """Return a list that gathers script errors, blocked styles, foreign requests and crashes."""
    faults = []

    def on_script_error(error):
        faults.append(error)

    def on_console(message):
        if is_policy_violation(message):
            faults.append((page.url, message.text))

    def on_request(request):
        if not request.url.startswith(LOCAL_ADDRESSES):
            faults.append(request.url)

    def on_response(response):
        if response.status >= 500:
            faults.append(response.url)

    page.on("pageerror", on_script_error)
    page.on("console", on_console)
    page.on("request", on_request)
    page.on("response", on_response)
    return faults


@pytest.fixture
def site(rex):
    """A browser on an empty Rex. A script error, a blocked style or a foreign request fails it."""
    chromium_path = chromium()
    warm_up()  # so that no page waits for the kernels to compile
    with rex.serving() as server, sync_playwright() as playwright:
        flags = ["--disable-background-networking", "--disable-component-update"]
        browser = playwright.chromium.launch(executable_path=chromium_path, args=flags)
        page = browser.new_page(base_url=server.address, viewport=DESKTOP)
        faults = watch_for_faults(page)
        page.on("dialog", lambda dialog: dialog.accept())
        page.goto(server.printed)
        yield page
        browser.close()
    assert not faults


@pytest.fixture
def demo(site):
    """The browser on the gallery of the synthetic demo, once that is imported."""
    site.get_by_role("button", name="synthetic demo").click()
    expect(site.locator("#count")).to_contain_text("48 documents")
    expect(site.locator("[data-job]")).to_have_count(0)
    return site


@pytest.fixture
def accessible():
    """A check that axe finds no fault in a page, and that it fits the width of a phone."""

    def check(page):
        results = Axe().run(page)
        assert not results.violations_count, results.generate_report()
        former_size = page.viewport_size
        page.set_viewport_size(PHONE)
        expect(page.locator("html")).to_have_js_property(
            "scrollWidth", PHONE["width"], timeout=5000
        )
        page.set_viewport_size(former_size)

    return check


@pytest.fixture(params=[DESKTOP, PHONE], ids=["desktop", "phone"])
def sized(site, request):
    """The browser of `site`, once at the size of a desktop and once at that of a phone."""
    site.set_viewport_size(request.param)
    return site
