"""The tree of a collection's hands: grown at once, or for a large one by a job, and then kept."""

import hashlib
import io

import numpy as np
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import QuerySet

from corpus.models import Collection
from corpus.search.index import Index, index_of
from rex.errors import InputError
from rex.site.background import jobs
from rex.site.data import storage
from rex.site.models import Job
from rex.version import PIPELINE
from rex.writers.clustering.tree import Tree

AT_ONCE = 5000  # documents that are sorted while a person waits, for about three seconds


class UnsortedError(InputError):
    """A large collection whose tree has not been grown since it last changed."""


def sorted_index(collection: Collection, wait: bool = False) -> Index:
    """With its `hands.tree` ready. Only a command or a job can `wait` for a large one's."""
    index = index_of(collection)
    if len(index.hands) > AT_ONCE and (wait or not index.hands.has_tree):
        folder = f"{collection.derived_folder}/trees"
        name = f"{folder}/{PIPELINE}-{hashlib.sha256(index.state).hexdigest()}.npz"
        if not default_storage.exists(name):
            if not wait:
                raise UnsortedError(
                    f"{len(index.hands):,} documents are sorted in the background, and that has "
                    "not been done since they last changed."
                )
            storage.delete_below(folder)
        with np.load(
            io.BytesIO(storage.kept_bytes(name, lambda: _packed(index.hands.tree)))
        ) as kept:
            index.hands.tree = Tree(kept["merges"], kept["heights"], int(kept["hands"]))
    return index


def under_way(collection: Collection) -> QuerySet[Job]:
    return jobs.unfinished().filter(kind="sort", subject=collection.pk)


@transaction.atomic
def start(collection: Collection) -> Job:
    collection.lock()
    return under_way(collection).first() or Job.objects.create(
        kind="sort", title=f"Sorting {collection.name} into hands", subject=collection.pk
    )


def run(job: Job) -> str:
    jobs.report(job, "Sorting: about a minute to 100,000 documents")
    jobs.stop_if_cancelled(job)
    tree = sorted_index(Collection.objects.get(pk=job.subject or 0), wait=True).hands.tree
    return f"Found {tree.hands:,} hands among {tree.size:,} documents."


def _packed(tree: Tree) -> bytes:
    np.savez(file := io.BytesIO(), merges=tree.merges, heights=tree.heights, hands=tree.hands)
    return file.getvalue()
