import shutil
import tarfile
import zipfile
from contextlib import suppress

import pytest
from django.db import OperationalError
from PIL import Image

from corpus.documents import deleting, originals
from corpus.importing import archives, reading, report, staging, work
from corpus.importing.staging import Staging
from corpus.importing.start import import_path, import_upload
from corpus.labels.editing import edit_labels
from corpus.models import Collection, Document, Entry
from rex.errors import InputError
from rex.site.background import jobs
from rex.site.models import Job
from tests.pages import page, save_pages
from tests.stored import stored_below


def stored_values(*fields):
    """List these fields of every document, sorted."""
    return sorted(Document.objects.values_list(*fields, flat=len(fields) == 1))


def skip_causes(task):
    return {entry.title: entry.cause for entry in report.skipped(task)}


def test_bad_files_are_skipped_by_name_and_cause_and_stop_nothing(imported, scans):
    save_pages(scans, "a.png", "box/b.jpg", ".hidden/c.png")
    Image.new("L", (500, 500), 240).save(scans / "blank.png")
    for name in ("empty.jpg", "Thumbs.db", "notes.txt"):
        (scans / name).touch()
    task = imported(scans)
    assert stored_values("file") == ["a.png", "box/b.jpg"]
    assert skip_causes(task) == {"blank.png": "it is blank", "empty.jpg": "the file is empty"}
    assert task.job.message.startswith("Added 2 documents to letters; 2 skipped; 1 passed over")


def test_originals_are_kept_byte_for_byte(imported, scans):
    before = (save_pages(scans, "a.jpg") / "a.jpg").read_bytes()
    imported(scans)
    assert originals.path_of(Document.objects.get().digest).read_bytes() == before
    assert (scans / "a.jpg").read_bytes() == before


def test_importing_again_adds_only_what_is_new(imported, scans):
    imported(save_pages(scans, "a.png", "b.png"))
    (scans / "a.png").rename(scans / "renamed.png")
    page(9).save(scans / "c.png")
    assert "Added 1 document to letters; 2 already there" in imported(scans).job.message
    assert stored_values("file") == ["a.png", "b.png", "c.png"]


def test_each_page_of_a_book_is_a_document_with_labels_of_its_own(imported, scans):
    later_pages = [Image.new("L", (500, 500), 255), page(2)]
    page().save(scans / "book.pdf", save_all=True, append_images=later_pages, resolution=200)
    (scans / "l.csv").write_text(
        "file,page,writer,place\nbook.pdf,,,Bern\nbook.pdf,3,Bo\nbook.pdf,4,X"
    )
    task = imported(scans)
    assert stored_values("page", "writer") == [(1, ""), (3, "Bo")]
    assert all(document.metadata == {"place": "Bern"} for document in Document.objects.all())
    assert skip_causes(task) == {"book.pdf, page 2": "it is blank"}
    assert task.unmatched == ["l.csv, row 4: book.pdf has no page 4"]
    assert (task.job.done, task.job.total) == (3, 3)


def test_only_a_table_that_is_given_overwrites_an_edit(letters, imported, scans):
    edit_labels(Document.objects.get(file="a.png"), "Corrected", {})
    imported(scans)
    assert Document.objects.get(file="a.png").writer == "Corrected"
    imported(scans, labels=scans / "labels.csv")
    assert Document.objects.get(file="a.png").writer == "Ann"


def test_two_boxes_with_the_same_file_names_keep_their_own_labels(imported, scans):
    save_pages(scans, "box1/1.png", "box1/2.png", "box2/1.png")
    (scans / "all.csv").write_text("file,writer\nbox1/1.png,Ann\nbox1/2.png,Ann\nbox2/1.png,Bo\n")
    (scans / "box2.csv").write_text("file,writer\n1.png,Bo\n2.png,Bo\n")
    imported(scans / "box1", labels=scans / "all.csv")
    task = imported(scans / "box2", labels=scans / "box2.csv")
    assert task.unmatched == ["box2.csv, row 3: no file is named 2.png"]
    expected = [("1.png", "Ann"), ("2.png", "Ann"), ("box2/1.png", "Bo")]
    assert stored_values("file", "writer") == expected
    Document.objects.update(writer="Wrong")
    assert "3 relabelled" in imported(scans / "all.csv").job.message
    assert stored_values("file", "writer") == expected


def test_importing_again_with_a_resolution_gives_millimetres(imported, scans):
    imported(save_pages(scans, "a.png"))
    imported(scans, dpi=254)
    values = Document.objects.get().values
    assert values["size"][0] == pytest.approx(values["size_px"][0] / 10, abs=0.001)


def test_a_bad_table_is_refused_before_anything_is_stored_values(data_folder, scans):
    (scans / "l.csv").write_text("name,writer\n")
    with pytest.raises(InputError, match=r"l\.csv"):
        import_path(save_pages(scans, "a.png"), labels=scans / "l.csv")
    assert not Collection.objects.exists()


