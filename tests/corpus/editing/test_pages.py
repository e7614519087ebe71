import re

import numpy as np
import pytest
from PIL import Image

import rex
from corpus.documents import deleting
from corpus.labels.editing import label_from_table
from corpus.models import Document
from rex.site.background import jobs
from tests.pages import by_writer, page, save_pages

LEFT, RIGHT = ([[x, 0], [x + 0.5, 0], [x + 0.5, 1], [x, 1]] for x in (0, 0.5))


def beside(*images):
    return Image.fromarray(np.hstack([np.array(own) for own in images]))


def slants():
    return [round(own.values["slant"][0] / 10) * 10 for own in Document.objects.order_by("pk")]


@pytest.fixture
def post(client):
    def send(document, action, **given):
        response = client.post(f"/api/documents/{document.pk}/{action}/", given, "application/json")
        assert response.status_code == 200, response.text
        return response.json()

    return send


@pytest.fixture
def undo(client):
    def latest(collection):
        return client.delete(f"/api/edits/{collection.edits.last().pk}/")

    return latest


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
        assert [own.values for own in Document.objects.all()] == [before]


def test_a_sideways_opening_is_turned_and_split_and_keeps_its_parts_in_an_export(
    imported, scans, post, client
):
    beside(page(slant=-20), page(slant=30)).rotate(90, expand=True).save(scans / "a.png")
    document = imported(scans).collection.documents.get()
    post(document, "adjust", turn=90)
    post(document, "split")
    assert slants() == [-20, 30]
    address = f"/api/collections/{document.collection_id}/"
    text = (
        client.get(f"{address}export/csv/")
        .text.replace("left,,", "left,Ann,")
        .replace("right,,", "right,Bo,")
    )
    (scans / "t.csv").write_text(text, "utf-8")
    with (scans / "t.csv").open("rb") as table:
        assert client.post(f"{address}labels/", {"labels": table}).json() == {
            "changed": 2,
            "unmatched": [],
        }
    assert [(own.part, own.writer) for own in Document.objects.order_by("pk")] == [
        ("left", "Ann"),
        ("right", "Bo"),
    ]


def test_a_region_narrows_a_half_and_is_carried_to_like_parts_only(imported, scans, post):
    for name in "ab":
        beside(*(page(ord(name), slant=own) for own in (-20, 30, 10, 10))).save(
            scans / f"{name}.png"
        )
    first, second = imported(scans).collection.documents.order_by("file")
    post(first, "split", last=second.pk)
    quarter = [[0, 0], [0.25, 0], [0.25, 1], [0, 1]]
    post(first, "regions", use="include", corners=quarter, last=Document.objects.last().pk)
    for job in jobs.unfinished():
        jobs.run(job.pk)
    same_ink = [page(ord(name), slant=-20) for name in "ab"]
    same_ink += [beside(*[page(ord(name), slant=10)] * 2) for name in "ab"]
    alone = [rex.describe(np.array(ink))["slant"] for ink in same_ink]
    found = [own.values["slant"][0] for own in Document.objects.order_by("pk")]
    assert found == pytest.approx(alone, abs=0.001)


def test_any_turn_keeps_a_region_on_its_ink(imported, scans, post):
    beside(page(slant=-20), page(slant=30)).rotate(40, Image.BICUBIC, True, fillcolor=255).save(
        scans / "a.png"
    )
    post(document := imported(scans).collection.documents.get(), "adjust", turn=40)
    post(document, "regions", use="include", corners=RIGHT)
    post(document, "adjust", turn=37)
    assert slants() == [30]


def test_the_threshold_leaves_pale_ink_out_over_a_range_of_pages(imported, scans, post, undo):
    for number in range(6):
        pale = page(number + 1, 60, slant=30).point(lambda grey: 255 - (255 - grey) * 0.3)
        beside(page(number + 1, 20, slant=-20), pale).save(scans / f"{number}.png")
    collection = imported(scans).collection
    first, *_, fifth, _ = collection.documents.order_by("file")
    for expected in ([-20] * 5 + [30], [30] * 6):
        post(first, "adjust", threshold=-1, last=fifth.pk) if expected[0] < 0 else undo(collection)
        jobs.run(jobs.unfinished().get().pk)
        assert slants() == expected


