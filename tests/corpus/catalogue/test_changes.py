"""A catalogue that follows changes equals one that is read afresh."""

import random

import numpy as np
import pytest

from corpus import models
from corpus.catalogue import catalogue as catalogues
from corpus.catalogue.catalogue import Catalogue, catalogue_of
from corpus.catalogue.rows import read_rows
from corpus.documents import deleting
from corpus.editing import history, pages
from corpus.labels.editing import assign_writer, edit_labels, label_from_table
from corpus.models import Collection, Document
from tests.pages import page

WORDS = ("ann", "bern", "left", "d1", ".png", "note")


def contents_of(catalogue):
    return {
        "titles": [catalogue.title_at(row) for row in range(len(catalogue))],
        "ids": catalogue.ids.tolist(),
        "labels": [
            (name, column.texts, column.codes.tolist()) for name, column in catalogue.labels.items()
        ],
        "slants": np.nan_to_num(catalogue.values["slant"]).tolist(),
        "words": [catalogue.contains(word).tolist() for word in WORDS],
    }


@pytest.mark.parametrize("seed", range(3))
def test_any_run_of_changes_is_followed_without_reading_all(
    seed, letters, imported, scans, monkeypatch
):
    rng = random.Random(seed)

    def add(document):
        image = page(rng.randrange(9, 999))
        file = scans / f"d{rng.randrange(30)}.png"
        image.save(file)
        imported(file)

    def undo(document):
        if letters.latest_edit:
            history.undo(letters.latest_edit, discard_labels=True)

    def type_labels(document):
        edit_labels(document, rng.choice(["Ann", ""]), {"note": rng.choice(["", "a note"])})

    def name(document):
        assign_writer(letters, [document.pk], "Cy")

    def upload_table(document):
        label_from_table(letters, f"file,place\n{document.file},Bern".encode(), "t.csv")

    def split(document):
        if not document.part:
            pages.split(document, 0.5)

    catalogue_of(Collection.objects.get())
    # From here on, reading the whole collection fails, since `ids` has no default.
    monkeypatch.setattr(catalogues, "read_rows", lambda pk, ids: read_rows(pk, ids))
    changes = 2 * [add, add, undo, type_labels, name, upload_table, split, deleting.delete_document]
    for change in rng.sample(changes, len(changes)):
        change(rng.choice(Document.objects.order_by("pk")))
        if rng.random() < 0.7:  # Otherwise the catalogue has several changes to catch up with.
            collection = Collection.objects.get()
            fresh = Catalogue(collection.pk, collection.revision, read_rows(collection.pk))
            assert contents_of(catalogue_of(collection)) == contents_of(fresh)


def test_a_catalogue_older_than_the_log_is_read_afresh(letters, monkeypatch):
    catalogue_of(Collection.objects.get())
    monkeypatch.setattr(models, "MAX_CHANGES_KEPT", 1)
    for document in Document.objects.all():
        edit_labels(document, "Di", {})
    assert catalogue_of(Collection.objects.get()).labels["writer"].texts == ["", "Di"]


def test_half_a_character_in_a_labels_name_spoils_no_catalogue(letters):
    edit_labels(Document.objects.first(), None, {"n\ud83d": "a"})
    assert "n?" in catalogue_of(Collection.objects.get()).labels
