"""Every button that changes anything is double-clicked, and has one effect."""

import io
import re

import pytest
from playwright.sync_api import expect

from tests.gestures import drag, open_case
from tests.pages import by_writer
from tests.signatures import save


def double_click(container, name, role="button"):
    """Double-click a control in a page or a locator, and assert that one request succeeds.

    Both clicks land on one spot, whatever is there by then.
    """
    page = getattr(container, "page", container)
    page.wait_for_load_state()
    button = container.get_by_role(role, name=name).first
    button.hover()
    sent_urls = []

    def record_change(request):
        if request.method != "GET":
            sent_urls.append(request.url)

    page.on("request", record_change)
    with page.expect_response(lambda response: response.request.method != "GET") as answer:
        for count in (1, 2):
            page.mouse.down(click_count=count)
            page.mouse.up(click_count=count)
            page.wait_for_timeout(60)
    expect(page.locator("[aria-busy]")).to_have_count(0)  # until its work or the next page is done
    page.wait_for_timeout(100)
    page.wait_for_load_state()
    page.remove_listener("request", record_change)
    assert len(sent_urls) == 1, (name, sent_urls)
    assert answer.value.status < 400, (name, sent_urls)


def api(page, path):
    return page.request.get(f"/api/{path}").json()


def test_in_a_collection(site, box_of_hands):
    site.set_input_files("[webkitdirectory]", box_of_hands)
    expect(site.locator(".gallery li")).to_have_count(12)
    expect(site.locator("[data-job]")).to_have_count(0)

    site.goto("/collections/1/identify/")
    double_click(site, "Identify")
    review = site.locator("#review")
    expect(review).to_contain_text("9 to go")
    runner_up = re.compile("^1 ")
    for name, remaining in (("Accept", 8), ("Reject", 7), ("Take it back", 8), (runner_up, 7)):
        double_click(site, name)
        expect(review).to_contain_text(f"{remaining} to go")
    site.get_by_label("Correct to").fill("Zed")
    double_click(site, "Save")
    expect(review).to_contain_text("6 to go")
    double_click(site, "Take it back")
    assert len(api(site, "identifications/")) == 1
    double_click(site, "Undo this run")
    assert api(site, "identifications/") == []

    site.goto("/collections/1/hands/")
    pile = site.locator(".pile", has_text="z0.png")
    pile.get_by_label("Writer of pile").fill("Z")
    double_click(pile, "Name the ticked")
    pile.get_by_text("Rename", exact=True).click()
    pile.get_by_label("A new name for Z").fill("Zoe")
    double_click(pile, "Rename Z")
    expect(pile).to_contain_text("by Zoe")
    double_click(site, "Undo")
    expect(site.locator(".notice")).to_contain_text("Named a pile Z")

    site.goto("/documents/2/prepare/")
    buttons = ("Leave this out", "Leave this out", "Measure only this", "Make it a unit")
    for number, name in enumerate(buttons):
        site.get_by_label("Corners").fill(f"0,0 {90 + number},0 90,{10 + 8 * number} 0,30")
        double_click(site, name)
    expect(site.locator("#region li")).to_have_count(5)
    double_click(site, "Remove")
    expect(site.locator("#region li")).to_have_count(4)
    site.get_by_label("Ink: only").fill("0.5")
    for name in ("Apply", "Split in two", "Undo"):
        double_click(site, name)
    assert len(api(site, "collections/1/edits/")) == 1 + 4 + 1 + 1

    site.goto("/documents/3/")
    site.get_by_label("Writer").fill("Ann")
    double_click(site, "Save labels")
    double_click(site, "Delete document")
    assert api(site, "collections/1/")["documents"] == 12
    site.goto("/collections/1/table/?document=4")
    expect(site.locator(".pane[data-ready]")).to_have_count(1)
    site.get_by_label("Ruler").check()
    drag(site, site.locator(".frame"), (0.5, 0.8), (0.5, 0.2))
    site.get_by_label("This line is really").fill("20")
    double_click(site, "Set the scale")
    site.goto("/collections/1/manage/")
    site.get_by_label("Name", exact=True).fill("Box")
    double_click(site, "Rename")
    double_click(site, "Delete this collection")
    assert api(site, "collections/") == []


def test_on_a_librarys_book(site, library):
    for leaf, writer in enumerate([0, 0, 0, 8, 8, 8, 1, 1, 1]):
        image = io.BytesIO()
        by_writer(writer, leaf).save(image, "JPEG")
        library.files[f"/m/{leaf + 1}/full/2400,/0/default.jpg"] = image.getvalue()
    site.get_by_label("IIIF manifest").fill(library.manifest("/m", list("abcdefghi")))
    double_click(site, "Import from the library")
    expect(site.locator("#count")).to_contain_text("9 documents")
    assert len(api(site, "jobs/")) == 1
    site.goto("/collections/1/changes/")
    for name in ("Dismiss", "Propose it again", "Accept"):
        double_click(site, name)
    site.locator(".stint input").first.fill("Ann")
    double_click(site, "Save both names")
    assert len(api(site, "collections/1/edits/")) == 4


