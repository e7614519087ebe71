"""Each fault ends with every document there once, or with a clear error, and no job stuck."""

import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import psutil
import urllib3

from tests.processes import wait_for
from tests.signatures import save

LIMIT_FILE_SIZE = """
import resource, sys
for pid in sys.argv[2:]:
    try:
        resource.prlimit(int(pid), resource.RLIMIT_FSIZE, (int(sys.argv[1]), -1))
    except ProcessLookupError:
        pass
"""


@contextmanager
def full_disk(daemon):
    """Keep a program from writing to any file, which is how a full disk looks from within."""

    def limit(size):
        parent = psutil.Process(daemon.process.pid)
        pids = [process.pid for process in (parent, *parent.children(recursive=True))]
        user = daemon.options.get("user")
        python = "/usr/bin/python3" if user else sys.executable  # which that user can reach
        subprocess.run(
            [python, "-c", LIMIT_FILE_SIZE, *map(str, (size, *pids))], user=user, check=True
        )

    limit(0)
    try:
        yield
    finally:
        limit(-1)


def is_whole(running, task, names):
    """Wait for an import, and return whether it succeeded with exactly these files."""
    return running.wait_for_job(task)["state"] == "done" and running.files(task) == names


def test_workers_are_killed(running, box):
    task = running.import_until_midway("Workers", box.archive)
    for worker in running.workers():
        worker.kill()
    assert is_whole(running, task, box.names)


def test_the_web_process_and_each_server_are_killed(running, box):
    for name, daemon in ({"web": running.web} | running.servers).items():
        task = running.import_until_midway(name, box.archive)
        daemon.crash_and_restart()
        assert is_whole(running, task, box.names), name


def test_each_disk_fills(running, box):
    disks = {name: daemon for name, daemon in running.servers.items() if name != "broker"}
    for name, daemon in (disks or {"laptop": running.web}).items():
        task = running.import_until_midway(f"Full {name}", box.archive)
        with full_disk(daemon):
            time.sleep(2)
        if name == "database":
            daemon.crash_and_restart()  # PostgreSQL stops when it cannot write its journal.
        job = running.wait_for_job(task)
        if job["state"] == "failed":  # Its own file could not be written.
            assert "File too large" in job["message"]
            task = running.start_import(f"Full {name}", box.archive)
        assert is_whole(running, task, box.names), (name, running.job(task))


def test_one_folder_is_imported_twice_at_once(running, box):
    first, second = (running.start_import("Twice", box.archive) for _ in range(2))
    assert not running.job(first)["finished"]
    assert running.wait_for_job(first)["state"] == "done"
    assert running.wait_for_job(second)["state"] == "done"
    assert running.files(first) == box.names


def test_a_file_kills_its_worker(running, fatal_box):
    task = running.start_import("Fatal", fatal_box)
    assert is_whole(running, task, ["0.png", "1.png", "3.png"])
    (skipped,) = running.api(f"imports/{task['id']}/")["skipped"]
    assert skipped["file"] == "2.png"
    assert skipped["cause"] == "reading it stopped the program 3 times"


def test_one_label_is_edited_by_several_at_once(running, box):
    task = running.start_import("Labels", box.archive)
    running.wait_for_job(task)
    first = running.api(f"collections/{task['collection']}/documents/")["results"][0]
    address = f"documents/{first['id']}/"
    names = ["Ann", "Bo", "Cy", "Di"]

    def label(name):
        return running.call("PATCH", address, json={"writer": name, "was": {"writer": ""}})

    with ThreadPoolExecutor(len(names)) as pool:
        answers = dict(zip(names, pool.map(label, names), strict=True))
    saved = running.api(address)["writer"]
    assert answers.pop(saved).status == 200
    for refusal in answers.values():
        assert f"changed the writer to “{saved}”" in refusal.json()["detail"]


def test_an_outage_is_named(running):
    for name, daemon in running.servers.items():
        with daemon.stopped():
            health = urllib3.request("GET", f"{running.address}/health/", retries=False, timeout=60)
            assert (health.status, health.json()[name]) == (503, False)
            if name == "database":
                assert "is away" in running.call("GET", "collections/").json()["detail"]
    wait_for(lambda: urllib3.request("GET", f"{running.address}/health/").status == 200)


def test_a_case_does_not_wait_behind_imports(running, box, scans):
    import_count = 4 * len(running.supervisors)  # more than the workers take at once
    imports = [
        running.start_import(f"Bulk {number}", box.archive) for number in range(import_count)
    ]
    case = f"cases/{running.api('cases/', title='Will')['id']}"
    for attempt, role in enumerate(("known", "questioned")):
        file = ("pen.csv", save(scans / "pen.csv", 1, attempt).read_bytes())
        running.api(f"{case}/exhibits/", kind="signature", role=role, files=file)
    assert running.wait_for_job(running.api(f"{case}/verify/", method="fusion"))["state"] == "done"
    assert not all(running.job(task)["finished"] for task in imports)
    for task in imports:
        running.call("POST", f"jobs/{task['job']['id']}/cancel/")
    assert {running.wait_for_job(task)["state"] for task in imports} <= {"done", "cancelled"}
