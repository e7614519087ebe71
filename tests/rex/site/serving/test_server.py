"""The real `rex serve`: it works, and a part of it that dies is restarted or shows."""

import socket
import sys
from contextlib import ExitStack
from urllib.parse import urlsplit

import psutil
import pytest
import urllib3

from tests.pages import save_pages
from tests.processes import PROGRAM, Rex, wait_for

pytestmark = pytest.mark.embedded


def health(server):
    """Return the status of /health/, and whether it says that workers are alive."""
    response = urllib3.request("GET", f"{server.address}/health/", retries=False)
    return response.status, response.json()["worker"]


def open_class(server):
    created = server.send("POST", "gatherings/", name="7b")
    address = f"gatherings/{created['id']}/"
    [link] = server.send("PATCH", address, open=True)["links"]
    return link


def is_open(link):
    try:
        return urllib3.request("GET", link, retries=False).status == 200
    except urllib3.exceptions.HTTPError:
        return False


def test_the_readmes_first_command_imports_its_folder(rex, scans):
    with rex.serving(save_pages(scans, "a.png", "b.png")) as server:
        assert "/collections/1/?token=" in server.printed
        wait_for(lambda: server.api("collections/1/")["documents"] == 2)
        wait_for(lambda: health(server) == (200, True))


def test_health_fails_while_no_worker_can_start_and_a_dead_one_is_restarted(rex, tmp_path):
    broken = tmp_path / "broken"
    (tmp_path / "sitecustomize.py").write_text(
        "import os, sys\n"
        f"if 'rex.site.background.worker' in sys.orig_argv:\n"
        f"    if os.path.exists({str(broken)!r}): os._exit(3)"
    )
    with Rex(rex.data, variables={"PYTHONPATH": str(tmp_path)}).serving() as server:
        wait_for(lambda: health(server) == (200, True))
        broken.touch()
        for worker in psutil.Process(server.process.pid).children():
            worker.kill()
        wait_for(lambda: health(server) == (503, False), 15)
        broken.unlink()
        wait_for(lambda: health(server) == (200, True))


def test_a_supervisor_that_cannot_start_stops_the_server_with_the_cause(rex):
    sabotage = "import kombu; kombu.Connection.__enter__ = lambda self: 1 / 0; "
    result = Rex(rex.data, (sys.executable, "-c", sabotage + PROGRAM)).run("serve", "--port", 0)
    assert (result.returncode, result.stdout) == (1, "")
    assert "ZeroDivisionError" in result.stderr


def test_an_open_class_keeps_its_link_through_a_restart(rex):
    with rex.serving() as server:
        link = open_class(server)
    assert not is_open(link)
    with rex.serving():
        wait_for(lambda: is_open(link), 30)


@pytest.mark.parametrize("hard_limit", [256, 4096], ids=["fixed", "as on macOS"])
def test_idle_phones_do_not_hang_the_teachers_site(rex, hard_limit):
    pytest.importorskip("resource")
    limit = f"import resource; resource.setrlimit(resource.RLIMIT_NOFILE, (256, {hard_limit})); "
    cramped = Rex(rex.data, (sys.executable, "-c", limit + PROGRAM))
    with cramped.serving() as server, ExitStack() as phones:
        link = open_class(server)
        guest_address = ("127.0.0.1", urlsplit(link).port)
        for _ in range(250):
            phones.enter_context(socket.create_connection(guest_address))
        process = psutil.Process(server.process.pid)
        wait_for(lambda: process.num_fds() > (60 if hard_limit == 256 else 250))
        for _ in range(5):
            assert server.request("GET", "/teach/", timeout=10, retries=False).status == 200
        assert hard_limit == 256 or is_open(link)


def test_no_two_threads_are_left_to_import_dateutil_at_once(rex):
    """With Redis nothing else loads Celery before the supervisor's threads start."""
    start = (
        "import sys; from rex.site.background.supervisor import Supervisor; "
        "Supervisor(set()).__enter__(); print({'dateutil.parser', 'dateutil.tz'} <= {*sys.modules})"
    )
    with_redis = Rex(rex.data, variables={"REX_REDIS_URL": "redis://127.0.0.1:1"})
    assert with_redis.run("shell", "-v", 0, "-c", start).stdout == "True\n"
