import json
import zipfile
from contextlib import suppress

import pytest
from hypothesis import example, given, settings

from rex.errors import InputError
from tests.needs import ROOT
from tests.processes import table
from tests.values import damaged, edited, sharing_fixtures, unzipped, zipped
from verification.cases.archive import opened
from verification.cases.log import WITHHELD
from verification.models import Case


def altered(path, change):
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


@pytest.fixture
def archive(case, scans):
    case.filled("page")
    case.filled("csv")
    return case.archive(scans / "case.zip")


def test_an_archive_reproduces_and_imports_whole(archive, case, client, rex):
    done = rex.run("reproduce", archive)
    assert (done.returncode, [own["agrees"] for own in table(done)]) == (0, ["yes"] * 6)
    assert not rex.data.exists()
    with archive.open("rb") as file:
        copy = client.post("/api/cases/import/", {"file": file}).json()
    reports = [
        client.get(f"/api/examinations/{own['examinations'][0]['id']}/report/json/").json()
        for own in (client.get(case.address).json(), copy)
    ]
    assert reports[0]["results"] == reports[1]["results"]


@pytest.mark.parametrize(
    ("change", "told"),
    [
        (raised_ratio, "1 of 6 figures differ"),
        (swapped_file, "0.png has been changed"),
        (shortened_log, "the log was altered"),
        (withheld_entry, "changed after it was exported"),
        (lambda record, files: record["log"].pop(), "changed after it was exported"),
        (lambda record, files: record.update(conclusion="x"), "changed after it was exported"),
    ],
)
def test_reproduce_reports_any_difference(change, told, archive, rex):
    done = rex.run("reproduce", altered(archive, change))
    assert (done.returncode, told in done.stderr) == (1, True)


@pytest.mark.parametrize(
    ("change", "told"),
    [
        (swapped_file, "has been changed"),
        (lambda record, files: record.update(format=99), "a newer Rex"),
        (lambda record, files: record["exhibits"][0].update(digest="../../x"), "is missing"),
        (lambda record, files: record["examinations"][0].pop("method"), "damaged"),
        (raised_ratio, "changed after it was exported"),
    ],
)
def test_a_bad_archive_is_refused_and_leaves_nothing(change, told, archive, client, data_folder):
    with altered(archive, change).open("rb") as file:
        assert told in client.post("/api/cases/import/", {"file": file}).json()["detail"]
    assert Case.objects.count() == len(list(data_folder.glob("cases/*"))) == 1


STORED = (ROOT / "tests/formats/synthetic-case-1.zip").read_bytes()
FILES = unzipped(STORED)


@settings(sharing_fixtures, max_examples=40)
@given(edited(json.loads(FILES["case.json"])))
def test_a_change_to_any_value_of_the_record_is_noticed(db, tmp_path, record):
    (tmp_path / "a.zip").write_bytes(zipped(FILES | {"case.json": json.dumps(record)}))
    with suppress(InputError), opened(tmp_path / "a.zip", "a.zip") as found:
        assert found.faults


@sharing_fixtures
@given(damaged(STORED))
@example(data=STORED[:100] + STORED[109:])
def test_a_damaged_archive_opens_with_every_file_intact_or_says_so(db, tmp_path, data):
    (tmp_path / "a.zip").write_bytes(data)
    with suppress(InputError), opened(tmp_path / "a.zip", "a.zip") as found:
        files = {f"files/{own.name}": own.read_bytes() for own in found.folder.iterdir()}
        assert found.faults or files | {"case.json": FILES["case.json"]} == FILES