def test_on_the_demo_and_a_quiz(site):
    double_click(site, "synthetic demo")
    expect(site.locator("#count")).to_contain_text("48 documents")
    expect(site.locator("[data-job]")).to_have_count(0)
    site.goto("/documents/1/")
    site.get_by_label("Writer").fill("synthetic 09")
    double_click(site, "Save labels")
    site.goto("/collections/1/hands/?view=misfits")
    double_click(site, "Relabel as")
    site.goto("/collections/1/evaluate/")
    double_click(site, "Evaluate")
    site.goto("/collections/1/validate/")
    site.get_by_label("Method").select_option("all")
    double_click(site, "Validate")
    double_click(site, "Cancel")
    site.goto("/validation/")
    double_click(site.locator("#upload"), site.locator("#use-stored").inner_text())
    kinds = sorted(job["kind"] for job in api(site, "jobs/"))
    assert kinds == ["evaluate", "evaluate-signatures", "import", "validate"]

    site.goto("/teach/")
    site.get_by_label("Questions").fill("2")
    double_click(site, "Draw a quiz")
    double_click(site, "Open it to the network")
    phone = site.context.browser.new_page()
    phone.goto(site.locator("#link").inner_text())
    for choice in phone.get_by_label("Same hand").all():
        choice.check()
    double_click(phone, "Hand it in")
    expect(phone.get_by_role("heading", name="You got")).to_be_visible()
    assert api(site, "gatherings/1/")["outcome"]["people"] == 1
    assert site.request.get("/api/gatherings/2/").status == 404


def test_in_a_class(site, scans):
    site.goto("/teach/")
    site.get_by_label("Name of the class").fill("7b")
    double_click(site, "Start a class")
    double_click(site, "Open it to the network")
    phone = site.context.browser.new_page()
    phone.goto(site.locator("#link").inner_text())
    by_writer(1, 0).save(scans / "photo.jpg")
    phone.get_by_label("made-up name").fill("Fox")
    phone.get_by_label("Your photo").set_input_files(scans / "photo.jpg")
    double_click(phone, "Send it")
    expect(phone.get_by_role("heading", name="Fox, your hand")).to_be_visible()
    double_click(phone, "Withdraw my page")
    expect(phone.get_by_role("heading", name="Copy this by hand")).to_be_visible()
    double_click(site, "End it")
    expect(site.locator("#door")).to_contain_text("It is closed")
    double_click(site, "Delete it all")
    assert api(site, "collections/") == []


@pytest.mark.parametrize(
    ("opening", "examining"), [("Verify signatures", "Verify"), ("Compare handwriting", "Compare")]
)
def test_in_a_case(site, scans, opening, examining):
    site.goto("/cases/")
    site.get_by_label("Reference of the case").fill("The will")
    double_click(site, opening)
    for attempt, role in enumerate(("known", "questioned")):
        file = scans / f"{role}.png"
        if examining == "Verify":
            save(file, 1, attempt)
        else:
            by_writer(1, attempt).save(file)
        site.get_by_label(f"Add {role} files").set_input_files(file)
        expect(site.locator(f"#{role} li")).to_have_count(1)
    double_click(site, examining)
    expect(site.get_by_role("link", name="Report as PDF")).to_be_visible()
    site.get_by_label("Your conclusion").fill("Agreed.")
    double_click(site, "Save")
    for link in ("Report as PDF", "Export as an archive"):
        with site.expect_download():
            site.get_by_role("link", name=link).dblclick(delay=30)
    log = " ".join(entry["what"] for entry in api(site, "cases/1/log/"))
    actions = ("Started an examination", "Set the conclusion", "Made a report", "Exported the case")
    assert [log.count(action) for action in actions] == [1] * 4

    site.goto("/cases/1/chart/")
    site.get_by_label("Row").fill("g")
    for right in ("40", "50"):
        for edge, value in (("Left", "6"), ("Top", "10"), ("Right", right), ("Foot", "60")):
            site.get_by_label(edge, exact=False).first.fill(value)
        double_click(site, "Add to the chart")
    crops = site.locator("[data-crop]")
    expect(crops).to_have_count(2)
    drag(site, crops.locator("svg").first, (0.1, 0.1), (0.6, 0.6))
    expect(site.get_by_role("button", name="No arrows")).to_be_visible()
    double_click(site, "No arrows")
    double_click(site, "Remove")
    expect(crops).to_have_count(1)
    if examining == "Compare":
        site.get_by_label("Right").fill("14")
        site.get_by_label("Foot").fill("24")
        site.get_by_role("button", name="Find this form").click()
        double_click(site.locator("#found"), "Add")
        expect(crops).to_have_count(2)

    for name, foot in (("Use this box", "95"), ("Add as known", "96"), ("Add as questioned", "97")):
        site.goto("/exhibits/1/box/")
        site.get_by_label("Foot").fill(foot)
        double_click(site, name)
    expect(site.locator(".exhibits li")).to_have_count(4)
    double_click(site, "Remove")
    expect(site.locator(".exhibits li")).to_have_count(3)
    assert len(api(site, "cases/")) == 1
    double_click(site, "Delete this case")
    assert api(site, "cases/") == []


