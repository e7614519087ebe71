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


def clean_name(name: str) -> str:
    name = " ".join(storable(unicodedata.normalize("NFC", name)).split())
    if not 0 < len(name) <= MAX_NAME_LENGTH:
        raise InputError(f"A collection's name must have 1 to {MAX_NAME_LENGTH} characters.")
    return name


def named(name: str) -> Collection:
    """For commands. Owners name their collections freely, so `OWNER/NAME` tells them apart."""
    every, (owner, _, rest) = Collection.objects.order_by("name"), clean_name(name).partition("/")
    found = list(
        every.filter(name=clean_name(name)) or every.filter(owner__username=owner, name=rest)
    )
    if len(found) > 1:
        choices = " or ".join(f"{own.owner}/{own.name}" for own in found)
        raise InputError(f"Several owners have a collection named {name}. Say {choices}.")
    if not found:
        names = ", ".join(every.values_list("name", flat=True)[:30])
        hint = f"These exist: {names}." if names else "Make one with `rex import`."
        raise InputError(f"There is no collection named {name}. {hint}")
    return found[0]


def to_import_into(name: str) -> Collection:
    """A name is one's own. In the site, one typed for a new collection never publishes a page."""
    found, _ = Collection.objects.get_or_create(name=name, owner_id=default_owner_id())
    if current_user.get() and (found.public or found.is_shared_with()):
        raise InputError(
            f"Others can see your collection {name}. Choose another name, or add to that one from "
            "its Manage page (in the API, with `into`)."
        )
    return found


def unused_name(wanted: str) -> str:
    """For a collection that nobody has named: `Scans`, or else `Scans (2)` and so on."""
    stem = clean_name(wanted[: MAX_NAME_LENGTH - len(" (9999)")])
    similar = Collection.objects.filter(owner_id=default_owner_id(), name__startswith=stem)
    taken = set(similar.values_list("name", flat=True))
    candidates = chain([stem], (f"{stem} ({number})" for number in count(2)))
    return next(name for name in candidates if name not in taken)


def with_counts() -> QuerySet[Collection]:
    return Collection.objects.annotate(count=Count("documents")).order_by("name")


@transaction.atomic
def give_name(collection: Collection, name: str) -> None:
    """A new collection is saved with it."""
    collection.name = clean_name(name)
    others = Collection.objects.filter(owner=collection.owner_id).exclude(pk=collection.pk)
    if others.filter(name=collection.name).exists():
        raise InputError(
            f"There is a collection named {collection.name} already. Choose another name."
        )
    collection.save(update_fields=["name"] if collection.pk else None)
