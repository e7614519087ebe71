"""The versions that every stored result and validation records."""

from importlib.metadata import version
from typing import Any

from rex.version import CALIBRATION, PIPELINE


def current_versions() -> dict[str, Any]:
    """Return the versions of Rex itself, of its measuring pipeline and of its calibration."""
    return {"rex": version("rex-handwriting"), "pipeline": PIPELINE, "calibration": CALIBRATION}
