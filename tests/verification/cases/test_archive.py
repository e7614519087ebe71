import json
import zipfile
from contextlib import suppress

import pytest
from hypothesis import example, given, settings

from rex.errors import InputError
from tests.cases import import_archive
from tests.needs import ROOT
from tests.processes import table
from tests.values import damaged, edited, sharing_fixtures, unzipped, zipped
from verification.cases.archive import unpack
from verification.cases.log import WITHHELD
from verification.models import Case


def altered(path, change):
    """Rewrite an archive after `change(record, files)` has edited its contents in place."""
    with zipfile.ZipFile(path) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    record = json.loads(files.pop("case.json"))
    change(record, files)
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in (files | {"case.json": json.dumps(record)}).items():
            archive.writestr(name, data)
    return path


def raised_ratio(record, files):
    record["examinations"][0]["results"][0]["figures"]["log10_lr"] = 5


def swapped_file(record, files):
    files[f"files/{record['exhibits'][0]['digest']}"] += b" "


def shortened_log(record, files):
    del record["log"][1]


def withheld_entry(record, files):
    record["log"][1]["what"] = WITHHELD


def first_reported_results(client, case):
    examination_id = case["examinations"][0]["id"]
    return client.get(f"/api/examinations/{examination_id}/report/json/").json()["results"]


@pytest.fixture
def archive(case, scans):
    case.filled("page")
    case.filled("csv")
    return case.archive(scans / "case.zip")


def test_an_archive_reproduces_and_imports_whole(archive, case, client, rex):
    done = rex.run("reproduce", archive)
    assert done.returncode == 0
    assert [row["agrees"] for row in table(done)] == ["yes"] * 6
    assert not rex.data.exists()
    copy = import_archive(client, archive)
    original = client.get(case.address).json()
    assert first_reported_results(client, original) == first_reported_results(client, copy)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (raised_ratio, "1 of 6 figures differ"),
        (swapped_file, "0.png has been changed"),
        (shortened_log, "the log was altered"),
        (withheld_entry, "changed after it was exported"),
        (lambda record, files: record["log"].pop(), "changed after it was exported"),
        (lambda record, files: record.update(conclusion="x"), "changed after it was exported"),
    ],
)
def test_reproduce_reports_any_difference(change, message, archive, rex):
    done = rex.run("reproduce", altered(archive, change))
    assert done.returncode == 1
    assert message in done.stderr


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (swapped_file, "has been changed"),
        (lambda record, files: record.update(format=99), "a newer Rex"),
        (lambda record, files: record["exhibits"][0].update(digest="../../x"), "is missing"),
        (lambda record, files: record["examinations"][0].pop("method"), "damaged"),
        (raised_ratio, "changed after it was exported"),
    ],
)
def test_a_bad_archive_is_refused_and_leaves_nothing(change, message, archive, client, data_folder):
    assert message in import_archive(client, altered(archive, change))["detail"]
    assert Case.objects.count() == len(list(data_folder.glob("cases/*"))) == 1


FORMAT_1_ARCHIVE = (ROOT / "tests/formats/synthetic-case-1.zip").read_bytes()
FORMAT_1_FILES = unzipped(FORMAT_1_ARCHIVE)


@settings(sharing_fixtures, max_examples=40)
@given(edited(json.loads(FORMAT_1_FILES["case.json"])))
def test_a_change_to_any_value_of_the_record_is_noticed(db, tmp_path, record):
    (tmp_path / "a.zip").write_bytes(zipped(FORMAT_1_FILES | {"case.json": json.dumps(record)}))
    with suppress(InputError), unpack(tmp_path / "a.zip", "a.zip") as unpacked:
        assert unpacked.faults


@sharing_fixtures
@given(damaged(FORMAT_1_ARCHIVE))
@example(data=FORMAT_1_ARCHIVE[:100] + FORMAT_1_ARCHIVE[109:])
def test_a_damaged_archive_opens_with_every_file_intact_or_says_so(db, tmp_path, data):
    (tmp_path / "a.zip").write_bytes(data)
    with suppress(InputError), unpack(tmp_path / "a.zip", "a.zip") as unpacked:
        files = {f"files/{path.name}": path.read_bytes() for path in unpacked.folder.iterdir()}
        files["case.json"] = FORMAT_1_FILES["case.json"]
        assert unpacked.faults or files == FORMAT_1_FILES
