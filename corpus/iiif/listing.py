"""The first stage of an import from a library: an entry for each chosen leaf, with its labels."""

from collections.abc import Iterator

from django.db import transaction

from corpus.catalogue.folios import folio_in
from corpus.iiif.leaf_ranges import choose_leaves
from corpus.iiif.library import Library
from corpus.iiif.manifests import Leaf, Manifest
from corpus.labels.label import Label, clean_column
from corpus.models import Entry, Import
from rex.errors import InputError
from rex.limits import MAX_COLUMNS, MAX_FILES, MAX_NAME_LENGTH
from rex.site.background import jobs

MAX_MANIFESTS = 1000  # Collections within a collection count too.
# A leaf's file is named after its manifest's title and its own label, cut to so many characters.
MAX_TITLE_LENGTH = 80
MAX_LEAF_LABEL_LENGTH = 60
# These columns mean something to Rex, so a library's metadata of the same name gets a prefix.
RESERVED_COLUMNS = ("file", "page", "part", "writer", "form", "folio", "leaf")
RESERVED_PREFIX = "catalogue "
MAX_METADATA_NAME_LENGTH = MAX_NAME_LENGTH - len(RESERVED_PREFIX)
MAX_METADATA_COLUMNS = MAX_COLUMNS - 10  # This leaves room for the labels that are added to them.
SHELFMARK_COLUMNS = ("shelfmark", "shelf mark", "call number", "cote", "signatur", "segnatura")


def list_leaves(task: Import) -> None:
    """Store an entry for each chosen leaf of the import's manifest, or of its IIIF collection."""
    entries: list[Entry] = []
    titles: set[str] = set()
    for manifest in _fetch_manifests(task, entries):
        title = _unused_title(manifest, titles)
        titles.add(title)
        try:
            leaves = choose_leaves(manifest.leaves, task.leaves)
            entries += [_leaf_entry(task, manifest, title, leaf) for leaf in leaves]
        except InputError as error:
            entries.append(_skipped_entry(task, title, str(error)))
        if len(entries) > MAX_FILES:
            raise InputError(f"There are more than {MAX_FILES:,} leaves; choose fewer.")
    with transaction.atomic():
        Entry.objects.bulk_create(entries)
        task.listed = True
        task.save()


def _fetch_manifests(task: Import, entries: list[Entry]) -> Iterator[Manifest]:
    """Yield the manifests at the import's address in order, following collections depth first.

    For one that cannot be read, a skipped entry is added to `entries`.
    """
    library = Library()
    stack = [task.address]
    seen = set()
    while stack:
        address = stack.pop()
        if address in seen:
            continue
        seen.add(address)
        if len(seen) > MAX_MANIFESTS:
            raise InputError(
                f"The collection has more than {MAX_MANIFESTS:,} members; import its parts."
            )
        jobs.report(task.job, f"Reading manifest {len(seen)}")
        jobs.stop_if_cancelled(task.job)
        try:
            manifest = library.fetch_manifest(address)
        except InputError as error:
            cause = str(error).removeprefix(f"{address}: ")
            entries.append(_skipped_entry(task, address, cause))
            continue
        if manifest.members:
            stack += reversed(manifest.members)
        else:
            yield manifest


def _unused_title(manifest: Manifest, used_titles: set[str]) -> str:
    """Make the name of a manifest's folder, with a number if another manifest has that name."""
    base = _without_slashes(manifest.label or "IIIF")[:MAX_TITLE_LENGTH]
    title = base
    number = 1
    while title in used_titles:
        number += 1
        title = f"{base} ({number})"
    return title


def _without_slashes(text: str) -> str:
    """Replace each slash, which would begin a folder, by the division sign that looks like it."""
    return text.replace("/", "\N{DIVISION SLASH}")


def _skipped_entry(task: Import, name: str, cause: str) -> Entry:
    return Entry(task=task, name=name, state=Entry.State.SKIPPED, cause=cause)


def _leaf_entry(task: Import, manifest: Manifest, title: str, leaf: Leaf) -> Entry:
    short_label = _without_slashes(leaf.label)[:MAX_LEAF_LABEL_LENGTH]
    name = f"{title}/{leaf.position:04} {short_label}".strip()
    label = Label(name, _leaf_fields(manifest, leaf), firm=False)
    addresses = {"canvas": leaf.canvas, "image": leaf.image, "service": leaf.service}
    return Entry(task=task, name=name, leaf=addresses, labels=[vars(label)])


def _leaf_fields(manifest: Manifest, leaf: Leaf) -> dict[str, str]:
    """Turn a manifest's metadata into a leaf's labels, and add its shelfmark and its folio."""
    metadata = {
        clean_column(name)[:MAX_METADATA_NAME_LENGTH]: value
        for name, value in manifest.metadata.items()
        if value
    }
    fields = {_unreserved(name): value for name, value in metadata.items() if name}
    # The last columns are kept, since the rights and the links are among them.
    fields = dict(list(fields.items())[-MAX_METADATA_COLUMNS:])
    shelfmarks = (metadata[name] for name in SHELFMARK_COLUMNS if name in metadata)
    fields["shelfmark"] = next(shelfmarks, manifest.label)
    fields["leaf"] = leaf.label
    fields["folio"] = folio_in(leaf.label)
    return {name: value for name, value in fields.items() if value}


def _unreserved(column: str) -> str:
    return RESERVED_PREFIX + column if column in RESERVED_COLUMNS else column
