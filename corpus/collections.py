"""Name, find and delete collections, and delete their documents."""

import unicodedata

from django.db import transaction
from django.db.models import Count, QuerySet

from corpus import originals
from corpus.models import Collection, Document
from rex.errors import InputError
from rex.limits import LONGEST_NAME
from rex.site import jobs, storage
from rex.site.access import asking, new_owner
from rex.site.models import Job
from rex.texts import storable


def clean_name(name: str) -> str:
    name = " ".join(storable(unicodedata.normalize("NFC", name)).split())
    if not 0 < len(name) <= LONGEST_NAME:
        raise InputError(f"A collection's name must have 1 to {LONGEST_NAME} characters.")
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
    found, _ = Collection.objects.get_or_create(name=name, owner_id=new_owner())
    if asking.get() and (found.public or found.is_shared_with()):
        raise InputError(
            f"Others can see your collection {name}. Choose another name, or add to that one from "
            "its Manage page (in the API, with `into`)."
        )
    return found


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


def delete_document(document: Document) -> None:
    _delete(document.collection, Document.objects.filter(pk=document.pk))


def delete_collection(collection: Collection) -> None:
    own_jobs = Job.objects.filter(subject=collection.pk)
    for job in own_jobs.filter(state__in=Job.UNFINISHED):
        jobs.cancel(job, wait=True)
    _delete(collection, collection.documents.all())
    with transaction.atomic():
        own_jobs.delete()
        collection.delete()


def _delete(collection: Collection, documents: QuerySet[Document]) -> None:
    """Rows first and files after, so that a crash leaves no document without its original."""
    with transaction.atomic():
        collection.lock()
        found = dict(documents.values_list("pk", "digest"))
        collection.touch(found)
        originals.announce_discarding(digests := set(found.values()))
        documents.delete()
    storage.delete_below(collection.derived_folder)
    with transaction.atomic():
        originals.discard_unused(digests)
