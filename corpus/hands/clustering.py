"""The hierarchical clustering of a collection's hands.

A small collection is clustered while a person waits. A large one is clustered by a job, and its
tree is kept in the storage.
"""

import hashlib
import io
from pathlib import Path

import numpy as np
from django.core.files.base import ContentFile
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

MAX_CLUSTERED_AT_ONCE = 5000  # documents, which keep a person waiting for about three seconds


class UnsortedError(InputError):
    """A large collection has not been clustered since it last changed."""


def index_with_tree(collection: Collection, wait: bool = False) -> Index:
    """Return the collection's index, on which `hands.tree` is ready or quick to build.

    A large collection's tree is loaded from the storage. If it is not there, this raises
    `UnsortedError`, unless a command or a job says to `wait` while it is built and stored.
    """
    index = index_of(collection)
    hands = index.hands
    if len(hands) <= MAX_CLUSTERED_AT_ONCE:
        return index
    # A job goes on even with a tree in memory, since other processes need the stored one.
    if hands.has_tree and not wait:
        return index

    folder = f"{collection.derived_folder}/trees"
    name = f"{folder}/{PIPELINE}-{hashlib.sha256(index.state).hexdigest()}.npz"
    if default_storage.exists(name):
        hands.tree = _load_tree(storage.local_path(name))
    elif wait:
        storage.delete_below(folder)  # the trees of earlier states
        default_storage.save(name, ContentFile(_serialise_tree(hands.tree)))
    else:
        raise UnsortedError(
            f"{len(hands):,} documents are sorted in the background, and that has "
            "not been done since they last changed."
        )
    return index


def under_way(collection: Collection) -> QuerySet[Job]:
    """Select the unfinished jobs that cluster this collection."""
    return jobs.unfinished().filter(kind="sort", subject=collection.pk)


@transaction.atomic
def start(collection: Collection) -> Job:
    """Queue a job to cluster the collection, or return the one that is under way."""
    collection.lock()
    if job := under_way(collection).first():
        return job
    title = f"Sorting {collection.name} into hands"
    return Job.objects.create(kind="sort", title=title, subject=collection.pk)


def run(job: Job) -> str:
    """Cluster the job's collection, and say how many hands it has."""
    jobs.report(job, "Sorting: about a minute to 100,000 documents")
    jobs.stop_if_cancelled(job)
    collection = Collection.objects.get(pk=job.subject or 0)
    tree = index_with_tree(collection, wait=True).hands.tree
    return f"Found {tree.hands:,} hands among {tree.size:,} documents."


def _serialise_tree(tree: Tree) -> bytes:
    buffer = io.BytesIO()
    np.savez(buffer, merges=tree.merges, heights=tree.heights, hands=tree.hands)
    return buffer.getvalue()


def _load_tree(path: Path) -> Tree:
    with np.load(path) as arrays:
        return Tree(arrays["merges"], arrays["heights"], int(arrays["hands"]))