def test_with_accounts(site, rex):
    origin = site.url.removesuffix("/")
    password = "a long and odd password"
    new_password = password * 2

    def join(page, link, name):
        page.goto(origin + link)
        page.get_by_label("Username").fill(name)
        for field in page.locator("[type=password]").all():
            field.fill(password)
        double_click(page, "Make your account")
        expect(page.get_by_role("link", name=name, exact=True)).to_be_visible()

    join(site, rex.run("invite").stdout.strip(), "ann")
    site.goto("/account/")
    for _ in range(2):
        double_click(site, "Make a link")
    link = re.search(r"/invitation/\S+", site.get_by_role("status").inner_text())[0]
    double_click(site, "Cancel it")
    expect(site.get_by_text("An unused link")).to_have_count(1)
    colleague = site.context.browser.new_page()
    join(colleague, link, "bo")
    site.get_by_label("What it is for").fill("a script")
    double_click(site, "Make a token")
    expect(site.get_by_role("status")).to_contain_text("Copy this token now")
    for name in ("Revoke", "Close", "Reopen"):
        double_click(site, name)

    site.goto("/teach/")
    site.get_by_label("Name of the class").fill("7b")
    double_click(site, "Start a class")
    site.goto("/collections/1/share/")
    for name in ("May edit", "May not see it", "May view"):
        site.get_by_label("Their user name").fill("bo")
        double_click(site, name)
    for name in ("Make it public", "Stop it being public"):
        double_click(site, name)
    colleague.goto(f"{origin}/collections/1/leave/")
    double_click(colleague, "Leave it")
    expect(colleague).to_have_url(f"{origin}/")

    site.goto("/account/")
    password_fields = site.locator("[type=password]").all()
    for field, value in zip(password_fields, (password, new_password, new_password), strict=True):
        field.fill(value)
    double_click(site, "Change it")
    expect(site.get_by_role("status")).to_contain_text("Your password is changed")
    double_click(site, "Log out")
    site.goto("/login/")
    site.get_by_label("Username").fill("ann")
    site.get_by_label("Password").fill(new_password)
    double_click(site, "Log in")
    expect(site.get_by_role("link", name="ann", exact=True)).to_be_visible()


def test_a_slow_button_shows_it_and_takes_no_press_and_a_reload_does_not_repeat_it(site):
    site.goto("/cases/")
    site.get_by_label("Reference of the case").fill("The will")
    unanswered = []
    # Rex carries out the request, but the browser never gets the answer.
    site.route("**/api/cases/", lambda route: unanswered.append(route.fetch()))
    button = site.get_by_role("button", name="Verify signatures")
    button.click()
    expect(button).to_have_attribute("aria-busy", "true")
    button.click()
    site.get_by_role("button", name="Compare handwriting").click()
    site.get_by_label("Reference of the case").press("Enter")
    site.wait_for_timeout(500)
    assert len(unanswered) == 1
    site.reload()
    site.unroute_all(behavior="ignoreErrors")
    site.get_by_label("Reference of the case").fill("The will")
    button.click()
    site.wait_for_url("**/cases/1/*")
    assert len(api(site, "cases/")) == 1


def test_a_second_click_that_comes_after_the_work_is_done_does_not_repeat_it(site, scans):
    open_case(site)
    for attempt, role in enumerate(("known", "questioned")):
        site.get_by_label(f"Add {role} files").set_input_files(save(scans / "a.csv", 1, attempt))
        expect(site.locator(f"#{role} li")).to_have_count(1)
    site.clock.set_fixed_time(0)  # so that a slow machine makes the second click no later
    for _ in range(2):
        with site.expect_response("**/verify/"):
            site.get_by_role("button", name="Verify").click()
        expect(site.get_by_role("link", name="Report as PDF")).to_be_visible()
    assert len(api(site, "cases/1/")["examinations"]) == 1
