"""What is deleted cannot be found again, whatever goes wrong meanwhile."""

import shutil

import pytest
from django.core.files.storage import storages

from corpus.documents import deleting
from rex.site.data import storage
from tests.needs import ROOT, installed
from tests.pages import save_pages
from tests.processes import wait_for
from tests.stored import stored_below

SECRET = "Quillon-7f3"
# Code that makes its process kill itself when it is about to delete the first file.
KILLED_AT_FIRST_FILE = (
    "import os; from rex.site.data import storage; "
    "storage.delete = storage.delete_below = lambda name: os.kill(os.getpid(), 9); "
)


def files_holding(text, folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return [path.name for path in files if text.encode() in path.read_bytes()]


@pytest.mark.embedded
def test_deleted_notes_and_names_are_in_no_file_while_rex_runs(rex, scans):
    shutil.unpack_archive(ROOT / "tests/formats/synthetic-folder-1.zip", rex.data)
    (rex.data / "before-upgrade-20200101-000000.sqlite3").write_text(SECRET)
    save_pages(scans, "a.png", "b.png")
    (scans / "labels.csv").write_text(f"file,writer\nb.png,{SECRET}")
    with rex.serving() as server:
        assert files_holding(SECRET, rex.data) == []
        assert len(list(rex.data.glob("before-upgrade-*"))) == 1

        case = server.request(
            "POST", "/api/cases/", {"Idempotency-Key": "k"}, json={"title": "Will", "notes": SECRET}
        ).json()
        assert files_holding(SECRET, rex.data)
        server.send("DELETE", f"cases/{case['id']}/")
        assert files_holding(SECRET, rex.data) == []
        assert list(rex.data.glob("before-upgrade-*")) == []

        rex.run("import", scans)
        [page] = server.api(f"collections/2/documents/?is.writer={SECRET}")["results"]
        server.send("POST", f"documents/{page['id']}/split/")
        for half in server.api(f"collections/2/documents/?is.writer={SECRET}")["results"]:
            server.send("DELETE", f"documents/{half['id']}/")
        assert files_holding(SECRET, rex.data) == []

        server.send("PATCH", "documents/1/", metadata={"note": SECRET})
        server.send("PATCH", "documents/1/", metadata={"note": ""})
        assert files_holding(SECRET, rex.data) == []


@pytest.mark.parametrize("finisher", ["doctor", "serve"])
def test_a_deletion_that_is_killed_is_finished(rex, scans, finisher):
    rex.run("import", save_pages(scans, "a.png", "b.png"))
    delete = (
        "from corpus import models; from corpus.documents import deleting; "
        "deleting.delete_collection(models.Collection.objects.get())"
    )
    assert rex.run("shell", "-c", KILLED_AT_FIRST_FILE + delete).returncode == -9
    assert len(stored_below(rex.data, "originals")) == 2
    if finisher == "doctor":
        assert rex.run("doctor").returncode == 0
    else:
        with rex.serving():
            wait_for(lambda: not stored_below(rex.data, "originals"), 30)
    assert stored_below(rex.data, "originals") == []


@pytest.mark.embedded
def test_the_doctor_names_stray_files_and_deletes_them_when_asked(rex, scans):
    rex.run("import", save_pages(scans, "a.png"))
    [original] = rex.data.glob("originals/*/*")
    stray = original.with_name("stray")
    stray.touch()
    assert "1 stored files" in rex.run("doctor").stderr
    assert stray.exists()
    rex.run("doctor", "--delete-strays")
    assert list(rex.data.glob("originals/*/*")) == [original]


def test_a_storage_that_refuses_is_reported_and_asked_again(letters, client, monkeypatch, settings):
    def refuse(name):
        raise PermissionError("Access Denied")

    with monkeypatch.context() as patch:
        patch.setattr(storage, "delete", refuse)
        response = client.delete(f"/api/collections/{letters.pk}/")
    assert response.status_code == 503
    assert "Access Denied" in response.json()["detail"]
    assert len(stored_below(settings.DATA_DIR, "originals")) == 5
    deleting.finish_interrupted()
    assert stored_below(settings.DATA_DIR, "originals") == []


@pytest.fixture
def bucket():
    """A bucket's storage, and a stub for its answers. No request leaves this process."""
    stub = installed("botocore.stub")
    from rex.site.data.bucket import BucketStorage

    remote = BucketStorage(bucket_name="rex", access_key="a", secret_key="b", region_name="eu")
    with stub.Stubber(remote.connection.meta.client) as answers:
        yield remote, answers


def test_an_error_within_s3s_answer_of_200_is_an_error(bucket):
    remote, answers = bucket
    answers.add_response("list_objects", {"Contents": [{"Key": "cases/1/a"}]})
    answers.add_response("delete_objects", {"Errors": [{"Key": "cases/1/a", "Code": "Denied"}]})
    with pytest.raises(installed("botocore.exceptions").ClientError, match="Denied"):
        remote.delete_below("cases/1")


def test_health_fails_when_the_storage_is_missing(client, data_folder, settings, monkeypatch):
    assert client.get("/health/").json()["storage"]
    if settings.BUCKET:
        monkeypatch.setattr(storages["default"], "bucket_name", "no-such-bucket")
    else:
        settings.MEDIA_ROOT = data_folder / "unmounted"
    assert not client.get("/health/").json()["storage"]
