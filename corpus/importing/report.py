"""Say what an import did."""

from collections import Counter

from django.db.models import Count, QuerySet

from corpus.models import Entry, Import


def skipped(task: Import) -> QuerySet[Entry]:
    """List the entries that could not be used, each of which has its cause."""
    return task.entries.filter(state=Entry.State.SKIPPED).order_by("name", "page")


def summary(task: Import) -> str:
    """Say in one sentence what was added, and whatever else happened."""
    counts = _count_by_state(task)
    if task.listed and not (counts or task.relabelled or task.unmatched):
        return "No scans were found, and no labels changed."
    unused = len(task.unmatched)
    details = [
        (counts[Entry.State.PRESENT], "already there"),
        (task.relabelled, "relabelled"),
        (counts[Entry.State.SKIPPED], "skipped"),
        (task.entries.filter(state=Entry.State.ADDED).exclude(labels=[]).count(), "labelled"),
        (task.entries.exclude(layout=b"").count(), "with a layout file"),
        (task.passed_over, "passed over as notes or copies"),
        (unused, "label not used" if unused == 1 else "labels not used"),
    ]
    added = counts[Entry.State.ADDED]
    noun = "document" if added == 1 else "documents"
    clauses = [f"Added {added:,} {noun} to {task.collection.name}"]
    clauses += [f"{number:,} {words}" for number, words in details if number]
    return "; ".join(clauses) + "."


def _count_by_state(task: Import) -> Counter[str]:
    return Counter(dict(task.entries.values_list("state").annotate(Count("pk")).order_by()))
