"""A laptop's work moves to real servers, where it gets an owner, and is shared."""

import re
from contextlib import ExitStack

import urllib3
from playwright.sync_api import expect

from tests.gestures import open_case
from tests.pages import by_writer, save_pages
from tests.processes import Rex
from tests.servers import free_ports, gunicorn, institution


def make_account(page, name):
    page.get_by_label("Username").fill(name)
    for field in page.locator("[type=password]").all():
        field.fill("a long quill pen")
    page.get_by_role("button", name="Make your account").click()


def test_an_institution(site, rex, scans, tmp_path, accessible):
    rex.run("import", save_pages(scans, "a.png", "b.png"), "--collection", "Letters")
    laptop_export = rex.export("Letters")
    backup = tmp_path / "backup.zip"
    assert rex.run("backup", backup).returncode == 0
    with institution() as (variables, _), ExitStack() as stack:
        port = free_ports(1)[0]
        address = f"http://127.0.0.1:{port}"
        variables |= {"REX_URL": address, "REX_SECRET_KEY": "for tests"}
        shell = Rex(tmp_path / "shell", variables=variables)
        assert shell.run("restore", backup).stdout.startswith("Restored")
        assert shell.export("Letters") == laptop_export
        stack.enter_context(gunicorn(port, Rex(tmp_path / "web", variables=variables)))
        worker = stack.enter_context(Rex(tmp_path / "worker", variables=variables).start("worker"))
        stack.callback(worker.terminate)

        site.goto(f"{address}/collections/1/")
        expect(site.get_by_role("heading", name="Log in")).to_be_visible()
        accessible(site)
        site.goto(shell.run("invite").stdout.strip())
        make_account(site, "ann")
        site.get_by_role("link", name="Letters").first.click()
        expect(site.locator("#count")).to_contain_text("2 documents")
        site.get_by_role("link", name="Shar").click()
        accessible(site)
        open_case(site, "Compare handwriting")
        for sheet, role in enumerate(("known", "questioned")):
            file = tmp_path / f"{role}.png"
            by_writer(3, sheet).save(file)
            site.get_by_label(f"Add {role} files").set_input_files(file)
            expect(site.locator(f"#{role} li")).to_have_count(1)
        site.get_by_role("button", name="Compare").click()
        site.get_by_role("link", name="questioned.png: supports one writer").click(timeout=90_000)
        site.get_by_role("link", name="ann", exact=True).click()
        site.get_by_label("What it is for").fill("a script")
        site.get_by_role("button", name="Make a token").click()
        accessible(site)
        token = re.search(r"again: (\S+)", site.get_by_role("status").first.inner_text())[1]

        response = urllib3.request(
            "GET", f"{address}/api/collections/", headers={"Authorization": f"Bearer {token}"}
        )
        assert [collection["name"] for collection in response.json()] == ["Letters"]
        assert urllib3.request("GET", f"{address}/health/").status == 200

        site.get_by_role("button", name="Make a link").click()
        link = re.search(r"week: (\S+)", site.get_by_role("status").first.inner_text())[1]
        colleague = site.context.browser.new_page()
        colleague.goto(link)
        make_account(colleague, "bo")
        expect(colleague.get_by_role("link", name="Letters")).to_have_count(0)
        site.goto(f"{address}/collections/1/share/")
        site.get_by_label("Their user name").fill("bo")
        site.get_by_role("button", name="May view").click()
        expect(site.get_by_text("bo can view")).to_be_visible()
        colleague.reload()
        colleague.get_by_role("link", name="ann’s, shared with you").click()
        colleague.locator(".gallery a").first.click()
        expect(colleague.get_by_label("Writer")).not_to_be_editable()
        expect(colleague.get_by_text(re.compile("Manage|Save labels|Delete"))).to_have_count(0)
        colleague.get_by_role("link", name="Shared with you").click()
        accessible(colleague)
        colleague.get_by_role("button", name="Leave it").click()
        expect(colleague.get_by_role("heading", name="Which hand leans")).to_be_visible()
