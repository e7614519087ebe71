"""Files that each format's first version wrote. They are never written again, and must open."""

import shutil
import zipfile
from importlib import import_module
from pathlib import Path

import pytest
from django.apps import apps

from corpus.models import Collection
from rex.site.models import Job
from tests.cases import import_archive
from verification.cases.frozen_charts import crops_of
from verification.models import Crop, Examination, Exhibit, Run

HERE = Path(__file__).parent


@pytest.mark.parametrize("kind", [pytest.param("folder", marks=pytest.mark.embedded), "backup"])
def test_stored_work_opens_whole(kind, rex):
    if kind == "folder":
        shutil.unpack_archive(HERE / "synthetic-folder-1.zip", rex.data)
    else:
        assert rex.run("restore", HERE / "synthetic-backup-1.zip").returncode == 0
    [row] = rex.export("Synthetic")
    assert (row["file"], row["writer"], row["place"]) == ("a.png", "W", "Bern")
    assert float(row["slant"]) == pytest.approx(20, abs=5)
    assert "5 files: 0 damaged" in rex.run("doctor").stdout
    with rex.serving() as server:
        assert b"7.csv" in server.read("/results/1/")


def test_a_case_archive_opens_whole(client, data_folder):
    archive = HERE / "synthetic-case-1.zip"
    case = import_archive(client, archive)
    report = client.get(f"/api/examinations/{case['examinations'][0]['id']}/report/json/").text
    _, *file_names = zipfile.ZipFile(archive).namelist()  # The first is the record.
    assert len(file_names) == 4
    for name in file_names:
        assert name.removeprefix("files/") in report


def test_a_validation_that_was_stored_without_its_versions_gets_them(db):
    job = Job.objects.create(kind="validate")
    Run.objects.create(
        collection=Collection.objects.create(), job=job, results=[{"method": "grid"}]
    )
    import_module("verification.migrations.0007_versions").stamp(apps, None)
    assert Run.objects.get().results[0]["versions"]["calibration"] == 1


def test_an_earlier_examination_of_release_one_keeps_its_chart(case):
    case.filled("csv")
    case.examine("csv")
    Crop.objects.create(exhibit=Exhibit.objects.first(), row="g", box=[0, 0, 1, 1])
    Examination.objects.update(chart=None)
    import_module("verification.migrations.0008_frozen_charts").freeze_earlier_charts(apps, None)
    Crop.objects.all().delete()
    earlier, latest = Examination.objects.all()
    assert [crop.row for crop in crops_of(earlier)] == ["g"]
    assert crops_of(latest) == []
