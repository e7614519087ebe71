"""Name, find and delete collections, and delete their documents."""

import unicodedata

from django.db import transaction
from django.db.models import Count, QuerySet

from corpus import originals
from corpus.models import Collection, Document
from rex.errors import InputError
from rex.limits import LONGEST_NAME
from rex.site import jobs, storage
from rex.site.models import Job


def clean_name(name: str) -> str:
    name = " ".join(unicodedata.normalize("NFC", name).encode(errors="replace").decode().split())
    if not 0 < len(name) <= LONGEST_NAME:
        raise InputError(f"A collection's name must have 1 to {LONGEST_NAME} characters.")
    return name


def named(name: str) -> Collection:
    if collection := Collection.objects.filter(name=clean_name(name)).first():
        return collection
    names = ", ".join(Collection.objects.order_by("name").values_list("name", flat=True)[:30])
    hint = f"These exist: {names}." if names else "Make one with `rex import`."
    raise InputError(f"There is no collection named {name}. {hint}")


def with_counts() -> QuerySet[Collection]:
    return Collection.objects.annotate(count=Count("documents")).order_by("name")


@transaction.atomic
def rename(collection: Collection, name: str) -> None:
    collection.name = clean_name(name)
    if Collection.objects.filter(name=collection.name).exclude(pk=collection.pk).exists():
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
        digests = set(documents.values_list("digest", flat=True))
        documents.delete()
        collection.touch()
    storage.delete_below(collection.derived_folder)
    with transaction.atomic():
        originals.discard_unused(digests)
