"""Background threads that outlive their own faults."""

import logging
import threading
from collections.abc import Callable
from importlib import import_module

from django.conf import settings
from django.db import connections
from django.utils.module_loading import import_string

from rex.site.background.jobs import STORAGE_ERRORS

FIRST_PAUSE = 0.5  # seconds after a fault
MAX_PAUSE = 4  # seconds after many in a row, or the step's own interval if that is longer

logger = logging.getLogger(__name__)


def preload_libraries() -> None:
    """Import Celery and the storage's client. Call this before any second thread starts.

    Both import dateutil, whose modules import each other. Two threads that do so at once can
    wait for each other for ever.
    """
    import_module("rex.site.background.celery")
    import_string(settings.STORAGES["default"]["BACKEND"])


def repeat(
    name: str, step: Callable[[], object], interval: float, stopping: threading.Event
) -> None:
    """Call `step` every `interval` seconds until `stopping` is set.

    A fault is logged under `name`, and the step is tried again, ever less often while it fails.
    """
    pause = FIRST_PAUSE
    while not stopping.is_set():
        try:
            step()
        except Exception as error:
            is_outage = isinstance(error, STORAGE_ERRORS)
            logger.error("%s failed, and is tried again: %s", name, error, exc_info=not is_outage)
            connections.close_all()
            stopping.wait(pause)
            pause = min(2 * pause, max(interval, MAX_PAUSE))
        else:
            pause = FIRST_PAUSE
            stopping.wait(interval)


def repeat_in_background(
    name: str, step: Callable[[], object], interval: float, stopping: threading.Event
) -> threading.Thread:
    """Start `repeat` in a daemon thread, and return the thread."""
    thread = threading.Thread(
        target=repeat, name=name, args=(name, step, interval, stopping), daemon=True
    )
    thread.start()
    return thread
