"""Name and find collections."""

import unicodedata
from itertools import chain, count

from django.db import transaction
from django.db.models import Count, QuerySet

from corpus.models import Collection
from rex.errors import InputError
from rex.limits import MAX_NAME_LENGTH
from rex.site.accounts.access import current_user, default_owner_id
from rex.texts import storable

MAX_NAMES_IN_HINT = 30  # existing collections that an error message lists


def clean_name(name: str) -> str:
    """Normalise a collection's name and its white space, and refuse an empty or long one."""
    normalised = storable(unicodedata.normalize("NFC", name))
    name = " ".join(normalised.split())
    if not 0 < len(name) <= MAX_NAME_LENGTH:
        raise InputError(f"A collection's name must have 1 to {MAX_NAME_LENGTH} characters.")
    return name


def find_collection(name: str) -> Collection:
    """Find the collection that a command names.

    Two owners may choose the same name, and `OWNER/NAME` then tells their collections apart.
    """
    collections = Collection.objects.order_by("name")
    cleaned = clean_name(name)
    matches = list(collections.filter(name=cleaned))
    if not matches:
        owner, _, bare_name = cleaned.partition("/")
        matches = list(collections.filter(owner__username=owner, name=bare_name))
    if len(matches) > 1:
        choices = " or ".join(f"{match.owner}/{match.name}" for match in matches)
        raise InputError(f"Several owners have a collection named {name}. Say {choices}.")
    if not matches:
        names = ", ".join(collections.values_list("name", flat=True)[:MAX_NAMES_IN_HINT])
        hint = f"These exist: {names}." if names else "Make one with `rex import`."
        raise InputError(f"There is no collection named {name}. {hint}")
    return matches[0]


def to_import_into(name: str) -> Collection:
    """Find or create the user's collection of that name.

    The site refuses one that others can see, so that a name which was typed for a new collection
    never publishes a page by accident.
    """
    collection, _ = Collection.objects.get_or_create(name=name, owner_id=default_owner_id())
    if current_user.get() and (collection.public or collection.is_shared_with()):
        raise InputError(
            f"Others can see your collection {name}. Choose another name, or add to that one from "
            "its Manage page (in the API, with `into`)."
        )
    return collection


def unused_name(wanted: str) -> str:
    """Choose a free name for a collection that nobody has named: `Scans`, `Scans (2)` and so on."""
    stem = clean_name(wanted[: MAX_NAME_LENGTH - len(" (9999)")])
    similar = Collection.objects.filter(owner_id=default_owner_id(), name__startswith=stem)
    taken = set(similar.values_list("name", flat=True))
    candidates = chain([stem], (f"{stem} ({number})" for number in count(2)))
    return next(name for name in candidates if name not in taken)


def with_counts() -> QuerySet[Collection]:
    """Select all collections by name, each with its number of documents as `count`."""
    return Collection.objects.annotate(count=Count("documents")).order_by("name")


@transaction.atomic
def give_name(collection: Collection, name: str) -> None:
    """Rename a collection, or name and save a new one. An owner can use a name only once."""
    collection.name = clean_name(name)
    others = Collection.objects.filter(owner=collection.owner_id).exclude(pk=collection.pk)
    if others.filter(name=collection.name).exists():
        raise InputError(
            f"There is a collection named {collection.name} already. Choose another name."
        )
    collection.save(update_fields=["name"] if collection.pk else None)
