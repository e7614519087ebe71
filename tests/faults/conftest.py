"""A running Rex to break: a laptop's, and an institution's with two workers and no shared disk."""

import json
import os
import shutil
import signal
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

import psutil
import pytest
import urllib3

from tests.pages import page
from tests.processes import Rex, wait_for
from tests.servers import Daemon, free_ports, gunicorn, institution, listens

PAGES = 260  # three batches of an import, so that both workers get some
FATAL_SIZE = 123_457  # bytes. A file of this size kills its worker, as a decoder's fault would.
TRAP = f"""
import os, sys
def trap(event, arguments):
    if event == "open" and arguments[1] == "r" and os.path.isfile(arguments[0]):
        is_upload = "staging" in str(arguments[0])  # A library's own file may have that size too.
        if is_upload and os.path.getsize(arguments[0]) == {FATAL_SIZE}:
            os.kill(os.getpid(), 9)
if "rex.site.background.worker" in sys.orig_argv:
    sys.addaudithook(trap)
"""
CREATE_ACCOUNT = (
    "from rex.site.accounts.tokens import User, new_token;"
    "print(new_token(User.objects.create(username='ann', is_superuser=True), 'tests'))"
)


class Installation:
    """A running Rex with one account: its processes, and a client of its API."""

    def __init__(self, folder, stack, is_institution):
        [port] = free_ports(1)
        self.address = f"http://127.0.0.1:{port}"
        (folder / "sitecustomize.py").write_text(TRAP)
        variables = {}
        self.servers = {}
        if is_institution:
            variables, self.servers = stack.enter_context(institution())
        variables |= {"REX_URL": self.address, "REX_SECRET_KEY": "for tests"}
        self.shell = Rex(folder / "shell", variables=variables | {"PYTHONPATH": str(folder)})
        self.shell.run("invite")
        self.token = self.shell.run("shell", "-v", 0, "-c", CREATE_ACCOUNT).stdout.strip()
        if is_institution:
            self.web = stack.enter_context(gunicorn(port, Rex(folder / "web", variables=variables)))
            self.supervisors = [
                self._daemon(stack, Rex(folder / name, variables=self.shell.variables), "worker")
                for name in ("one", "two")
            ]
        else:
            self.web = self._daemon(stack, self.shell, "serve", "--port", port, port=port)
            self.supervisors = [self.web]

    def _daemon(self, stack, rex, *arguments, port=None):
        def is_ready():
            return port is None or listens(port)

        command = [*rex.command, *arguments]
        return stack.enter_context(Daemon(command, is_ready, signal.SIGKILL, env=rex.environment))

    def call(self, method, path, **options):
        headers = {"Authorization": f"Bearer {self.token}"}
        address = f"{self.address}/api/{path}"
        return urllib3.request(method, address, headers=headers, timeout=60, **options)

    def api(self, path, **fields):
        """GET a path below /api/, or POST the fields if there are any, and return the JSON."""
        response = self.call("POST" if fields else "GET", path, fields=fields)
        assert response.status < 300, response.data
        return json.loads(response.data)

    def start_import(self, name, archive):
        return self.api("imports/", files=("box.zip", archive), collection=name)

    def job(self, task):
        return self.api(f"jobs/{task['job']['id']}/")

    def import_until_midway(self, name, archive):
        task = self.start_import(name, archive)
        assert wait_for(lambda: self.job(task)["done"]) < PAGES
        return task

    def wait_for_job(self, task):
        wait_for(lambda: self.job(task)["finished"])
        return self.job(task)

    def files(self, task):
        documents = self.api(f"collections/{task['collection']}/documents/?limit=1000")["results"]
        return sorted(document["file"] for document in documents)

    def workers(self):
        workers = []
        for supervisor in self.supervisors:
            workers += psutil.Process(supervisor.process.pid).children()
        return workers


class Box(NamedTuple):
    archive: bytes  # a ZIP of scans
    names: list[str]  # of the files in it, sorted


@pytest.fixture(scope="module", params=["laptop", "institution"])
def running(request, tmp_path_factory):
    if not sys.platform.startswith("linux"):
        pytest.skip("kills and limits processes as Linux does")
    with ExitStack() as stack:
        is_institution = request.param == "institution"
        installation = Installation(tmp_path_factory.mktemp("rex"), stack, is_institution)
        yield installation
        assert all(job["finished"] for job in installation.api("jobs/"))
        assert "0 damaged" in installation.shell.run("doctor").stdout


@pytest.fixture(scope="session")
def box(tmp_path_factory):
    folder = tmp_path_factory.mktemp("box")
    for number in range(PAGES):
        page(number + 10).save(folder / f"{number}.png")
    packed = shutil.make_archive(str(folder), "zip", folder)
    return Box(Path(packed).read_bytes(), sorted(os.listdir(folder)))


@pytest.fixture
def fatal_box(scans):
    """A ZIP of four scans, of which 2.png kills the worker that opens it."""
    for number in range(4):
        page(number).save(scans / f"{number}.png")
    os.truncate(scans / "2.png", FATAL_SIZE)
    return Path(shutil.make_archive(str(scans), "zip", scans)).read_bytes()
