"""Backups, the doctor, and data from another version."""

import os
import sqlite3
import sys
import zipfile
from contextlib import closing

import pytest

from tests.pages import page, save_pages
from tests.processes import PROGRAM, Rex


@pytest.fixture
def filled(rex, scans):
    """An installation with a collection of two pages."""
    rex.run("import", save_pages(scans, "a.png", "b.png"), "--collection", "Letters")
    return rex


def test_a_backup_restores_whole_and_only_into_an_empty_installation(filled, tmp_path):
    backup = tmp_path / "backup.zip"
    filled.run("backup", backup)
    assert "holds data already" in filled.run("restore", backup).stderr
    empty = tmp_path / "empty.zip"
    zipfile.ZipFile(empty, "w").close()
    other = Rex(tmp_path / "other")
    assert "empty.zip: it cannot be restored" in other.run("restore", empty).stderr
    other.run("restore", backup)
    assert other.export("Letters") == filled.export("Letters") != []
    assert "2 files: 0 damaged" in other.run("doctor").stdout


@pytest.mark.embedded
def test_the_doctor_names_a_changed_original_and_mends_it_from_a_backup(filled, tmp_path):
    backup = tmp_path / "backup.zip"
    filled.run("backup", backup)
    next(filled.data.glob("originals/*/*")).write_bytes(b"rot")
    result = filled.run("doctor")
    assert result.returncode == 1
    assert ".png: its file has changed" in result.stderr
    assert "0 damaged" in filled.run("doctor", "--backup", backup).stdout


@pytest.mark.embedded
def test_naming_a_bucket_sweeps_away_none_of_a_laptops_originals(filled):
    originals = list(filled.data.glob("originals/*/*"))
    for original in originals:
        os.utime(original, (0, 0))
    moved = Rex(filled.data, variables={"REX_BUCKET": "unused"})
    result = moved.run("shell", "-c", "from rex.site.data import storage; storage.sweep()")
    assert result.returncode == 0
    assert [original.exists() for original in originals] == [True, True]


@pytest.mark.embedded
def test_a_disk_that_fills_gives_a_clear_error_and_loses_nothing(filled, scans):
    """No file may grow past the limit, which the database's journal soon does."""
    pytest.importorskip("resource")
    for number in range(40):
        page(number + 5).save(scans / f"{number}.png")
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000)); "
    cramped = Rex(filled.data, (sys.executable, "-c", limit + PROGRAM))
    result = cramped.run("import", scans, "--collection", "Letters")
    assert result.returncode == 1
    assert "Traceback" not in result.stderr
    assert "disk is full" in result.stderr
    exported = sorted(row["file"] for row in filled.export("Letters"))
    assert exported == sorted(path.name for path in scans.iterdir())


@pytest.mark.embedded
def test_older_data_is_copied_and_upgraded_and_newer_data_is_refused(filled):
    before = filled.export("Letters")
    assert filled.run("migrate", "site", "0002").returncode == 0
    assert filled.export("Letters") == before
    assert len(list(filled.data.glob("before-upgrade-*.sqlite3"))) == 1
    with closing(sqlite3.connect(filled.data / "rex.sqlite3")) as database, database:
        database.execute(
            "INSERT INTO django_migrations VALUES (999, 'corpus', 'later', '2099-01-01')"
        )
    assert "A newer Rex wrote this data" in filled.run("export", "Letters").stderr


def test_djangos_deployment_check_is_clean(rex, monkeypatch):
    monkeypatch.setenv("REX_URL", "https://rex.example")
    monkeypatch.setenv("REX_SECRET_KEY", "0123456789" * 6)
    result = rex.run("check", "--deploy")
    assert "no issues" in result.stdout, result.stderr
