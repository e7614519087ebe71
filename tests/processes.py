"""The real `rex` command, in a data folder of its own."""

import csv
import io
import json
import os
import subprocess
import sys
import time
from contextlib import contextmanager
from urllib.parse import urlsplit

import urllib3

# A shell that starts the tests in the background has them ignore Ctrl-C.
PROGRAM = (
    "import signal; signal.signal(signal.SIGINT, signal.default_int_handler); "
    "from rex.site.cli import main; main()"
)


def wait_for(condition, seconds=120):
    """Poll until `condition()` is truthy, and return its value."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.05)
    return result


def table(completed):
    """Parse the CSV that a command printed into a list of dicts."""
    return list(csv.DictReader(io.StringIO(completed.stdout.lstrip("\ufeff"))))


class Rex:
    """Runs `rex` commands in subprocesses, on one data folder and with extra `variables` set."""

    def __init__(self, data, command=(sys.executable, "-c", PROGRAM), variables=None):
        self.data = data
        self.command = command
        self.variables = variables or {}

    @property
    def environment(self):
        return os.environ | self.variables | {"REX_DATA_DIR": str(self.data)}

    def start(self, *arguments):
        return subprocess.Popen(
            [*self.command, *map(str, arguments)],
            env=self.environment,
            cwd=self.data.parent,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
        )

    def run(self, *arguments):
        process = self.start(*arguments)
        stdout, stderr = process.communicate(timeout=300)
        return subprocess.CompletedProcess(arguments, process.returncode, stdout, stderr)

    def export(self, name):
        return table(self.run("export", name))

    @contextmanager
    def serving(self, *arguments):
        with self.start("serve", "--port", 0, *arguments) as process:
            try:
                line = process.stdout.readline()
                assert line.startswith("Rex is at http://127.0.0.1:"), process.stderr.read()
                yield Server(process, line.split()[-1])
            finally:
                process.terminate()


class Server:
    """A client of a running `rex serve`, which sends the access token with each request."""

    def __init__(self, process, printed):
        """`printed` is the address that `rex serve` gave, with its token."""
        parts = urlsplit(printed)
        self.process = process
        self.printed = printed
        self.address = f"http://{parts.netloc}"
        self.token = parts.query.removeprefix("token=")

    def request(self, method, path, headers=None, **options):
        headers = {"Authorization": f"Bearer {self.token}"} | (headers or {})
        return urllib3.request(method, self.address + path, headers=headers, **options)

    def read(self, path):
        response = self.request("GET", path)
        assert response.status == 200, response.data
        return response.data

    def send(self, method, path, **payload):
        """Send JSON to the API, assert success, and return the response's JSON if it has any."""
        response = self.request(method, f"/api/{path}", json=payload)
        assert response.status < 300, response.data
        return response.data and response.json()

    def api(self, path):
        """Return the JSON at a path below /api/."""
        return json.loads(self.read(f"/api/{path}"))
