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
from corpus.hands import clustering
from corpus.labels.editing import assign_writer, edit_labels, label_from_table
from corpus.models import Collection, Document
from corpus.search.index import index_of
from rex.site.background import jobs
from rex.site.data import storage
from tests.pages import page

WORDS = ("ann", "bern", "left", "d1", ".png", "note")


def seen(catalogue):
    return {
        "titles": [catalogue.title_at(row) for row in range(len(catalogue))],
        "ids": catalogue.ids.tolist(),
        "labels": [(name, own.texts, own.codes.tolist()) for name, own in catalogue.labels.items()],
        "slants": np.nan_to_num(catalogue.values["slant"]).tolist(),
        "words": [catalogue.having(own).tolist() for own in WORDS],
    }


@pytest.mark.parametrize("seed", range(3))
def test_any_run_of_changes_is_followed_without_reading_all(
    seed, letters, imported, scans, monkeypatch
):
    def add(document):
        page(chance.randrange(9, 999)).save(file := scans / f"d{chance.randrange(30)}.png")
        imported(file)

    def undo(document):
        return letters.latest_edit and history.undo(letters.latest_edit, discard_labels=True)

    changes = [
        add,
        add,
        undo,
        lambda own: edit_labels(
            own, chance.choice(["Ann", ""]), {"note": chance.choice(["", "a note"])}
        ),
        lambda own: assign_writer(letters, [own.pk], "Cy"),
        lambda own: label_from_table(letters, f"file,place\n{own.file},Bern".encode(), "t.csv"),
        lambda own: own.part or pages.split(own, 0.5),
        deleting.delete_document,
    ]
    chance, _ = random.Random(seed), catalogue_of(Collection.objects.get())
    monkeypatch.setattr(catalogues, "read_rows", lambda pk, ids: read_rows(pk, ids))
    for change in chance.sample(2 * changes, 2 * len(changes)):
        change(chance.choice(Document.objects.order_by("pk")))
        if chance.random() < 0.7:
            now = Collection.objects.get()
            fresh = Catalogue(now.pk, now.revision, read_rows(now.pk))
            assert seen(catalogue_of(now)) == seen(fresh)


def test_a_catalogue_older_than_the_log_is_read_afresh(letters, monkeypatch):
    catalogue_of(Collection.objects.get())
    monkeypatch.setattr(models, "CHANGES_KEPT", 1)
    for document in Document.objects.all():
        edit_labels(document, "Di", {})
    assert catalogue_of(Collection.objects.get()).labels["writer"].texts == ["", "Di"]


def test_an_index_follows_imports_and_deletions(letters, imported, scans):
    def prints():
        index = index_of(Collection.objects.get())
        return dict(zip(index.files, map(bytes, index.hands.records), strict=True))

    before = prints()
    page(40).save(scans / "0.png")
    imported(scans)
    assert prints().items() - before.items() == {(("0.png", 1), added := prints()["0.png", 1])}
    deleting.delete_document(Document.objects.get(file="b.png"))
    del before["b.png", 1]
    assert prints() == before | {("0.png", 1): added}


def test_a_large_collection_is_sorted_by_a_job_and_again_after_a_change(
    imported, box_of_hands, client, monkeypatch
):
    monkeypatch.setattr(clustering, "AT_ONCE", 5)
    address = f"/api/collections/{(box := imported(box_of_hands).collection).pk}"
    assert "in the background" in client.get(f"{address}/hands/").json()["detail"]
    assert "Sort them into hands" in client.get(f"/collections/{box.pk}/hands/").text
    first, second = (client.post(f"{address}/sort/").json()["id"] for _ in range(2))
    assert first == second
    jobs.run(first)
    storage.delete_below("derived")  # as the doctor does, while the worker still holds the tree
    jobs.run(client.post(f"{address}/sort/").json()["id"])
    del index_of(Collection.objects.get()).hands.tree  # as in another process
    assert len(client.get(f"{address}/hands/").json()["piles"]) == 4
    deleting.delete_document(Document.objects.first())
    assert client.get(f"{address}/hands/").status_code == 400


def test_half_a_character_in_a_labels_name_spoils_no_catalogue(letters):
    edit_labels(Document.objects.first(), None, {"n\ud83d": "a"})
    assert "n?" in catalogue_of(Collection.objects.get()).labels
