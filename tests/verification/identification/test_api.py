import csv
import io

import pytest

from corpus.documents import deleting
from corpus.models import Document, Suggestion
from rex.site.background import jobs
from rex.site.models import Job


def post(client, path, **data):
    return client.post(f"/api/{path}/", data, "application/json")


def finished(client, kind, collection, **more):
    run = post(client, kind, collection=collection.pk, **more).json()
    jobs.run(run["job"]["id"])
    return client.get(f"/api/{kind}/{run['id']}/").json()


def writers():
    return dict(Document.objects.exclude(writer="").values_list("file", "writer"))


@pytest.fixture
def box(imported, box_of_hands):
    return imported(box_of_hands).collection


def test_suggestions_stay_apart_from_labels_and_are_marked_everywhere(client, box):
    before = writers()
    finished(client, "identifications", box)
    assert writers() == before
    table = client.get(f"/api/collections/{box.pk}/export/csv/").content.decode("utf-8-sig")
    rows = {
        own["file"]: (own["writer"], own["model_labelled_writer"])
        for own in csv.DictReader(io.StringIO(table))
    }
    assert [rows[own] for own in ("x0.png", "x1.png", "z1.png")] == [
        ("X", ""),
        ("", "X"),
        ("", "(none of these)"),
    ]
    document = Document.objects.get(file="x1.png")
    assert client.get(f"/api/documents/{document.pk}/").json()["model_labelled"]["writer"] == "X"
    for page in (box, document):
        assert "Model-labelled: X" in client.get(page.get_absolute_url()).text


def test_undoing_a_run_takes_back_what_was_accepted_and_keeps_what_was_typed(client, box):
    before, run = writers(), finished(client, "identifications", box)
    queue = client.get(f"/api/identifications/{run['id']}/suggestions/").json()["results"]
    assert queue[0]["file"].startswith("z")
    address = {own["file"]: f"suggestions/{own['id']}/answer" for own in queue}
    for file, answer in {
        "x1.png": "accept",
        "z0.png": "accept",
        "w1.png": "reject",
        "z1.png": "correct",
    }.items():
        assert post(client, address[file], action=answer, writer="Z").status_code == 200
    assert post(client, address["x1.png"], action="reject").status_code == 400
    assert writers() == before | {"x1.png": "X", "z1.png": "Z"}

    again = finished(client, "identifications", box)
    queue = client.get(f"/api/identifications/{again['id']}/suggestions/").json()["results"]
    suggested = {own["file"]: own["model_labelled_writer"] for own in queue}
    assert "w1.png" not in suggested
    assert suggested["z2.png"] == "Z"
    client.delete(f"/api/identifications/{again['id']}/")
    assert client.get(f"/api/identifications/{run['id']}/suggestions/").json()["count"] == 5
    client.delete(f"/api/identifications/{run['id']}/")
    assert writers() == before | {"z1.png": "Z"}
    assert not Suggestion.objects.exists()


@pytest.mark.parametrize("method", ["cotraining", "cotraining-forest"])
def test_an_evaluation_has_the_papers_four_rows(method, client, box):
    assert "two labelled pages" in post(client, "evaluations", collection=box.pk).json()["detail"]
    for document in box.documents.all():
        Document.objects.filter(pk=document.pk).update(writer=document.file[0])
    box.touch()
    results = finished(client, "evaluations", box, method=method)["results"]
    assert [(own["labels"], own["labelled"]) for own in results] == [
        ("all", 8),
        ("half", 4),
        ("quarter", 4),
        ("tenth", 4),
    ]
    assert results[0]["cotraining"] == [100]  # with no interval, which would claim certainty
    deleting.delete_collection(box)
    assert not Job.objects.exists()
