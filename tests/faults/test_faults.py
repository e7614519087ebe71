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

LIMIT = """
import resource, sys
for pid in sys.argv[2:]:
    try:
        resource.prlimit(int(pid), resource.RLIMIT_FSIZE, (int(sys.argv[1]), -1))
    except ProcessLookupError:
        pass
"""


@contextmanager
def full_disk(daemon):
    """No file of that program can be written to, which is how a full disk looks from within."""

    def limit(size):
        parent = psutil.Process(daemon.process.pid)
        pids = [own.pid for own in (parent, *parent.children(recursive=True))]
        user = daemon.options.get("user")
        python = "/usr/bin/python3" if user else sys.executable  # which that user can reach
        subprocess.run([python, "-c", LIMIT, *map(str, (size, *pids))], user=user, check=True)

    limit(0)
    try:
        yield
    finally:
        limit(-1)


def is_whole(running, task, names):
    return running.ended(task)["state"] == "done" and running.files(task) == names


def test_workers_are_killed(running, box):
    task = running.midway("Workers", box[0])
    for worker in running.workers():
        worker.kill()
    assert is_whole(running, task, box[1])


def test_the_web_process_and_each_server_are_killed(running, box):
    for name, daemon in ({"web": running.web} | running.servers).items():
        task = running.midway(name, box[0])
        daemon.crash_and_restart()
        assert is_whole(running, task, box[1]), name


def test_each_disk_fills(running, box):
    disks = {name: own for name, own in running.servers.items() if name != "broker"}
    for name, daemon in (disks or {"laptop": running.web}).items():
        task = running.midway(f"Full {name}", box[0])
        with full_disk(daemon):
            time.sleep(2)
        if name == "database":
            daemon.crash_and_restart()  # PostgreSQL stops when it cannot write its journal.
        if (job := running.ended(task))["state"] == "failed":  # Its own file could not be written.
            assert "File too large" in job["message"]
            task = running.start(f"Full {name}", box[0])
        assert is_whole(running, task, box[1]), (name, running.job(task))


def test_one_folder_is_imported_twice_at_once(running, box):
    first, second = (running.start("Twice", box[0]) for _ in range(2))
    assert not running.job(first)["finished"]
    assert [running.ended(own)["state"] for own in (first, second)] == ["done", "done"]
    assert running.files(first) == box[1]


def test_a_file_kills_its_worker(running, fatal_box):
    task = running.start("Fatal", fatal_box)
    assert is_whole(running, task, ["0.png", "1.png", "3.png"])
    (skipped,) = running.api(f"imports/{task['id']}/")["skipped"]
    assert (skipped["file"], skipped["cause"]) == (
        "2.png",
        "reading it stopped the program 3 times",
    )


def test_one_label_is_edited_by_several_at_once(running, box):
    running.ended(task := running.start("Labels", box[0]))
    first = running.api(f"collections/{task['collection']}/documents/")["results"][0]
    address, names = f"documents/{first['id']}/", ["Ann", "Bo", "Cy", "Di"]

    def label(name):
        return running.call("PATCH", address, json={"writer": name, "was": {"writer": ""}})

    with ThreadPoolExecutor(len(names)) as pool:
        answers = dict(zip(names, pool.map(label, names), strict=True))
    assert answers.pop(saved := running.api(address)["writer"]).status == 200
    assert all(
        f"changed the writer to “{saved}”" in own.json()["detail"] for own in answers.values()
    )


def test_an_outage_is_named(running):
    for name, daemon in running.servers.items():
        with daemon.stopped():
            health = urllib3.request("GET", f"{running.address}/health/", retries=False, timeout=60)
            assert (health.status, health.json()[name]) == (503, False)
            if name == "database":
                assert "is away" in running.call("GET", "collections/").json()["detail"]
    wait_for(lambda: urllib3.request("GET", f"{running.address}/health/").status == 200)


def test_a_case_does_not_wait_behind_imports(running, box, scans):
    imports = [running.start(f"Bulk {own}", box[0]) for own in range(4 * len(running.parents))]
    case = f"cases/{running.api('cases/', title='Will')['id']}"
    for attempt, role in enumerate(("known", "questioned")):
        file = ("pen.csv", save(scans / "pen.csv", 1, attempt).read_bytes())
        running.api(f"{case}/exhibits/", kind="signature", role=role, files=file)
    assert running.ended(running.api(f"{case}/verify/", method="fusion"))["state"] == "done"
    assert not all(running.job(own)["finished"] for own in imports)
    for task in imports:
        running.call("POST", f"jobs/{task['job']['id']}/cancel/")
    assert {running.ended(own)["state"] for own in imports} <= {"done", "cancelled"}
