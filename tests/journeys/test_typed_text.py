"""What was typed is kept, and "Saved" is true."""

from playwright.sync_api import expect

from tests.gestures import open_case
from tests.pages import by_writer
from tests.pdfs import text_of
from tests.processes import wait_for
from tests.signatures import save


def test_a_conclusion_outlives_a_reload_and_a_failed_save_and_reaches_the_report(site, scans):
    open_case(site)
    for attempt, role in enumerate(("known", "questioned")):
        site.get_by_label(f"Add {role} files").set_input_files(save(scans / "a.csv", 1, attempt))
        expect(site.locator(f"#{role} li")).to_have_count(1)
    site.get_by_role("button", name="Verify").click()
    conclusion = site.get_by_label("Your conclusion")
    status = site.locator("#texts output")

    def stored_conclusion():
        return site.request.get("/api/cases/1/").json()["conclusion"]

    conclusion.fill("First")
    site.get_by_role("button", name="Save").click()
    expect(status).to_have_text("Saved.")
    conclusion.fill("Second")
    expect(status).to_have_text("Not saved yet.")
    site.reload()
    expect(conclusion).to_have_value("Second")
    site.wait_for_load_state("networkidle")
    assert stored_conclusion() == "Second"

    site.route("**/api/cases/1/", lambda route: route.abort())
    conclusion.fill("Third")
    site.get_by_role("button", name="Save").click()
    expect(status).to_contain_text("Not saved.")
    site.reload()
    expect(conclusion).to_have_value("Third")
    expect(status).to_contain_text("Not saved.")
    site.unroute_all()
    site.get_by_role("button", name="Save").click()
    expect(status).to_have_text("Saved.")
    assert stored_conclusion() == "Third"

    def delay(route):
        site.wait_for_timeout(500)
        route.continue_()

    site.route("**/api/cases/1/", delay)
    conclusion.fill("Fourth and last")
    with site.expect_download() as download:
        site.get_by_role("link", name="Report as PDF").click()
    assert "conclusion Fourth and last" in text_of(download.value.path().read_bytes())
    log = [entry["what"] for entry in site.request.get("/api/cases/1/log/").json()]
    assert sum(entry.startswith("Set the conclusion") for entry in log) == 4


def test_names_of_stints_and_piles_stay_while_another_is_accepted(site, scans, rex, accessible):
    for page in range(12):
        writer = (0, 8, 1, 2)[page // 3]
        by_writer(writer, page).save(scans / f"{page}.png")
    rex.run("import", scans)
    names = ["Ann", "Bo", "Cy", "Di"]

    site.goto("/collections/1/hands/")
    for field, name in zip(site.get_by_label("Writer of pile").all(), names, strict=True):
        field.fill(name)
    site.get_by_role("button", name="Name the ticked").first.click()
    expect(site.locator(".notice")).to_contain_text("Named a pile Ann")
    assert [field.input_value() for field in site.get_by_label("Writer of pile").all()] == names[1:]
    site.get_by_text("Rename", exact=True).click()
    accessible(site)
    with site.expect_navigation():
        site.get_by_role("button", name="Undo").click()
    assert {row["writer"] for row in rex.export("scans")} == {""}

    site.goto("/collections/1/changes/")
    for field, name in zip(site.locator(".stint input").all(), names, strict=True):
        field.fill(name)
    for proposed in ("2 changes", "1 change", "has been accepted or dismissed"):
        with site.expect_navigation():
            site.get_by_role("button", name="Accept").first.click()
        expect(site.locator(".verdict")).to_contain_text(proposed)
    assert [row["writer"] for row in rex.export("scans")][::3] == names
    accessible(site)


def test_a_key_after_skip_never_answers_for_the_skipped_document(site, box_of_hands, rex):
    rex.run("import", box_of_hands)
    rex.run("identify", "scans")
    site.goto("/collections/1/identify/")
    review = site.locator("#review")
    question = site.locator("#question")
    skipped_address = question.get_attribute("data-to")
    held_routes = []
    site.route("**/identify/?page=2", lambda route: held_routes.append(route))
    site.keyboard.press("ArrowRight")
    site.keyboard.press("a")
    site.wait_for_timeout(300)
    held_routes.pop().continue_()
    site.unroute_all()
    expect(question).not_to_have_attribute("data-to", skipped_address)
    expect(review).to_contain_text("9 to go")
    second_address = question.get_attribute("data-to")
    site.keyboard.press("a")
    expect(review).to_contain_text("8 to go")
    site.keyboard.press("u")
    expect(review).to_contain_text("9 to go")
    expect(question).to_have_attribute("data-to", second_address)


def test_an_old_draft_never_overwrites_a_later_text(site):
    open_case(site)
    site.get_by_label("Your conclusion").fill("Early")
    site.goto("/cases/")
    wait_for(lambda: site.request.get("/api/cases/1/").json()["conclusion"] == "Early")
    edit_from_elsewhere = {"data": {"conclusion": "Final"}, "headers": {"X-Requested-With": "test"}}
    assert site.request.patch("/api/cases/1/", **edit_from_elsewhere).ok
    site.goto("/cases/1/")
    expect(site.locator("#texts")).to_contain_text("changed since you typed “Early”")
    expect(site.get_by_label("Your conclusion")).to_have_value("Final")
    site.get_by_role("button", name="Save").click()
    site.wait_for_load_state("networkidle")
    assert site.request.get("/api/cases/1/").json()["conclusion"] == "Final"
