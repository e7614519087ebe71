"""A laptop's work moves to real servers, where two workers that share no disk outlive crashes."""

import re
import shutil
import sys
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import psutil
import urllib3
from playwright.sync_api import expect

from tests.gestures import open_case
from tests.pages import by_writer, page, save_pages
from tests.processes import Rex, wait_for
from tests.servers import Daemon, free_ports, institution, listens

PAGES = 260  # three turns, so that both workers have some


def test_an_institution(site, rex, scans, tmp_path, monkeypatch, accessible):
    rex.run("import", save_pages(scans, "a.png", "b.png"), "--collection", "Letters")
    before, backup = rex.export("Letters"), tmp_path / "backup.zip"
    assert rex.run("backup", backup).returncode == 0
    with institution() as (variables, servers), ExitStack() as stack:
        address = f"http://127.0.0.1:{(port := free_ports(1)[0])}"
        variables |= {"REX_URL": address, "REX_SECRET_KEY": "for tests"}
        for name, value in (variables | {"REX_DATA_DIR": str(tmp_path / "web")}).items():
            monkeypatch.setenv(name, value)
        shell = Rex(tmp_path / "shell")
        assert shell.run("restore", backup).stdout.startswith("Restored")
        assert shell.export("Letters") == before
        web = [sys.executable, "-m", "gunicorn", "rex.site.wsgi", "--threads", 8]
        stack.enter_context(Daemon([*web, "-b", f"127.0.0.1:{port}"], lambda: listens(port)))
        workers = [Rex(tmp_path / name).start("worker") for name in ("one", "two")]
        for worker in workers:
            stack.enter_context(worker)
            stack.callback(worker.terminate)

        site.goto(f"{address}/collections/1/")
        expect(site.get_by_role("heading", name="Log in")).to_be_visible()
        accessible(site)
        site.goto(shell.run("invite").stdout.strip())
        site.get_by_label("Username").fill("ann")
        for field in site.locator("[type=password]").all():
            field.fill("a long quill pen")
        site.get_by_role("button", name="Make your account").click()
        site.get_by_role("link", name="Letters").first.click()
        expect(site.locator("#count")).to_contain_text("2 documents")
        site.get_by_role("link", name="Shar").click()
        accessible(site)
        open_case(site, "Compare handwriting")
        for sheet, role in enumerate(("known", "questioned")):
            by_writer(3, sheet).save(file := tmp_path / f"{role}.png")
            site.get_by_label(f"Add {role} files").set_input_files(file)
            expect(site.locator(f"#{role} li")).to_have_count(1)
        site.get_by_role("button", name="Compare").click()
        site.get_by_role("link", name="questioned.png: supports one writer").click(timeout=90_000)
        site.get_by_role("link", name="ann", exact=True).click()
        site.get_by_label("What it is for").fill("a script")
        site.get_by_role("button", name="Make a token").click()
        accessible(site)
        token = re.search(r"again: (\S+)", site.get_by_role("status").first.inner_text())[1]

        def api(path, **given):
            headers = {"Authorization": f"Bearer {token}"}
            method = "POST" if given else "GET"
            got = urllib3.request(
                method, f"{address}/api/{path}", fields=given, headers=headers, timeout=60
            )
            assert got.status < 300, got.data
            return got.json()

        def kill_workers():
            for child in (own for one in workers for own in psutil.Process(one.pid).children()):
                child.kill()

        for number in range(PAGES - 2):
            page(number + 10).save(scans / f"{number}.png")
        box = Path(shutil.make_archive(tmp_path / "box", "zip", scans)).read_bytes()
        for name, fault in enumerate((kill_workers, *(own.crash_and_restart for own in servers))):
            started = api("imports/", files=("box.zip", box), collection=f"Box {name}")
            job = partial(api, f"jobs/{started['job']['id']}/")
            assert wait_for(lambda job=job: job()["done"]) < PAGES
            fault()
            wait_for(lambda job=job: job()["state"] == "done")
            files = [Path(own["file"]).name for own in shell.export(f"Box {name}")]
            assert sorted(files) == sorted(own.name for own in scans.iterdir())
        assert "0 damaged" in shell.run("doctor").stdout
        assert urllib3.request("GET", f"{address}/health/").status == 200
