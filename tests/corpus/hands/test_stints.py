import numpy as np
import pytest
from PIL import Image

from corpus.catalogue.query import Query
from corpus.hands import stints
from corpus.labels.editing import label_from_table
from tests.pages import by_writer


@pytest.fixture
def book(imported, scans):
    """Three stints of three pages."""
    for page in range(9):
        by_writer((0, 8, 1)[page // 3], page).save(scans / f"{page}.png")
    return imported(scans).collection


@pytest.fixture
def two_hands(imported, scans):
    """One page, with four lines that lean left above four by another writer that lean right."""
    halves = [by_writer(writer, 0, size=22, slant=slant) for writer, slant in ((0, -20), (8, 30))]
    Image.fromarray(np.vstack([np.array(half) for half in halves])).save(scans / "a.png")
    return imported(scans).collection.documents.get()


def proposals_with(book, writers):
    rows = [f"{page}.png,{writer}" for page, writer in enumerate(writers) if writer]
    label_from_table(book, "\n".join(["file,writer", *rows]).encode(), "t.csv")
    return stints.proposals(stints.along_pages(book, Query()))


@pytest.mark.parametrize(
    ("writers", "names", "accepted"),
    [
        ([], ["Hand 1", "Hand 2", "Hand 3"], [False, False]),
        (["Ann"] * 6, ["Ann", "", "Hand 1"], [False, False]),
        (["Ann"] * 9, ["Ann", "", "Ann"], [False, False]),
        (["Ann"] * 3 + ["Bo", "Bo", "Cy"], ["Ann", "", "Hand 1"], [True, False]),
        (["Hand 1"] * 3 + ["Bo"] * 3, ["Hand 1", "Bo", "Hand 2"], [True, False]),
    ],
)
def test_no_made_up_name_is_offered_over_a_real_one(book, writers, names, accepted):
    proposals = proposals_with(book, writers)
    assert [stint["name"] for stint in proposals] == names
    assert [stint["accepted"] for stint in proposals[1:]] == accepted


def changes_after(client, address, **dismissal):
    """Send a dismissal, and return the steps of the proposed changes and of the dismissed ones."""
    client.post(f"{address}dismissal/", dismissal, "application/json")
    course = client.get(address).json()
    return [[change["at"] for change in course[kind]] for kind in ("changes", "dismissed")]


def test_a_false_change_of_pages_is_dismissed_and_proposed_again(book, client):
    address = f"/api/collections/{book.pk}/changes/"
    step = book.documents.get(file="3.png").pk
    assert changes_after(client, address, step=step) == [[6], [3]]
    assert changes_after(client, address, step=step, dismissed=False) == [[3, 6], []]


def test_a_false_change_of_lines_is_dismissed_and_proposed_again(two_hands, client):
    address = f"/api/documents/{two_hands.pk}/changes/"
    assert changes_after(client, address, step=4) == [[], [4]]
    assert changes_after(client, address, step=4, dismissed=False) == [[4], []]


def test_a_page_that_is_out_of_date_overwrites_no_name(book, client):
    first = book.documents.get(file="0.png")
    client.patch(f"/api/documents/{first.pk}/", {"writer": "Ann"}, "application/json")
    named = {"stints": [{"steps": [first.pk], "writer": "Hand 1", "was": []}]}
    refusal = client.post(f"/api/collections/{book.pk}/changes/", named, "application/json")
    assert "labelled Ann meanwhile" in refusal.json()["detail"]
    assert book.documents.get(pk=first.pk).writer == "Ann"


def test_changes_along_folios_are_proposed_and_accepting_one_names_the_stints(
    imported, scans, client
):
    folios = ["f. 8v", "f. 9r", "f. 9v", "f. 10r", "f. 10v", "f. 11r"]
    table = "file,folio\n"
    for position, folio in enumerate(folios):
        file = f"{5 * position % 6}.png"  # so that the files are not in the order of the book
        by_writer(0 if position < 3 else 8, position).save(scans / file)
        table += f"{file},{folio}\n"
    (scans / "labels.csv").write_text(table)
    collection = imported(scans).collection
    address = f"/api/collections/{collection.pk}/changes/"

    def writers():
        return [step["writer"] for step in client.get(address).json()["steps"]]

    course = client.get(address).json()
    assert [step["name"] for step in course["steps"]] == folios
    assert [change["at"] for change in course["changes"]] == [3]

    ids = [step["document"] for step in course["steps"]]
    named = [{"steps": ids[:3], "writer": "A"}, {"steps": ids[3:], "writer": "B"}]
    client.post(address, {"stints": named}, "application/json")
    assert writers() == list("AAABBB")

    client.patch(f"/api/documents/{ids[0]}/", {"writer": "Mine"}, "application/json")
    client.delete(f"/api/edits/{collection.edits.last().pk}/")
    assert writers() == ["Mine", "", "", "", "", ""]


def test_a_second_hand_on_one_page_becomes_a_unit(two_hands, client):
    address = f"/api/documents/{two_hands.pk}/changes/"
    course = client.get(address).json()
    assert len(course["steps"]) == 8
    assert [change["at"] for change in course["changes"]] == [4]

    named = [{"steps": [0, 1, 2, 3], "writer": "A"}, {"steps": [4, 5, 6, 7], "writer": "B"}]
    response = client.post(address, {"stints": named}, "application/json")
    assert response.status_code == 200, response.text
    documents = two_hands.collection.documents.order_by("pk")
    assert [round(document.values["slant"][0], -1) for document in documents] == [-20, 30]
    assert [document.writer for document in documents] == ["A", "B"]
