"""Name, find and delete collections, and delete their documents."""

import unicodedata

from django.db import transaction
from django.db.models import Count, QuerySet

from corpus import originals
from corpus.models import Collection, Document
from rex.errors import InputError
from rex.limits import LONGEST_NAME
from rex.site import jobs, storage
from rex.site.access import new_owner
from rex.site.models import Job


def clean_name(name: str) -> str:
    name = " ".join(unicodedata.normalize("NFC", name).encode(errors="replace").decode().split())
    if not 0 < len(name) <= LONGEST_NAME:
        raise InputError(f"A collection's name must have 1 to {LONGEST_NAME} characters.")
    return name


def named(name: str) -> Collection:
    if collection := _called(clean_name(name)):
        return collection
    names = ", ".join(Collection.objects.order_by("name").values_list("name", flat=True)[:30])
    hint = f"These exist: {names}." if names else "Make one with `rex import`."
    raise InputError(f"There is no collection named {name}. {hint}")


def to_import_into(name: str) -> Collection:
    """A name is one's own: another's collection of that name could be open to anyone."""
    return Collection.objects.get_or_create(name=name, owner_id=new_owner())[0]


def _called(name: str) -> Collection | None:
    """Owners name their collections freely, so a name may be several's."""
    found = list(Collection.objects.filter(name=name).order_by("pk"))
    if len(found) > 1:
        ids = ", ".join(str(own.pk) for own in found)
        raise InputError(f"Several owners have a collection named {name} ({ids}). Rename one.")
    return next(iter(found), None)


def with_counts() -> QuerySet[Collection]:
    return Collection.objects.annotate(count=Count("documents")).order_by("name")


@transaction.atomic
def rename(collection: Collection, name: str) -> None:
    collection.name = clean_name(name)
    if (
        Collection.objects.filter(name=collection.name, owner=collection.owner)
        .exclude(pk=collection.pk)
        .exists()
    ):
        raise InputError(f"There is a collection named {collection.name} already.")
    collection.save(update_fields=["name"])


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
        collection.touch()
        digests = set(documents.values_list("digest", flat=True))
        documents.delete()
    storage.delete_below(collection.derived_folder)
    with transaction.atomic():
        originals.discard_unused(digests)
