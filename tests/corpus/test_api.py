"""Tests of the API of collections, documents and imports."""

import io
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from python_calamine import CalamineWorkbook

import rex
from corpus.documents import remeasuring
from corpus.models import Document
from rex.site.background import jobs
from tests.pages import save_pages


def listed(client, collection, query):
    """Return the names of the documents that a query lists, or else its error."""
    answer = client.get(f"/api/collections/{collection.pk}/documents/?{query}").json()
    if "detail" in answer:
        return answer["detail"]
    return " ".join(document["file"].removesuffix(".png") for document in answer["results"])


def patch_labels(client, document, **labels):
    return client.patch(f"/api/documents/{document.pk}/", labels, "application/json")


def test_documents_are_ranked_and_filtered(client, letters):
    for query, expected in {
        "": "a b c d9 d10",
        "by=slant": "a b c d10 d9",
        "by=slant&order=desc&limit=2&offset=1": "d10 c",
        "by=slant&min.slant=-16&max.slant=6&min.density=0.1": "b c",
        "is.place=Bern&is.writer=Ann": "a",
        "is.writer=(none)": "d9 d10",
        "is.writer=Nobody": "",
        "from.age=8&to.age=61": "b c",
        "q=BERN+bo": "c",
        "min.size=0": "",
    }.items():
        assert listed(client, letters, query) == expected, query


def test_a_wrong_query_says_what_is_wrong(client, letters):
    for query, cause in {
        "by=charm": "no descriptor charm",
        "min.slant=nan": "must be a number",
        "is.colour=red": "No document has a colour",
        "from.place=1": "place is not a number",
    }.items():
        assert cause in listed(client, letters, query)
        assert cause in client.get(f"{letters.get_absolute_url()}?{query}").text


def test_the_api_and_the_library_give_the_same_numbers(client, letters, scans):
    expected = rex.describe(scans / "b.png")
    stored = client.get(f"/api/documents/{letters.documents.get(file='b.png').pk}/").json()
    with (scans / "b.png").open("rb") as file:
        described = client.post("/api/describe/", {"file": file}).json()
    assert described.items() >= expected.as_json().items()
    assert stored["values"] == {name: reading.value for name, reading in expected.values.items()}
    assert stored["profile"] == expected.as_json()["profile"]
    assert stored["descriptors"]["slant"]["percentile"] == 25


def test_an_edit_changes_only_what_it_names(client, letters):
    document = letters.documents.get(file="a.png")
    answer = patch_labels(client, document, metadata={"Age ": "", "Ink": "red"}).json()
    assert answer["writer"] == "Ann"
    assert answer["metadata"] == {"place": "Bern", "ink": "red"}
    assert listed(client, letters, "is.ink=red") == "a"
    assert patch_labels(client, document, writer="x" * 201).status_code == 400


def test_an_upload_in_several_requests_is_one_import(client, data_folder, scans):
    save_pages(scans, "a.png", "b.png")
    first, second = (
        SimpleUploadedFile(path.name, path.read_bytes()) for path in sorted(scans.iterdir())
    )
    sent = client.post("/api/imports/uploads/", {"files": first, "paths": "box/a.png"}).json()
    labels = SimpleUploadedFile("l.csv", b"file;writer\nb;Bo\nc;X")
    files = [second, SimpleUploadedFile("empty.png", b"")]
    task = client.post(
        "/api/imports/", sent | {"files": files, "labels": labels, "collection": "x"}
    )
    jobs.run(task.json()["job"]["id"])
    answer = client.get(f"/api/imports/{task.json()['id']}/").json()
    assert answer["skipped"] == [{"file": "empty.png", "page": 1, "cause": "the file is empty"}]
    assert answer["unmatched"] == ["l.csv, row 3: no file is named c"]
    assert set(Document.objects.values_list("file", "writer")) == {
        ("box/a.png", ""),
        ("b.png", "Bo"),
    }


@pytest.mark.parametrize("kind", ["csv", "xlsx"])
def test_an_export_holds_no_formula_and_reads_back_unchanged(kind, client, letters):
    patch_labels(
        client, letters.documents.get(file="a.png"), writer="=1+1", metadata={"size": "A4"}
    )
    before = list(Document.objects.order_by("pk").values_list("writer", "metadata"))
    data = client.get(f"/api/collections/{letters.pk}/export/{kind}/?profiles=true").content
    if kind == "csv":
        assert b"a.png,1,,'=1+1," in data
    else:
        assert b"<f>" not in zipfile.ZipFile(io.BytesIO(data)).read("xl/worksheets/sheet1.xml")
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        rows = book.get_sheet_by_index(0, load_merged_cells=False).to_python()
        slant = Document.objects.get(file="a.png").values["slant"][0]
        assert rows[1][:5] == ["a.png", 1, "", "=1+1", slant]
    Document.objects.update(writer="", metadata={})
    client.post(f"/api/collections/{letters.pk}/labels/", {"labels": SimpleUploadedFile("t", data)})
    assert list(Document.objects.order_by("pk").values_list("writer", "metadata")) == before


def test_a_population_is_split_by_any_label(client, letters, monkeypatch):
    def groups(split):
        answer = client.get(f"/api/collections/{letters.pk}/population/?split={split}").json()
        return [(group["name"], len(group["documents"])) for group in answer["groups"]]

    assert groups("place") == [("Basel", 1), ("Bern", 2), ("(none)", 2)]
    monkeypatch.setattr("corpus.populations.grouped.MAX_GROUPS", 1)
    monkeypatch.setattr("corpus.populations.grouped.BANDS", 2)
    assert groups("place") == [("Bern", 2), ("(1 others)", 1), ("(none)", 2)]
    assert groups("age") == [("7 to 30", 2), ("61", 1), ("(none)", 2)]


def test_values_of_an_older_pipeline_are_hidden_and_measured_again(client, letters):
    letters.documents.filter(file="a.png").update(pipeline=0, values={"gone": [1, 1, ""]})
    letters.touch()
    assert listed(client, letters, "by=slant") == "b c d10 d9 a"
    remeasuring.queue_if_needed()
    jobs.run(jobs.unfinished().get().pk)
    assert listed(client, letters, "by=slant") == "a b c d10 d9"


def test_the_schema_is_valid_and_the_migrations_are_complete(db):
    call_command("spectacular", "--validate", "--fail-on-warn", stdout=io.StringIO())
    output = io.StringIO()
    call_command("makemigrations", "--check", "--dry-run", stdout=output)
    assert "No changes" in output.getvalue()
