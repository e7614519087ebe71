"""Rex as people install it: from a wheel, outside the checkout."""

import os
import shutil
import subprocess

from tests.needs import ROOT, require
from tests.pages import save_pages
from tests.processes import Rex, wait_for


def test_a_wheel_serves_and_imports(tmp_path, scans):
    require(os.environ.get("REX_TEST_EVERYTHING"), "installs packages; set REX_TEST_EVERYTHING=1")
    uv = shutil.which("uv")
    venv = tmp_path / "environment"
    subprocess.run([uv, "build", "-q", "--wheel", "-o", tmp_path, ROOT], check=True)
    python = (ROOT / ".python-version").read_text().strip()  # as the README says to name it
    subprocess.run([uv, "venv", "-q", "--python", python, venv], check=True, cwd=tmp_path)
    subprocess.run([uv, "pip", "install", "-q", "-p", venv, *tmp_path.glob("*.whl")], check=True)
    installed = Rex(tmp_path / "data", [next(venv.glob("*/rex*"))])
    with installed.serving(save_pages(scans, "a.png")) as server:
        wait_for(lambda: server.api("jobs/1/")["finished"])
        assert b"leans far left" in server.read("/collections/1/")
        for name in ("js/document.js", "plotly/plotly.min.js", "css/base.css"):
            assert server.read(f"/static/{name}")
        assert b"<h1" in server.read("/manual/")
