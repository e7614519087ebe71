"""Housekeeping that runs when a server or a worker starts, and every hour."""

from corpus.documents import deleting, originals, remeasuring
from corpus.importing.staging import clear_forgotten


def run() -> None:
    """Queue outdated documents, finish interrupted deletions, and clear abandoned uploads."""
    remeasuring.queue_if_needed()
    originals.forget_discards()
    try:
        deleting.finish_interrupted()
    finally:
        clear_forgotten()
