"""What some tests need from the machine. Without it they skip, except in CI, where they fail."""

import os
import shutil
from importlib import import_module
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
SHARED = ROOT.parent / "shared"


def require(prerequisite, reason):
    """Return the prerequisite if it is truthy. Otherwise skip the test, or in CI fail it."""
    if prerequisite:
        return prerequisite
    if os.environ.get("REX_TEST_EVERYTHING"):
        pytest.fail(reason)
    pytest.skip(reason)


def installed(module):
    """Import a library of the group `ci`. At the top of a file, its absence skips every test."""
    if os.environ.get("REX_TEST_EVERYTHING"):
        return import_module(module)
    return pytest.importorskip(module, reason=f"needs {module}: uv sync --group ci")


def real(path):
    """Return the path of real data, which is not part of the repository."""
    require((SHARED / "data" / path).exists(), f"needs real data in ../shared/data/{path}")
    return SHARED / "data" / path


def chromium():
    return require(shutil.which("chromium") or shutil.which("google-chrome"), "needs Chromium")
