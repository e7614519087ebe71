from corpus.documents import deleting, measurements, remeasuring
from corpus.models import Collection, Document, StoredHandprint
from corpus.search.index import index_of
from rex.writers.embedding.handprint import Handprint
from tests.pages import page


def test_an_index_follows_imports_and_deletions(letters, imported, scans):
    def handprints():
        index = index_of(Collection.objects.get())
        return dict(zip(index.files, map(bytes, index.hands.records), strict=True))

    before = handprints()
    page(40).save(scans / "0.png")
    imported(scans)
    added = handprints()["0.png", 1]
    assert handprints().items() - before.items() == {(("0.png", 1), added)}
    deleting.delete_document(Document.objects.get(file="b.png"))
    del before["b.png", 1]
    assert handprints() == before | {("0.png", 1): added}


def test_a_new_handprint_is_searched_though_the_descriptors_stay_the_same(letters, monkeypatch):
    first, second = letters.documents.order_by("pk")[:2]
    before = index_of(letters).hands.records[0].tobytes()
    second_handprint = Handprint(bytes(StoredHandprint.objects.get(pk=second.pk).data))
    index_page = measurements.index_page

    def with_second_handprint(*arguments):
        description, _ = index_page(*arguments)
        return description, second_handprint

    monkeypatch.setattr(measurements, "index_page", with_second_handprint)
    remeasuring.measure_again([first])
    letters.refresh_from_db()
    records = index_of(letters).hands.records
    assert records[0].tobytes() != before
    assert records[0].tobytes() == records[1].tobytes()
