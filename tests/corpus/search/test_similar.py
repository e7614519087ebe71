import pytest

from corpus.models import Document
from tests.pages import by_writer


@pytest.fixture
def box(imported, box_of_hands):
    return imported(box_of_hands).collection


def id_of(stem):
    return Document.objects.filter(file=f"{stem}.png").earliest("pk").pk


def stems(matches):
    return sorted(match["file"].rpartition(".")[0] for match in matches)


def test_similar_hands_by_document_writer_filter_and_collection(client, box, imported, tmp_path):
    def search(parameters=""):
        address = f"/api/collections/{box.pk}/similar/"
        return client.get(f"{address}?document={id_of('x1')}&{parameters}").json()

    assert stems(search("top=2")["matches"]) == ["x0", "x2"]
    assert search()["stands_out"] is True
    writers = [match["writer"] for match in search("list=writers")["matches"]]
    assert writers[0] == "X"
    assert len(writers) == 3
    assert stems(search("is.writer=Y")["matches"]) == ["y0"]
    assert search("q=y0")["stands_out"] is False

    other = tmp_path / "other"
    other.mkdir()
    by_writer(1, 1).save(other / "again.jpg")
    by_writer(1, 7).save(other / "new.png")
    result = search(f"top=3&also={imported(other, 'other').collection.pk}")
    assert stems(result["matches"]) == ["new", "x0", "x2"]
    assert stems(result["duplicates"]) == ["again"]

    result = search(f"match={id_of('x0')}")
    [direct] = [match["direct"] for match in result["matches"] if match["file"] == "x0.png"]
    assert sum(result["explanation"]["terms"]) == pytest.approx(direct, abs=1e-3)
    for wrong in ("box=1,2", "box=0,0,0.01,0.01", "top=-1", "method=x"):
        assert "detail" in search(wrong)


def test_a_box_finds_the_hand_within_it_and_the_upload_is_not_stored(
    client, box, tmp_path, data_folder
):
    top = by_writer(0, 8, size=24)
    foot = by_writer(2, 8, size=24)
    sheet = top.resize((top.width, 2 * top.height))
    sheet.paste(top)
    sheet.paste(foot.resize(top.size), (0, top.height))
    sheet.save(tmp_path / "two.png")
    before = sorted(data_folder.rglob("*"))
    for edges, writer in (("0,0,1,0.5", "w"), ("0,0.5,1,1", "y")):
        with (tmp_path / "two.png").open("rb") as file:
            response = client.post(
                f"/api/collections/{box.pk}/similar/?box={edges}", {"file": file}
            )
        assert response.json()["matches"][0]["file"][0] == writer
    assert sorted(data_folder.rglob("*")) == before
