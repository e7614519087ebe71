"""A running Rex to break: a laptop's, and an institution's with two workers and no shared disk."""

import json
import os
import shutil
import signal
import sys
from contextlib import ExitStack
from pathlib import Path

import psutil
import pytest
import urllib3

from tests.pages import page
from tests.processes import Rex, wait_for
from tests.servers import Daemon, free_ports, gunicorn, institution, listens

PAGES = 260  # three turns, so that both workers have some
FATAL = 123_457  # bytes of a file that kills any worker which opens it, as a decoder's fault would
TRAP = f"""
import os, sys
def trap(event, given):
    if event == "open" and given[1] == "r" and os.path.isfile(given[0]):
        if os.path.getsize(given[0]) == {FATAL}:
            os.kill(os.getpid(), 9)
if "rex.site.background.worker" in sys.orig_argv:
    sys.addaudithook(trap)
"""
ACCOUNT = (
    "from rex.site.accounts.tokens import User, new_token;"
    "print(new_token(User.objects.create(username='ann', is_superuser=True), 'tests'))"
)


class Installation:
    def __init__(self, folder, stack, shared):
        self.address = f"http://127.0.0.1:{(port := free_ports(1)[0])}"
        (folder / "sitecustomize.py").write_text(TRAP)
        variables, self.servers = stack.enter_context(institution()) if shared else ({}, {})
        variables |= {"REX_URL": self.address, "REX_SECRET_KEY": "for tests"}
        self.shell = Rex(folder / "shell", variables=variables | {"PYTHONPATH": str(folder)})
        self.shell.run("invite")
        self.token = self.shell.run("shell", "-v", 0, "-c", ACCOUNT).stdout.strip()
        if shared:
            self.web = stack.enter_context(gunicorn(port, Rex(folder / "web", variables=variables)))
            self.parents = [
                self._daemon(stack, Rex(folder / own, variables=self.shell.variables), "worker")
                for own in ("one", "two")
            ]
        else:
            self.web = self._daemon(stack, self.shell, "serve", "--port", port, port=port)
            self.parents = [self.web]

    def _daemon(self, stack, rex, *arguments, port=None):
        command, ready = [*rex.command, *arguments], lambda: not port or listens(port)
        return stack.enter_context(Daemon(command, ready, signal.SIGKILL, env=rex.environment))

    def call(self, method, path, **given):
        headers = {"Authorization": f"Bearer {self.token}"}
        address = f"{self.address}/api/{path}"
        return urllib3.request(method, address, headers=headers, timeout=60, **given)

    def api(self, path, **fields):
        got = self.call("POST" if fields else "GET", path, fields=fields)
        assert got.status < 300, got.data
        return json.loads(got.data)

    def start(self, name, archive):
        return self.api("imports/", files=("box.zip", archive), collection=name)

    def job(self, task):
        return self.api(f"jobs/{task['job']['id']}/")

    def midway(self, name, archive):
        task = self.start(name, archive)
        assert wait_for(lambda: self.job(task)["done"]) < PAGES
        return task

    def ended(self, task):
        wait_for(lambda: self.job(task)["finished"])
        return self.job(task)

    def files(self, task):
        found = self.api(f"collections/{task['collection']}/documents/?limit=1000")["results"]
        return sorted(own["file"] for own in found)

    def workers(self):
        return [own for one in self.parents for own in psutil.Process(one.process.pid).children()]


@pytest.fixture(scope="module", params=["laptop", "institution"])
def running(request, tmp_path_factory):
    if not sys.platform.startswith("linux"):
        pytest.skip("kills and limits processes as Linux does")
    with ExitStack() as stack:
        own = Installation(tmp_path_factory.mktemp("rex"), stack, request.param != "laptop")
        yield own
        assert all(job["finished"] for job in own.api("jobs/"))
        assert "0 damaged" in own.shell.run("doctor").stdout


@pytest.fixture(scope="session")
def box(tmp_path_factory):
    """A ZIP, and the names in it."""
    folder = tmp_path_factory.mktemp("box")
    for number in range(PAGES):
        page(number + 10).save(folder / f"{number}.png")
    packed = shutil.make_archive(str(folder), "zip", folder)
    return Path(packed).read_bytes(), sorted(os.listdir(folder))


@pytest.fixture
def fatal_box(scans):
    for number in range(4):
        page(number).save(scans / f"{number}.png")
    os.truncate(scans / "2.png", FATAL)
    return Path(shutil.make_archive(str(scans), "zip", scans)).read_bytes()
