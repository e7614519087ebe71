"""What an import did, in words."""

from collections import Counter

from django.db.models import Count, QuerySet

from corpus.models import Entry, Import


def counts(task: Import) -> Counter[str]:
    return Counter(dict(task.entries.values_list("state").annotate(Count("pk")).order_by()))


def skipped(task: Import) -> QuerySet[Entry]:
    return task.entries.filter(state=Entry.State.SKIPPED).order_by("name", "page")


def summary(task: Import) -> str:
    count = counts(task)
    if task.listed and not (count or task.relabelled or task.unmatched):
        return "No scans were found, and no labels changed."
    parts = [
        (count[Entry.State.PRESENT], "already there"),
        (task.relabelled, "relabelled"),
        (count[Entry.State.SKIPPED], "skipped"),
        (task.entries.filter(state=Entry.State.ADDED).exclude(labels=[]).count(), "labelled"),
        (task.entries.exclude(layout=b"").count(), "with a layout file"),
        (task.passed_over, "passed over as notes or copies"),
        (len(task.unmatched), f"label{'s' * (len(task.unmatched) != 1)} not used"),
    ]
    added = count[Entry.State.ADDED]
    rest = "".join(f"; {number:,} {words}" for number, words in parts if number)
    return f"Added {added:,} document{'s' * (added != 1)} to {task.collection.name}{rest}."
