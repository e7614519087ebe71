"""Large synthetic collections, made from the rows of a few measured synthetic pages."""

from copy import copy

import numpy as np

from corpus.models import Collection, Document, StoredHandprint
from rex.writers.embedding.handprint import RECORD

PAGES = 10  # to a writer
LABELLED_PAGES = 2  # of those
BATCH = 1000  # documents
NOISE = 12  # of a page about its writer, in stored units. It leaves a similarity of about 0.7.


def fill(count: int) -> dict[str, int]:
    """Make a collection of `count` documents, and return its id and that of its last document.

    Each of its writers is a random mixture of the embeddings in the first collection.
    """
    random = np.random.default_rng(count)
    measured = list(Document.objects.filter(collection=1))
    stored = StoredHandprint.objects.filter(document__collection=1)
    records = np.frombuffer(b"".join(handprint.data for handprint in stored), RECORD)
    mean = records["vector"].mean(axis=0)
    deviations = (records["vector"] - mean) / len(records) ** 0.5
    collection = Collection.objects.create(name=f"Synthetic {count}", public=True)

    def make_document(number: int) -> Document:
        writer, page = divmod(number, PAGES)
        factor = random.normal(1, 0.05)
        document = copy(measured[number % len(measured)])
        document.pk = None
        document.collection = collection
        document.file = f"box{number // 100}/{number}.jpg"
        document.writer = f"W{writer}" if page < LABELLED_PAGES else ""
        document.metadata = {"date": str(1300 + number % 400)}
        document.values = {
            name: [None if value is None else value * factor, *rest]
            for name, (value, *rest) in document.values.items()
        }
        return document

    for start in range(0, count, BATCH):
        documents = Document.objects.bulk_create(map(make_document, range(start, start + BATCH)))
        batch = random.choice(records, BATCH)
        writers = mean + random.normal(size=(BATCH // PAGES, len(deviations))) @ deviations
        embeddings = writers.repeat(PAGES, axis=0) + random.normal(0, NOISE, batch["vector"].shape)
        batch["vector"] = embeddings.clip(-127, 127)
        # Random landmarks keep the pages from being taken for near-duplicates.
        batch["landmarks"][..., :2] = random.uniform(-30, 30, batch["landmarks"][..., :2].shape)
        StoredHandprint.objects.bulk_create(
            StoredHandprint(document=document, data=record.tobytes())
            for document, record in zip(documents, batch, strict=True)
        )
    collection.touch()
    return {"collection": collection.pk, "document": documents[-1].pk}
