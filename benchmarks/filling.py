"""Large synthetic collections, made from the rows of a few measured synthetic pages."""

from copy import copy

import numpy as np

from corpus.models import Collection, Document, StoredHandprint
from rex.writers.handprint import RECORD

PAGES = 10  # to a writer
LABELLED = 2  # of those
BATCH = 1000
NOISE = 12  # of a page about its writer, in stored units: a likeness of about 0.7 is left


def fill(count: int) -> dict[str, int]:
    """Each writer is a random mixture of the first collection's hands. Gives ids for addresses."""
    measured, random = list(Document.objects.filter(collection=1)), np.random.default_rng(count)
    stored = StoredHandprint.objects.filter(document__collection=1)
    records = np.frombuffer(b"".join(own.data for own in stored), RECORD)
    mean = records["vector"].mean(axis=0)
    hands = (records["vector"] - mean) / len(records) ** 0.5
    collection = Collection.objects.create(name=f"Synthetic {count}", public=True)

    def made(number: int) -> Document:
        own, noise = copy(measured[number % len(measured)]), random.normal(1, 0.05)
        own.pk, own.collection, own.file = None, collection, f"box{number // 100}/{number}.jpg"
        own.writer = f"W{number // PAGES}" * (number % PAGES < LABELLED)
        own.metadata = {"date": str(1300 + number % 400)}
        own.values = {
            name: [one[0] and one[0] * noise, *one[1:]] for name, one in own.values.items()
        }
        return own

    for start in range(0, count, BATCH):
        documents = Document.objects.bulk_create(map(made, range(start, start + BATCH)))
        new = random.choice(records, BATCH)
        writers = mean + random.normal(size=(BATCH // PAGES, len(hands))) @ hands
        vectors = writers.repeat(PAGES, axis=0) + random.normal(0, NOISE, new["vector"].shape)
        new["vector"] = vectors.clip(-127, 127)
        new["landmarks"][..., :2] = random.uniform(-30, 30, new["landmarks"][..., :2].shape)
        StoredHandprint.objects.bulk_create(
            StoredHandprint(document=own, data=record.tobytes())
            for own, record in zip(documents, new, strict=True)
        )
    collection.touch()
    return {"collection": collection.pk, "document": documents[-1].pk}