@pytest.mark.parametrize("kind", ["zip", "gztar"])
def test_an_archive_imports_like_its_folder(kind, imported, scans, tmp_path, data_folder):
    save_pages(scans, "box/Müller.png")
    (scans / "labels.csv").write_text("file,writer\nMüller.png,Ann\n", encoding="utf-8")
    imported(tmp_path / shutil.make_archive(str(tmp_path / "all"), kind, scans))
    assert stored_values("file", "writer") == [("box/Müller.png", "Ann")]
    assert not list((data_folder / "staging").iterdir())


def test_an_archive_writes_nothing_outside_and_its_damage_is_reported(imported, scans, tmp_path):
    page().save(tmp_path / "a.png")
    with zipfile.ZipFile(scans / "good.zip", "w") as archive:
        archive.writestr("../../../../escaped.png", (tmp_path / "a.png").read_bytes())
        archive.writestr("inner.zip", b"")
    with tarfile.open(scans / "links.tar", "w") as archive:
        link = tarfile.TarInfo("link.png")
        link.type, link.linkname = tarfile.SYMTYPE, str(tmp_path / "a.png")
        archive.addfile(link)
    (scans / "cut.zip").write_bytes((scans / "good.zip").read_bytes()[:999])
    assert list(skip_causes(imported(scans))) == ["cut.zip", "good.zip/inner.zip"]
    assert stored_values("file") == ["escaped.png"]
    assert not list(tmp_path.rglob("escaped.png"))


def test_an_archive_that_swells_past_the_limit_is_refused(imported, scans, monkeypatch):
    monkeypatch.setattr(archives, "MAX_ARCHIVE_BYTES", 1 << 20)
    with zipfile.ZipFile(scans / "swollen.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.bmp", bytes(2 << 20))
    assert "limit of 1 MiB" in skip_causes(imported(scans))["swollen.zip"]


def test_a_cancelled_import_keeps_what_it_finished(imported, scans, monkeypatch, data_folder):
    record = work.record

    def record_and_cancel(task, batch):
        Job.objects.update(cancelling=True)
        record(task, batch)

    for number in range(60):
        page().save(scans / f"{number}.png", dpi=(100 + number, 100 + number))
    monkeypatch.setattr(work, "record", record_and_cancel)
    assert imported(scans).job.state == "cancelled"
    assert 0 < Document.objects.count() < 60
    assert len(stored_below(data_folder, "originals")) == Document.objects.count()


def test_a_file_that_kills_the_program_is_found_and_skipped(data_folder, scans, monkeypatch):
    read = reading.read_page

    def crash_on_b(path, number):
        if path.name == "b.png":
            raise SystemExit
        return read(path, number)

    monkeypatch.setattr(reading, "read_page", crash_on_b)
    task = import_path(save_pages(scans, "a.png", "b.png", "c.png"))
    for _ in range(jobs.MAX_ATTEMPTS):
        with suppress(SystemExit):
            jobs.run(task.job.pk)
    assert stored_values("file") == ["a.png", "c.png"]
    assert "stopped the program" in Entry.objects.get(name="b.png").cause


def test_a_file_goes_with_the_last_document_that_uses_it(imported, scans, data_folder, client):
    first, second = (imported(save_pages(scans, "a.png"), name).collection for name in "12")
    assert client.get(f"/documents/{first.documents.get().pk}/sample.jpg").status_code == 200
    deleting.delete_document(first.documents.get())
    assert originals.path_of(second.documents.get().digest).exists()
    deleting.delete_collection(second)
    assert not stored_below(data_folder, "originals") + stored_below(data_folder, "derived")


def test_an_upload_outlives_a_refused_start_until_it_is_forgotten(data_folder, monkeypatch):
    upload = Staging()
    upload.receive([("a.png", [b"scan"])])
    with pytest.raises(InputError, match="resolution"):
        import_upload(upload, "letters", None, 1, "")
    staging.clear_forgotten()
    assert len(upload.uploads()) == 1
    monkeypatch.setattr(staging, "MAX_IDLE_SECONDS", -1)
    staging.clear_forgotten()
    assert upload.uploads() == []


def test_a_file_that_a_deletion_takes_during_an_import_is_kept_again(imported, scans, monkeypatch):
    first = imported(save_pages(scans, "a.png"), "first").collection
    record = work.record

    def delete_and_record(task, batch):
        deleting.delete_collection(first)
        record(task, batch)

    monkeypatch.setattr(work, "record", delete_and_record)
    imported(scans, "second")
    assert originals.path_of(Document.objects.get().digest).exists()


def test_an_upload_is_kept_until_the_end_of_its_job_is_recorded(data_folder, scans, monkeypatch):
    def lose_database(*arguments):
        raise OperationalError

    content = (save_pages(scans, "a.png") / "a.png").read_bytes()
    upload = Staging()
    upload.receive([("a.png", [content])])
    task = import_upload(upload, "letters", None, None, "")
    with monkeypatch.context() as patch, pytest.raises(OperationalError):  # noqa: PT012
        patch.setattr(work, "record", lambda *arguments: 1 / 0)
        patch.setattr(jobs.logger, "exception", lose_database)  # before the failure is recorded
        jobs.run(task.job.pk)
    jobs.run(task.job.pk)
    assert (stored_values("file"), upload.uploads()) == (["a.png"], [])
