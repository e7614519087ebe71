import io
import json
import zipfile

import pytest
from django.contrib.auth.models import User
from django.test import Client

from corpus.models import Collection
from tests.pages import by_writer
from tests.pdfs import text_of
from verification.models import Case

NOTES, NAME = "The nephew did it", "Quillon"


def record_in(response):
    return zipfile.ZipFile(io.BytesIO(response.getvalue())).read("case.json").decode()


def logged_in(name):
    browser = Client()
    browser.force_login(User.objects.create(username=name))
    return browser


@pytest.fixture
def shared_case(case, client, imported, scans):
    """Examined against a private population, with the owner's and a viewer's browser."""
    for number in range(16):
        by_writer(10 + number // 2, number % 2).save(scans / f"{number}.png")
    rows = [f"{number}.png,{NAME}{number // 2}" for number in range(16)]
    (scans / "labels.csv").write_text("\n".join(["file,writer", *rows]))
    examination = case.filled("page", population=imported(scans).collection.pk, writer=f"{NAME}3")
    client.patch(case.address, {"notes": NOTES}, "application/json")
    owner, viewer = logged_in("owner"), logged_in("viewer")
    for model in (Case, Collection):
        model.objects.update(owner=User.objects.get(username="owner"))
    Case.objects.get().viewers.add(User.objects.get(username="viewer"))
    return examination, owner, viewer


def everything_seen(browser, examination):
    case, report = examination["case"], f"/api/examinations/{examination['id']}/report/"
    addresses = [
        *(f"/cases/{case}/{page}" for page in ("", "log/", "chart/")),
        *(f"/api/cases/{path}" for path in ("", f"{case}/", f"{case}/log/")),
        f"/results/{examination['results'][0]['id']}/",
        f"/api/examinations/{examination['id']}/",
        f"{report}json/",
    ]
    seen = [browser.get(address).text for address in addresses]
    seen.append(text_of(browser.get(f"{report}pdf/").content))
    seen.append(record_in(browser.get(f"/api/cases/{case}/archive/?notes=true")))
    return "\n".join(seen)


def test_a_viewer_sees_neither_the_notes_nor_a_private_populations_names(shared_case):
    examination, owner, viewer = shared_case
    by_owner, by_viewer = (everything_seen(browser, examination) for browser in (owner, viewer))
    assert (NOTES in by_owner, NAME in by_owner) == (True, True)
    assert (NOTES in by_viewer, NAME in by_viewer) == (False, False)
    assert "a writer whose name is private" in by_viewer
    Collection.objects.update(public=True)
    assert NAME in everything_seen(viewer, examination)


def test_an_archive_has_the_notes_only_if_asked_and_imports_either_way(case, client, scans, rex):
    case.filled("csv")
    client.patch(case.address, {"notes": NOTES}, "application/json")
    address = case.address
    for query, notes in (("?notes=true", NOTES), ("", ""), ("?notes=true", "")):
        archive = scans / "case.zip"
        archive.write_bytes(client.get(f"{address}archive/{query}").getvalue())
        record = zipfile.ZipFile(archive).read("case.json").decode()
        assert (json.loads(record)["notes"], NOTES in record) == (notes, bool(notes))
        with archive.open("rb") as file:
            copy = client.post("/api/cases/import/", {"file": file}).json()
        assert copy["notes"] == notes
        address = f"/api/cases/{copy['id']}/"
    assert rex.run("reproduce", archive).returncode == 0
