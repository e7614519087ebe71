import re

import numpy as np
import pytest
from PIL import Image

import rex
from corpus.documents import deleting
from corpus.labels.editing import label_from_table
from corpus.models import Document
from rex.site.background import jobs
from tests.pages import page, save_pages

LEFT = [[0, 0], [0.5, 0], [0.5, 1], [0, 1]]
RIGHT = [[0.5, 0], [1, 0], [1, 1], [0.5, 1]]


def beside(*images):
    return Image.fromarray(np.hstack([np.array(image) for image in images]))


def documents():
    return Document.objects.order_by("pk")


def slants():
    """List each document's slant, to the nearest ten degrees."""
    return [round(document.values["slant"][0] / 10) * 10 for document in documents()]


@pytest.fixture
def post(client):
    def send(document, action, **fields):
        response = client.post(
            f"/api/documents/{document.pk}/{action}/", fields, "application/json"
        )
        assert response.status_code == 200, response.text
        return response.json()

    return send


@pytest.fixture
def undo(client):
    def undo_latest(collection):
        return client.delete(f"/api/edits/{collection.edits.last().pk}/")

    return undo_latest


@pytest.fixture
def opening(imported, scans):
    beside(page(slant=-20), page(slant=30)).save(scans / "a.png")
    return imported(scans).collection.documents.get()


def test_regions_include_exclude_and_make_units_and_all_of_it_is_undone(opening, post, undo):
    before = opening.values
    for use, corners, expected in (
        ("include", LEFT, [-20]),
        ("exclude", LEFT, [30]),
        ("unit", RIGHT, [-20, 30]),
    ):
        post(opening, "regions", use=use, corners=corners, part="gloss", writer="Bo")
        assert slants() == expected
        undo(opening.collection)
        assert [document.values for document in documents()] == [before]


def test_a_sideways_opening_is_turned_and_split_and_keeps_its_parts_in_an_export(
    imported, scans, post, client
):
    beside(page(slant=-20), page(slant=30)).rotate(90, expand=True).save(scans / "a.png")
    document = imported(scans).collection.documents.get()
    post(document, "adjust", turn=90)
    post(document, "split")
    assert slants() == [-20, 30]
    address = f"/api/collections/{document.collection_id}/"
    exported = client.get(f"{address}export/csv/").text
    labelled = exported.replace("left,,", "left,Ann,").replace("right,,", "right,Bo,")
    (scans / "t.csv").write_text(labelled, "utf-8")
    with (scans / "t.csv").open("rb") as table:
        response = client.post(f"{address}labels/", {"labels": table})
    assert response.json() == {"changed": 2, "unmatched": []}
    assert [(half.part, half.writer) for half in documents()] == [("left", "Ann"), ("right", "Bo")]


def test_a_region_narrows_a_half_and_is_carried_to_like_parts_only(imported, scans, post):
    for name in "ab":
        quarters = [page(ord(name), slant=slant) for slant in (-20, 30, 10, 10)]
        beside(*quarters).save(scans / f"{name}.png")
    first, second = imported(scans).collection.documents.order_by("file")
    post(first, "split", last=second.pk)
    quarter = [[0, 0], [0.25, 0], [0.25, 1], [0, 1]]
    post(first, "regions", use="include", corners=quarter, last=Document.objects.last().pk)
    for job in jobs.unfinished():
        jobs.run(job.pk)
    same_ink = [page(ord(name), slant=-20) for name in "ab"]
    same_ink += [beside(*[page(ord(name), slant=10)] * 2) for name in "ab"]
    alone = [rex.describe(np.array(ink))["slant"] for ink in same_ink]
    measured = [document.values["slant"][0] for document in documents()]
    assert measured == pytest.approx(alone, abs=0.001)


def test_any_turn_keeps_a_region_on_its_ink(imported, scans, post):
    upright = beside(page(slant=-20), page(slant=30))
    upright.rotate(40, Image.BICUBIC, expand=True, fillcolor=255).save(scans / "a.png")
    document = imported(scans).collection.documents.get()
    post(document, "adjust", turn=40)
    post(document, "regions", use="include", corners=RIGHT)
    post(document, "adjust", turn=37)
    assert slants() == [30]


