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
    client.post(f"{address}dismissal/", dismissal, "application/json")
    course = client.get(address).json()
    return [[change["at"] for change in course[kind]] for kind in ("changes", "dismissed")]


def test_a_false_change_of_pages_is_dismissed_and_proposed_again(book, client):
    address, step = f"/api/collections/{book.pk}/changes/", book.documents.get(file="3.png").pk
    assert changes_after(client, address, step=step) == [[6], [3]]
    assert changes_after(client, address, step=step, dismissed=False) == [[3, 6], []]


def test_a_false_change_of_lines_is_dismissed_and_proposed_again(imported, scans, client):
    halves = [by_writer(writer, 0, size=22, slant=slant) for writer, slant in ((0, -20), (8, 30))]
    Image.fromarray(np.vstack([np.array(half) for half in halves])).save(scans / "a.png")
    address = f"/api/documents/{imported(scans).collection.documents.get().pk}/changes/"
    assert changes_after(client, address, step=4) == [[], [4]]
    assert changes_after(client, address, step=4, dismissed=False) == [[4], []]


def test_a_page_that_is_out_of_date_overwrites_no_name(book, client):
    first = book.documents.get(file="0.png")
    client.patch(f"/api/documents/{first.pk}/", {"writer": "Ann"}, "application/json")
    named = {"stints": [{"steps": [first.pk], "writer": "Hand 1", "was": []}]}
    refusal = client.post(f"/api/collections/{book.pk}/changes/", named, "application/json")
    assert "labelled Ann meanwhile" in refusal.json()["detail"]
    assert book.documents.get(pk=first.pk).writer == "Ann"
