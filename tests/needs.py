"""What some tests need from the machine. Without it they skip, except in CI, where they fail."""

import os
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
SHARED = ROOT.parent / "shared"


def require(found, reason):
    if not found:
        (pytest.fail if os.environ.get("REX_TEST_EVERYTHING") else pytest.skip)(reason)
    return found


def real(path):
    require((SHARED / "data" / path).exists(), f"needs real data in ../shared/data/{path}")
    return SHARED / "data" / path


def chromium():
    return require(shutil.which("chromium") or shutil.which("google-chrome"), "needs Chromium")