def test_the_threshold_leaves_pale_ink_out_over_a_range_of_pages(imported, scans, post, undo):
    for number in range(6):
        pale = page(number + 1, 60, slant=30).point(lambda grey: 255 - (255 - grey) * 0.3)
        beside(page(number + 1, 20, slant=-20), pale).save(scans / f"{number}.png")
    collection = imported(scans).collection
    first, *_, fifth, _ = collection.documents.order_by("file")

    post(first, "adjust", threshold=-1, last=fifth.pk)
    jobs.run(jobs.unfinished().get().pk)
    assert slants() == [-20] * 5 + [30]

    undo(collection)
    jobs.run(jobs.unfinished().get().pk)
    assert slants() == [30] * 6


def test_importing_again_leaves_edits_alone(imported, scans, post):
    document = imported(save_pages(scans, "a.png")).collection.documents.get()
    post(document, "regions", use="unit", corners=RIGHT, writer="Bo")
    (scans / "l.csv").write_text("file,writer\na.png,Ann\n")
    imported(scans, labels=scans / "l.csv")
    assert [document.writer for document in documents()] == ["Ann", "Bo"]
    assert all(document.preparation for document in documents())


def test_both_halves_take_a_tables_labels_and_are_one_sheet(opening, post):
    post(opening, "split")
    label_from_table(opening.collection, b"file,writer\na.png,Ann", "t.csv")
    assert [half.writer for half in documents()] == ["Ann", "Ann"]
    assert [half.sheet_key for half in documents()] == [("a.png", 1), ("a.png", 1)]


def test_undo_spares_the_last_half_of_a_page(opening, post):
    post(opening, "split")
    deleting.delete_document(opening)
    assert opening.collection.latest_edit is None
    assert [document.part for document in documents()] == ["right"]


@pytest.mark.parametrize("use", ["include", "exclude", "unit"])
def test_a_region_that_is_drawn_twice_is_drawn_once(opening, post, use):
    for _ in range(2):
        post(opening, "regions", use=use, corners=RIGHT)
    opening.refresh_from_db()
    assert len(opening.prepared.include + opening.prepared.exclude) == 1
    assert opening.units.count() == (1 if use == "unit" else 0)
    assert opening.collection.edits.count() == 1


def test_removing_a_region_twice_leaves_the_next_one(opening, post, client):
    for right in (0.2, 0.3):
        post(opening, "regions", use="exclude", corners=[[0, 0], [right, 0], [right, 0.2]])
    html = client.get(f"/documents/{opening.pk}/prepare/").text
    address = re.search(r'data-delete="([^"]*regions[^"]*)"', html)[1]
    assert [client.delete(address).status_code for _ in range(2)] == [200, 400]
    opening.refresh_from_db()
    assert len(opening.prepared.exclude) == 1


def test_undoing_a_unit_asks_before_it_deletes_what_was_typed_on_it(opening, post, undo, client):
    post(opening, "regions", use="unit", corners=RIGHT, part="gloss")
    typed = {"writer": "Bo", "metadata": {"note": "a later hand"}}
    client.patch(f"/api/documents/{opening.units.get().pk}/", typed, "application/json")
    assert "the writer and note typed on a.png, gloss" in undo(opening.collection).json()["detail"]
    assert opening.units.get().writer == "Bo"
    html = client.get(f"/documents/{opening.pk}/prepare/").text
    assert "Undoing this also deletes the writer and note" in html
    client.delete(re.search(r'data-delete="(/api/edits/[^"]*)"', html)[1])
    assert not opening.units.exists()


def test_undo_is_offered_only_for_documents_that_are_there(letters, post):
    first, second = letters.documents.order_by("pk")[:2]
    for document in (first, second):
        post(document, "adjust", threshold=0.5)
    deleting.delete_document(second)
    assert [edit.documents for edit in letters.edits.all()] == [{first.pk}]
