import csv
import io

import pytest

from corpus.documents import deleting
from corpus.models import Document, Suggestion
from rex.site.background import jobs
from rex.site.models import Job


def post(client, path, **data):
    return client.post(f"/api/{path}/", data, "application/json")


def finished_run(client, kind, collection, **options):
    run = post(client, kind, collection=collection.pk, **options).json()
    jobs.run(run["job"]["id"])
    return client.get(f"/api/{kind}/{run['id']}/").json()


def writers_by_file():
    return dict(Document.objects.exclude(writer="").values_list("file", "writer"))


def test_suggestions_stay_apart_from_labels_and_are_marked_everywhere(client, collection):
    before = writers_by_file()
    finished_run(client, "identifications", collection)
    assert writers_by_file() == before
    table = client.get(f"/api/collections/{collection.pk}/export/csv/").content.decode("utf-8-sig")
    label_and_suggestion = {
        row["file"]: (row["writer"], row["model_labelled_writer"])
        for row in csv.DictReader(io.StringIO(table))
    }
    assert label_and_suggestion["x0.png"] == ("X", "")
    assert label_and_suggestion["x1.png"] == ("", "X")
    assert label_and_suggestion["z1.png"] == ("", "(none of these)")
    document = Document.objects.get(file="x1.png")
    assert client.get(f"/api/documents/{document.pk}/").json()["model_labelled"]["writer"] == "X"
    for page in (collection, document):
        assert "Model-labelled: X" in client.get(page.get_absolute_url()).text


def test_undoing_a_run_takes_back_what_was_accepted_and_keeps_what_was_typed(client, collection):
    before = writers_by_file()
    run = finished_run(client, "identifications", collection)
    queue = client.get(f"/api/identifications/{run['id']}/suggestions/").json()["results"]
    assert queue[0]["file"].startswith("z")
    address = {row["file"]: f"suggestions/{row['id']}/answer" for row in queue}
    answers = {"x1.png": "accept", "z0.png": "accept", "w1.png": "reject", "z1.png": "correct"}
    for file, answer in answers.items():
        assert post(client, address[file], action=answer, writer="Z").status_code == 200
    assert post(client, address["x1.png"], action="reject").status_code == 400
    assert writers_by_file() == before | {"x1.png": "X", "z1.png": "Z"}

    again = finished_run(client, "identifications", collection)
    queue = client.get(f"/api/identifications/{again['id']}/suggestions/").json()["results"]
    suggested = {row["file"]: row["model_labelled_writer"] for row in queue}
    assert "w1.png" not in suggested
    assert suggested["z2.png"] == "Z"
    client.delete(f"/api/identifications/{again['id']}/")
    assert client.get(f"/api/identifications/{run['id']}/suggestions/").json()["count"] == 5
    client.delete(f"/api/identifications/{run['id']}/")
    assert writers_by_file() == before | {"z1.png": "Z"}
    assert not Suggestion.objects.exists()


@pytest.mark.parametrize("method", ["cotraining", "cotraining-forest"])
def test_an_evaluation_has_the_papers_four_rows(method, client, collection):
    assert (
        "two labelled pages"
        in post(client, "evaluations", collection=collection.pk).json()["detail"]
    )
    for document in collection.documents.all():
        Document.objects.filter(pk=document.pk).update(writer=document.file[0])
    collection.touch()
    results = finished_run(client, "evaluations", collection, method=method)["results"]
    assert [(row["labels"], row["labelled"]) for row in results] == [
        ("all", 8),
        ("half", 4),
        ("quarter", 4),
        ("tenth", 4),
    ]
    assert results[0]["cotraining"] == [100]  # with no interval, which would claim certainty
    deleting.delete_collection(collection)
    assert not Job.objects.exists()
