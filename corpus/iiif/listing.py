"""The first stage of an import from a library: an entry for each chosen leaf, with its labels."""

import re
from collections.abc import Iterator

from django.db import transaction

from corpus.catalogue.folios import folio_in
from corpus.iiif.library import Library
from corpus.iiif.manifests import Leaf, Manifest
from corpus.labels.label import Label, clean_column
from corpus.models import Entry, Import
from rex.errors import InputError
from rex.limits import MAX_COLUMNS, MAX_FILES, MAX_NAME_LENGTH
from rex.site.background import jobs

MAX_MANIFESTS = 1000  # and collections within a collection
RESERVED = (
    "file",
    "page",
    "part",
    "writer",
    "form",
    "folio",
    "leaf",
)  # They mean something to Rex.
SHELFMARKS = ("shelfmark", "shelf mark", "call number", "cote", "signatur", "segnatura")


def list_leaves(task: Import) -> None:
    entries: list[Entry] = []
    titles: set[str] = set()
    for manifest in _manifests(task, entries):
        title = (manifest.label or "IIIF").replace("/", "∕")[:80]
        title = next(
            own
            for at in range(1, len(titles) + 2)
            if (own := title + f" ({at})" * (at > 1)) not in titles
        )
        titles.add(title)
        try:
            entries += [
                _entry(task, manifest, title, own)
                for own in chosen_leaves(manifest.leaves, task.leaves)
            ]
        except InputError as cause:
            entries.append(
                Entry(task=task, name=title, state=Entry.State.SKIPPED, cause=str(cause))
            )
        if len(entries) > MAX_FILES:
            raise InputError(f"There are more than {MAX_FILES:,} leaves; choose fewer.")
    with transaction.atomic():
        Entry.objects.bulk_create(entries)
        task.listed = True
        task.save()


def chosen_leaves(leaves: list[Leaf], typed: str) -> list[Leaf]:
    """A bare number is a position in the manifest, and anything else is a label or a folio."""

    def position(name: str) -> int:
        if name.isdecimal() and len(name) < 9 and int(name):
            return int(name)
        if name.casefold() in labelled:
            return labelled[name.casefold()]
        # With two numbers it may be a range, of which only the first leaf would be taken.
        if len(re.findall(r"\d+", name)) == 1 and (folio := folio_in(name)):
            for leaf in leaves:
                if folio == folio_in(leaf.label):
                    return leaf.position
        raise InputError(
            f"No leaf is labelled {name}. Give positions such as 1-20, or folios such as 3r-9v."
        )

    def cut(text: str, at: str, most: int = 0) -> list[str]:
        """A label may have a comma or a dash of its own."""
        whole = text.strip().casefold() in labelled and any(map(str.isalpha, text))
        return [own.strip() for own in ([text] if whole else re.split(at, text, maxsplit=most))]

    labelled = {own.label.casefold(): own.position for own in reversed(leaves)}
    spans = []
    for part in filter(None, cut(typed, "[,;]")):
        ends = cut(part, "(?i)[-–—]| to ", 1)
        spans.append(sorted((position(ends[0] or "1"), position(ends[-1] or str(len(leaves))))))
    chosen = [
        own
        for own in leaves
        if not spans or any(low <= own.position <= high for low, high in spans)
    ]
    if not chosen:
        raise InputError(
            f"The manifest has {len(leaves)} leaves, and none is among {typed or 'them'}."
        )
    return chosen


def _manifests(task: Import, entries: list[Entry]) -> Iterator[Manifest]:
    """In order. One that cannot be read is entered as skipped."""
    library, waiting, seen = Library(), [task.address], set()
    while waiting:
        if (address := waiting.pop()) in seen:
            continue
        seen.add(address)
        if len(seen) > MAX_MANIFESTS:
            raise InputError(
                f"The collection has more than {MAX_MANIFESTS:,} members; import its parts."
            )
        jobs.report(task.job, f"Reading manifest {len(seen)}")
        jobs.stop_if_cancelled(task.job)
        try:
            found = library.read(address)
        except InputError as cause:
            told = str(cause).removeprefix(f"{address}: ")
            entries.append(Entry(task=task, name=address, state=Entry.State.SKIPPED, cause=told))
            continue
        waiting += found.members[::-1]
        if not found.members:
            yield found


def _entry(task: Import, manifest: Manifest, title: str, leaf: Leaf) -> Entry:
    about = {
        clean_column(key)[: MAX_NAME_LENGTH - 10]: value
        for key, value in manifest.about.items()
        if value
    }
    fields = {
        f"catalogue {key}" if key in RESERVED else key: value for key, value in about.items() if key
    }
    fields = dict(list(fields.items())[10 - MAX_COLUMNS :])
    shelfmark = next((about[key] for key in SHELFMARKS if key in about), manifest.label)
    fields |= {"shelfmark": shelfmark, "leaf": leaf.label, "folio": folio_in(leaf.label)}
    name = f"{title}/{leaf.position:04} {leaf.label.replace('/', '∕')[:60]}".strip()
    label = Label(name, {key: value for key, value in fields.items() if value}, firm=False)
    source = {"canvas": leaf.canvas, "image": leaf.image, "service": leaf.service}
    return Entry(task=task, name=name, leaf=source, labels=[vars(label)])