def test_changes_along_folios_are_proposed_and_accepting_one_names_the_stints(
    imported, scans, client, undo
):
    folios = ["f. 8v", "f. 9r", "f. 9v", "f. 10r", "f. 10v", "f. 11r"]
    for at in range(6):
        by_writer((0, 8)[at > 2], at).save(scans / f"{5 * at % 6}.png")
    (scans / "labels.csv").write_text(
        "file,folio\n" + "".join(f"{5 * at % 6}.png,{own}\n" for at, own in enumerate(folios))
    )
    collection = imported(scans).collection
    found = client.get(address := f"/api/collections/{collection.pk}/changes/").json()
    assert ([own["name"] for own in found["steps"]], [own["at"] for own in found["changes"]]) == (
        folios,
        [3],
    )
    ids = [own["document"] for own in found["steps"]]
    client.post(
        address,
        {"stints": [{"steps": ids[:3], "writer": "A"}, {"steps": ids[3:], "writer": "B"}]},
        "application/json",
    )
    assert [own["writer"] for own in client.get(address).json()["steps"]] == list("AAABBB")
    client.patch(f"/api/documents/{ids[0]}/", {"writer": "Mine"}, "application/json")
    undo(collection)
    assert [own["writer"] for own in client.get(address).json()["steps"]] == [
        "Mine",
        "",
        "",
        "",
        "",
        "",
    ]


def test_a_second_hand_on_one_page_becomes_a_unit(imported, scans, client, post):
    halves = [by_writer(own, 0, size=22, slant=slant) for own, slant in ((0, -20), (8, 30))]
    Image.fromarray(np.vstack([np.array(own) for own in halves])).save(scans / "a.png")
    document = imported(scans).collection.documents.get()
    found = client.get(f"/api/documents/{document.pk}/changes/").json()
    assert (len(found["steps"]), [own["at"] for own in found["changes"]]) == (8, [4])
    post(
        document,
        "changes",
        stints=[{"steps": [0, 1, 2, 3], "writer": "A"}, {"steps": [4, 5, 6, 7], "writer": "B"}],
    )
    assert (slants(), [own.writer for own in Document.objects.order_by("pk")]) == (
        [-20, 30],
        ["A", "B"],
    )


def test_importing_again_leaves_edits_alone(imported, scans, post):
    document = imported(save_pages(scans, "a.png")).collection.documents.get()
    post(document, "regions", use="unit", corners=RIGHT, writer="Bo")
    (scans / "l.csv").write_text("file,writer\na.png,Ann\n")
    imported(scans, labels=scans / "l.csv")
    assert [(own.writer, bool(own.preparation)) for own in Document.objects.order_by("pk")] == [
        ("Ann", True),
        ("Bo", True),
    ]


def test_both_halves_take_a_tables_labels_and_are_one_sheet(opening, post):
    post(opening, "split")
    label_from_table(opening.collection, b"file,writer\na.png,Ann", "t.csv")
    assert [(own.writer, own.sheet_key) for own in Document.objects.all()] == [
        ("Ann", ("a.png", 1))
    ] * 2


def test_undo_spares_the_last_half_of_a_page(opening, post):
    post(opening, "split")
    deleting.delete_document(opening)
    assert opening.collection.latest_edit is None
    assert [own.part for own in Document.objects.all()] == ["right"]


@pytest.mark.parametrize("use", ["include", "exclude", "unit"])
def test_a_region_that_is_drawn_twice_is_drawn_once(opening, post, use):
    for _ in range(2):
        post(opening, "regions", use=use, corners=RIGHT)
    opening.refresh_from_db()
    assert len(opening.prepared.include + opening.prepared.exclude) == 1
    assert (opening.units.count(), opening.collection.edits.count()) == (use == "unit", 1)


def test_removing_a_region_twice_leaves_the_next_one(opening, post, client):
    for right in (0.2, 0.3):
        post(opening, "regions", use="exclude", corners=[[0, 0], [right, 0], [right, 0.2]])
    page = client.get(f"/documents/{opening.pk}/prepare/").text
    address = re.search(r'data-delete="([^"]*regions[^"]*)"', page)[1]
    assert [client.delete(address).status_code for _ in range(2)] == [200, 400]
    opening.refresh_from_db()
    assert len(opening.prepared.exclude) == 1


def test_undoing_a_unit_asks_before_it_deletes_what_was_typed_on_it(opening, post, undo, client):
    post(opening, "regions", use="unit", corners=RIGHT, part="gloss")
    typed = {"writer": "Bo", "metadata": {"note": "a later hand"}}
    client.patch(f"/api/documents/{opening.units.get().pk}/", typed, "application/json")
    assert "the writer and note typed on a.png, gloss" in undo(opening.collection).json()["detail"]
    assert opening.units.get().writer == "Bo"
    page = client.get(f"/documents/{opening.pk}/prepare/").text
    assert "Undoing this also deletes the writer and note" in page
    client.delete(re.search(r'data-delete="(/api/edits/[^"]*)"', page)[1])
    assert not opening.units.exists()


def test_undo_is_offered_only_for_documents_that_are_there(letters, post):
    first, second = letters.documents.order_by("pk")[:2]
    for document in (first, second):
        post(document, "adjust", threshold=0.5)
    deleting.delete_document(second)
    assert [edit.documents for edit in letters.edits.all()] == [{first.pk}]
