"""What some tests need from the machine. Without it they skip, except in CI, where they fail."""

import os
import shutil
from importlib import import_module
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
SHARED = ROOT.parent / "shared"


def require(found, reason):
    if not found:
        (pytest.fail if os.environ.get("REX_TEST_EVERYTHING") else pytest.skip)(reason)
    return found


def installed(module):
    """For a library of the group `ci`. At the top of a file, it skips all of that file's tests."""
    if os.environ.get("REX_TEST_EVERYTHING"):
        return import_module(module)
    return pytest.importorskip(module, reason=f"needs {module}: uv sync --group ci")


def real(path):
    require((SHARED / "data" / path).exists(), f"needs real data in ../shared/data/{path}")
    return SHARED / "data" / path


def chromium():
    return require(shutil.which("chromium") or shutil.which("google-chrome"), "needs Chromium")
