from corpus.documents import deleting
from corpus.hands import clustering
from corpus.models import Collection, Document
from corpus.search.index import index_of
from rex.site.background import jobs
from rex.site.data import storage


def test_a_large_collection_is_sorted_by_a_job_and_again_after_a_change(
    imported, box_of_hands, client, monkeypatch
):
    monkeypatch.setattr(clustering, "MAX_CLUSTERED_AT_ONCE", 5)
    box = imported(box_of_hands).collection
    address = f"/api/collections/{box.pk}"
    assert "in the background" in client.get(f"{address}/hands/").json()["detail"]
    assert "Sort them into hands" in client.get(f"/collections/{box.pk}/hands/").text
    first_job, second_job = (client.post(f"{address}/sort/").json()["id"] for _ in range(2))
    assert first_job == second_job
    jobs.run(first_job)
    storage.delete_below("derived")  # as the doctor does, while the worker still holds the tree
    jobs.run(client.post(f"{address}/sort/").json()["id"])
    del index_of(Collection.objects.get()).hands.tree  # as in another process
    assert len(client.get(f"{address}/hands/").json()["piles"]) == 4
    deleting.delete_document(Document.objects.first())
    assert client.get(f"{address}/hands/").status_code == 400


def test_a_tree_that_was_just_built_is_kept_and_not_read_back(imported, box_of_hands, monkeypatch):
    monkeypatch.setattr(clustering, "MAX_CLUSTERED_AT_ONCE", 5)
    collection = imported(box_of_hands).collection
    tree = index_of(collection).hands.tree
    assert clustering.index_with_tree(collection, wait=True).hands.tree is tree
