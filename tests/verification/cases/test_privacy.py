import io
import json
import zipfile

import pytest
from django.contrib.auth.models import User
from django.test import Client

from corpus.models import Collection
from tests.cases import import_archive, save_population
from tests.pdfs import text_of
from verification.models import Case

NOTES = "The nephew did it"
NAME = "Quillon"  # Every name in the population begins with it.


def record_in(response):
    return zipfile.ZipFile(io.BytesIO(response.getvalue())).read("case.json").decode()


def logged_in(name):
    browser = Client()
    browser.force_login(User.objects.create(username=name))
    return browser


@pytest.fixture
def shared_case(case, client, imported, scans):
    """An examination against a private population, the owner's browser, and a viewer's."""
    save_population(scans, NAME)
    examination = case.filled("page", population=imported(scans).collection.pk, writer=f"{NAME}3")
    client.patch(case.address, {"notes": NOTES}, "application/json")
    owner, viewer = logged_in("owner"), logged_in("viewer")
    for model in (Case, Collection):
        model.objects.update(owner=User.objects.get(username="owner"))
    Case.objects.get().viewers.add(User.objects.get(username="viewer"))
    return examination, owner, viewer


def everything_seen(browser, examination):
    """Return the text of every page, API answer, report and archive of the case."""
    case = examination["case"]
    report = f"/api/examinations/{examination['id']}/report/"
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
    by_owner = everything_seen(owner, examination)
    by_viewer = everything_seen(viewer, examination)
    for secret in (NOTES, NAME):
        assert secret in by_owner
        assert secret not in by_viewer
    assert "a writer whose name is private" in by_viewer
    Collection.objects.update(public=True)
    assert NAME in everything_seen(viewer, examination)


def test_an_archive_has_the_notes_only_if_asked_and_imports_either_way(case, client, scans, rex):
    case.filled("csv")
    client.patch(case.address, {"notes": NOTES}, "application/json")
    address = case.address
    # Each round exports the copy that the last one imported, so the third has no notes to give.
    for query, notes in (("?notes=true", NOTES), ("", ""), ("?notes=true", "")):
        archive = scans / "case.zip"
        archive.write_bytes(client.get(f"{address}archive/{query}").getvalue())
        record = zipfile.ZipFile(archive).read("case.json").decode()
        assert json.loads(record)["notes"] == notes
        assert (NOTES in record) == bool(notes)
        copy = import_archive(client, archive)
        assert copy["notes"] == notes
        address = f"/api/cases/{copy['id']}/"
    assert rex.run("reproduce", archive).returncode == 0
