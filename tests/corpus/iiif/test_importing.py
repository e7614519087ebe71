import json

import pytest

from corpus.importing import report
from corpus.importing.start import import_address
from corpus.models import Document
from rex.errors import InputError
from rex.site.background import jobs
from tests.needs import real


@pytest.fixture
def fetched(data_folder):
    """Import an address in this process, and return the finished import."""

    def run(address, leaves=""):
        task = import_address(address, None, leaves)
        jobs.run(task.job.pk)
        task.job.refresh_from_db()
        assert task.job.state == "done", task.job.message
        return task

    return run


@pytest.mark.parametrize(
    ("name", "leaves", "folio", "metadata"),
    [
        (
            "YaleCanterburyTalesV3ProviderNoLogo",
            "1r-2r",
            "1r",
            {"attribution": "Yale University Library"},
        ),
        ("horriblemurders", "2-4", "", {"rights": "http://creativecommons.org/about/pdm"}),
        ("wellcomeapocalypse", "1,5-6", "", {"wellcome identifier": "MS.49"}),
        ("qatar-right-to-left", "1-3", "", {"الأصل محفوظ في": "المكتبة البريطانية: مخطوطات شرقية"}),
    ],
)
def test_real_manifests_import_with_their_order_metadata_and_rights(
    name, leaves, folio, metadata, library, fetched
):
    address = library.publish("/m.json", real(f"formats/iiif/{name}.json").read_text("utf-8"))
    documents = list(fetched(address, leaves).collection.documents.order_by("file"))
    assert len(documents) == 3
    assert documents[0].metadata.items() >= (metadata | {"manifest": address}).items()
    assert documents[0].metadata.get("folio", "") == folio
    assert sum("/full/2400,/0/default.jpg" in path for path, _ in library.asked) == 3


def test_a_collection_is_followed_and_a_dead_member_stops_nothing(library, fetched):
    address = library.publish(
        "/c.json", real("formats/iiif/members-collection.json").read_text("utf-8")
    )
    library.manifest("/concern/scanned_resources/jw827b826/manifest", ["1r"])
    task = fetched(address)
    assert [document.file for document in task.collection.documents.all()] == ["MS 1/0001 1r"]
    assert [entry.cause for entry in report.skipped(task)] == ["the server answered 404 Not Found"]


def test_it_waits_when_asked_reports_a_dead_image_and_resumes(library, fetched):
    address = library.manifest("/m", ["f. 9v", "f. 10r", "f. 10v", "f. 11r", "f. 11v"])
    library.answers = {"/m/1/full": [(429, {"Retry-After": 1})], "/m/2/full": [(404, {})]}
    task = fetched(address)
    assert [entry.name for entry in report.skipped(task)] == ["MS 1/0002 f. 10r"]
    first_time, retry_time = (time for path, time in library.asked if path.startswith("/m/1/full"))
    assert retry_time - first_time >= 1
    assert library.busiest <= 2
    library.asked.clear()
    fetched(address)
    assert [path for path, _ in library.asked if "full" in path] == [
        "/m/2/full/2400,/0/default.jpg"
    ]
    assert Document.objects.count() == 5


def test_what_is_no_manifest_is_refused_at_once(library, data_folder):
    for text, cause in (
        ("<html>", "no JSON"),
        ("[1]", "not a IIIF"),
        ('{"type": "Image"}', "not a IIIF"),
    ):
        with pytest.raises(InputError, match=cause):
            import_address(library.publish("/x", text), None)
    with pytest.raises(InputError, match="No leaf is labelled 7r"):
        import_address(library.manifest("/m", ["1r"]), None, "7r")


def test_a_manifest_cannot_name_a_file_of_this_machine(library, fetched, scans):
    canvas = {"id": "c", "items": [{"items": [{"body": {"id": (scans / "a.png").as_uri()}}]}]}
    task = fetched(library.publish("/m", json.dumps({"type": "Manifest", "items": [canvas]})))
    assert "does not begin with http" in report.skipped(task).get().cause
