import shutil

import pytest

from corpus.documents import measurements, remeasuring
from corpus.models import Document, StoredHandprint
from corpus.search.index import index_of
from rex.writers.embedding.handprint import Handprint
from tests.pages import by_writer


@pytest.fixture
def box(imported, box_of_hands):
    return imported(box_of_hands).collection


def pk(file):
    return Document.objects.filter(file=f"{file}.png").earliest("pk").pk


def files(matches):
    return sorted(own["file"][:-4] for own in matches)


def test_similar_hands_by_document_writer_filter_and_collection(client, box, imported, tmp_path):
    def search(more=""):
        return client.get(f"/api/collections/{box.pk}/similar/?document={pk('x1')}&{more}").json()

    assert (files(search("top=2")["matches"]), search()["stands_out"]) == (["x0", "x2"], True)
    assert [own["writer"] for own in search("list=writers")["matches"]][:1] == ["X"]
    assert len(search("list=writers")["matches"]) == 3
    assert (files(search("is.writer=Y")["matches"]), search("q=y0")["stands_out"]) == (
        ["y0"],
        False,
    )

    (other := tmp_path / "other").mkdir()
    by_writer(1, 1).save(other / "again.jpg")
    by_writer(1, 7).save(other / "new.png")
    found = search(f"top=3&also={imported(other, 'other').collection.pk}")
    assert (files(found["matches"]), files(found["duplicates"])) == (["new", "x0", "x2"], ["again"])

    found = search(f"match={pk('x0')}")
    [direct] = [own["direct"] for own in found["matches"] if own["file"] == "x0.png"]
    assert sum(found["explanation"]["terms"]) == pytest.approx(direct, abs=1e-3)
    for wrong in ("box=1,2", "box=0,0,0.01,0.01", "top=-1", "method=x"):
        assert "detail" in search(wrong)


def test_a_box_finds_the_hand_within_it_and_the_upload_is_not_stored(
    client, box, tmp_path, data_folder
):
    top, foot = by_writer(0, 8, size=24), by_writer(2, 8, size=24)
    sheet = top.resize((top.width, 2 * top.height))
    sheet.paste(top)
    sheet.paste(foot.resize(top.size), (0, top.height))
    sheet.save(tmp_path / "two.png")
    before = sorted(data_folder.rglob("*"))
    for edges, writer in (("0,0,1,0.5", "w"), ("0,0.5,1,1", "y")):
        with (tmp_path / "two.png").open("rb") as file:
            found = client.post(f"/api/collections/{box.pk}/similar/?box={edges}", {"file": file})
        assert found.json()["matches"][0]["file"][0] == writer
    assert sorted(data_folder.rglob("*")) == before


def test_piles_are_merged_split_and_named(client, box):
    address = f"/api/collections/{box.pk}/hands/"

    def sizes(query):
        return [len(own["documents"]) for own in client.get(f"{address}?{query}").json()["piles"]]

    piles = client.get(address).json()["piles"]
    first, second = (own["nodes"][0] for own in piles[:2])
    assert sizes("") == [3, 3, 3, 3]
    assert sizes(f"merge={first}-{second}") == [6, 3, 3]
    assert sizes(f"split={first}") == [3, 3, 3, 2, 1]
    assert sizes("hands=1") == [12]
    [pile] = [own["documents"] for own in piles if pk("x0") in own["documents"]]
    named = client.post(address, {"documents": pile, "writer": "New"}, "application/json")
    assert named.json() == {"named": 2}
    assert sorted(Document.objects.filter(pk__in=pile).values_list("writer", flat=True)) == [
        "New",
        "New",
        "X",
    ]


@pytest.mark.parametrize("page", ["similar", "hands", "identify", "evaluate"])
@pytest.mark.parametrize("count", [0, 1, 2])
def test_a_tiny_collection_breaks_no_page(page, count, client, imported, box_of_hands, tmp_path):
    (few := tmp_path / "few").mkdir()
    for name in ["w0.png", "x0.png"][:count]:
        shutil.copy(box_of_hands / name, few)
    base = imported(few).collection.get_absolute_url()
    query = f"?view=map&document={pk('w0')}" if count else ""
    text = client.get(f"{base}{page}/{query}").text
    assert ("Import" in text) == (
        page == "identify" or (page, count) in {("hands", 0), ("hands", 1), ("similar", 1)}
    )


def test_a_new_handprint_is_searched_though_the_descriptors_stay_the_same(letters, monkeypatch):
    first, second = letters.documents.order_by("pk")[:2]
    before = index_of(letters).hands.records[0].tobytes()
    others = Handprint(bytes(StoredHandprint.objects.get(pk=second.pk).data))
    index_page = measurements.index_page
    monkeypatch.setattr(measurements, "index_page", lambda *page: (index_page(*page)[0], others))
    remeasuring.measure_again([first])
    letters.refresh_from_db()
    records = index_of(letters).hands.records
    assert before != records[0].tobytes() == records[1].tobytes()
