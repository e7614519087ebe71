import json
import signal
import sys

import psutil
import pytest

from tests.pages import page, save_pages
from tests.processes import wait_for
from tests.stored import stored_below

PAGE_COUNT = 250  # An import of so many pages can be stopped in the middle.


@pytest.fixture(scope="module")
def many_pages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    for number in range(PAGE_COUNT):
        page(columns=50, lines=9).save(folder / f"{number}.jpg", comment=str(number))
    return folder


def wait_for_originals(rex, count):
    wait_for(lambda: len(stored_below(rex.data, "originals")) >= count)


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_describe_prints_in_order_goes_on_after_a_bad_file_and_stores_nothing(rex, scans):
    save_pages(scans, "b.png", "a.png")
    result = rex.run("describe", scans / "b.png", scans / "absent.png", scans / "a.png")
    first, second = map(json.loads, result.stdout.splitlines())
    assert (first["file"], len(first["profile"])) == (str(scans / "b.png"), 180)
    assert first["slant"] < second["slant"]
    assert result.returncode == 1
    assert result.stderr.startswith(f"{scans / 'absent.png'}: it cannot be opened")
    assert not rex.data.exists()


def test_import_reports_and_export_prints(rex, scans, tmp_path):
    save_pages(scans, "Müller 頁.png")
    (tmp_path / "l.csv").write_text("file,writer\nMüller 頁.png,Ann\nx.png,Bo\n", encoding="utf-8")
    result = rex.run("import", scans, "--collection", "c", "--labels", tmp_path / "l.csv")
    assert result.returncode == 0
    assert result.stderr == "Not used: l.csv, row 3: no file is named x.png\n"
    [row] = rex.export("c")
    assert (row["file"], row["page"], row["writer"]) == ("Müller 頁.png", "1", "Ann")
    assert row["size"] == ""
    (scans / "bad.png").touch()
    result = rex.run("import", scans, "--collection", "c")
    assert (result.returncode, result.stderr) == (1, "Skipped bad.png: the file is empty\n")
    assert rex.run("export", "d").stderr == "There is no collection named d. These exist: c.\n"


def test_after_a_kill_the_next_command_finishes_the_import(rex, many_pages):
    with rex.start("import", many_pages, "--collection", "c") as process:
        wait_for_originals(rex, 40)
        process.kill()
    assert process.returncode != 0
    assert sorted(row["file"] for row in rex.export("c")) == sorted(
        path.name for path in many_pages.iterdir()
    )


def test_two_imports_of_one_folder_at_once_add_each_page_once(rex, many_pages):
    processes = [rex.start("import", many_pages, "--collection", "c") for _ in range(2)]
    for process in processes:
        process.communicate()
        assert process.returncode == 0
    assert len(rex.export("c")) == PAGE_COUNT


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_ctrl_c_cancels_an_import_and_keeps_what_is_done(rex, many_pages):
    process = rex.start("import", many_pages, "--collection", "c")
    wait_for_originals(rex, 5)
    process.send_signal(signal.SIGINT)
    assert process.communicate()[0].startswith("Cancelled. Added")
    assert 5 <= len(rex.export("c")) < PAGE_COUNT


def test_serve_survives_the_death_of_its_worker_and_then_its_own(rex, many_pages):
    with rex.serving(many_pages) as server:
        wait_for_originals(rex, 10)
        psutil.Process(server.process.pid).children(recursive=True)[-1].kill()
        wait_for_originals(rex, 80)
        workers = psutil.Process(server.process.pid).children(recursive=True)
        server.process.kill()
        wait_for(lambda: all(map(is_gone, workers)))
    with rex.serving() as server:
        wait_for(lambda: server.api("jobs/1/")["state"] == "done")
        assert server.api("collections/1/")["documents"] == PAGE_COUNT


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_ctrl_c_stops_the_site_and_its_worker_quietly(rex):
    with rex.serving() as server:
        [worker] = wait_for(psutil.Process(server.process.pid).children)
        assert "--port" in rex.run("serve", "--port", server.address.split(":")[-1]).stderr
        server.process.send_signal(signal.SIGINT)
        assert server.process.communicate()[1] == "Ctrl-C stops it.\n"
        assert server.process.returncode == 0
        assert is_gone(worker)
