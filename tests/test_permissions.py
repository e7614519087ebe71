"""Every address, as its owner, a viewer, an outsider and nobody."""

import re
import uuid
from functools import partial

import pytest
from django.contrib.auth.models import User
from django.test import Client
from django.urls import URLResolver, get_resolver, reverse

from corpus.collections import find_collection
from corpus.models import Activity, Collection, Edit, Suggestion
from rex.errors import InputError
from rex.site.accounts.authorization import all_rules
from rex.site.models import Job
from verification.models import Case, Crop, Exhibit, Run, SignatureEvaluation

RULES = all_rules()
SECRET = "Hidden-7f3"
PLACEHOLDERS = {
    **dict.fromkeys(["level", "column", "row", "number", "question"], 0),
    **dict.fromkeys(["token", "key", "secret", "digest", "name"], "x"),
    "layer": "scan",
    "use": "include",
}
SEARCHES = {"similar", "api-similar", "api-drawn"}  # posted to, and change nothing
LEAVING = {"leave-collection", "leave-case"}  # by which a viewer would lose all the rest


def all_patterns(resolver=None):
    for entry in (resolver or get_resolver()).url_patterns:
        if isinstance(entry, URLResolver):
            yield from all_patterns(entry)
        else:
            yield entry


def names_a_row(pattern):
    return "pk" in pattern.pattern.regex.groupindex


def address_of(pattern):
    """Return an address that matches the pattern, for the first row of its model."""
    if pattern.name == "example":
        return reverse("example", args=["slant", "low"])
    regex = pattern.pattern.regex
    arguments = {}
    for parameter in regex.groupindex:
        if parameter == "pk":
            arguments[parameter] = RULES[pattern.name].model.objects.first().pk
        elif parameter in PLACEHOLDERS:
            arguments[parameter] = PLACEHOLDERS[parameter]
        else:  # It is a file format, and the pattern lists the choices.
            arguments[parameter] = re.search(r"csv|json", regex.pattern)[0]
    return reverse(pattern.name, kwargs=arguments)


@pytest.fixture
def people(letters, case):
    """One row of every kind, which all belong to the owner, and a client for each person."""
    case.filled("csv")
    job = letters.imports.get().job
    document = letters.documents.first()
    Edit.objects.create(collection=letters, what=SECRET)
    Activity.objects.create(collection=letters)
    Run.objects.create(collection=letters, job=job, method="cotraining")
    Suggestion.objects.create(
        document=document, job=job, confidence=1, stranger=0, none_of_these=False, informative=0
    )
    SignatureEvaluation.objects.create(job=job, staging=uuid.uuid4())
    Crop.objects.create(exhibit=Exhibit.objects.first(), row="a", box=[0, 0, 1, 1])
    users = {name: User.objects.create(username=name) for name in ("owner", "viewer", "outsider")}
    Collection.objects.update(name=SECRET, owner=users["owner"])
    for model in (Case, Job):
        model.objects.update(title=SECRET, owner=users["owner"])
    for model in (Case, Collection):
        model.objects.get().viewers.add(users["viewer"])
    clients = {name: Client(raise_request_exception=False) for name in (*users, "nobody")}
    for name, user in users.items():
        clients[name].force_login(user)
    return clients


def test_every_address_has_a_rule():
    assert {pattern.name for pattern in all_patterns()} == RULES.keys()


def test_a_row_is_reached_only_by_those_it_is_shared_with(people):
    for pattern in filter(names_a_row, all_patterns()):
        address = address_of(pattern)
        methods = ["GET"] if pattern.name in LEAVING else ["GET", "POST", "PATCH", "DELETE"]
        for method in methods:
            statuses = {
                name: people[name].generic(method, address).status_code
                for name in ("nobody", "outsider", "viewer")
            }
            assert statuses["nobody"] == (401 if address.startswith("/api/") else 302), address
            assert statuses["outsider"] == 404, address
            if method != "GET" and pattern.name not in SEARCHES:
                assert statuses["viewer"] == 403, address
        entitled = people["viewer" if pattern.name in LEAVING else "owner"]
        assert entitled.get(address).status_code not in (302, 401, 403), address
    for model in (Case, Collection):
        for name in ("owner", "viewer"):
            assert SECRET in people[name].get(model.objects.get().get_absolute_url()).text


def test_no_list_names_what_is_not_shared(people):
    lists = [address_of(pattern) for pattern in all_patterns() if not names_a_row(pattern)]

    def showing_secret(name):
        client = people[name]
        return [address for address in lists if SECRET.encode() in client.get(address).getvalue()]

    showing = {name: showing_secret(name) for name in people}
    assert {"/", "/cases/", "/api/collections/", "/api/cases/"} <= set(showing["owner"])
    assert showing["outsider"] == showing["nobody"] == []


def test_anothers_collection_cannot_be_named_in_a_request(people, letters):
    outsider = people["outsider"]
    outsider_user = User.objects.get(username="outsider")
    outsiders_collection = Collection.objects.create(name="Own", owner=outsider_user)
    case = outsider.post("/api/cases/", {"title": "Own"}).json()["id"]
    for address in ("validations", "evaluations", "identifications"):
        assert outsider.post(f"/api/{address}/", {"collection": letters.pk}).status_code == 400
    refused = outsider.post(f"/api/cases/{case}/compare/", {"population": letters.pk})
    assert "does not exist" in refused.text
    query = dict.fromkeys(("also", "other", "with"), letters.pk)
    query |= dict.fromkeys(("document", "documents"), letters.documents.first().pk)
    for page in ("", "similar/", "compare/", "table/"):
        text = outsider.get(f"/collections/{outsiders_collection.pk}/{page}", query).text
        assert not re.search(rf"{SECRET}|\b[a-d]\d*\.png", text), page


def test_an_import_goes_to_anothers_collection_only_by_its_id(people, letters, scans):
    def send(name, **fields):
        with (scans / "a.png").open("rb") as file:
            return people[name].post("/api/imports/", fields | {"files": file}).json()

    letters.editors.add(User.objects.get(username="viewer"))
    assert send("viewer", collection=SECRET)["collection"] != letters.pk
    assert send("viewer", into=letters.pk)["collection"] == letters.pk
    assert "does not exist" in send("outsider", into=letters.pk)["into"][0]


def test_another_site_loads_only_a_public_manifest(people, letters, settings):
    settings.URL = "http://localhost"
    address = f"/api/collections/{letters.pk}/manifest.json"
    ask = partial(people["owner"].get, address, headers={"Sec-Fetch-Site": "same-site"})
    assert ask().status_code == 401
    Collection.objects.update(public=True)
    assert (ask().status_code, ask()["Access-Control-Allow-Origin"]) == (200, "*")


def test_a_public_collection_is_read_by_anyone_and_changed_by_no_one(people, letters):
    people["owner"].post(f"/collections/{letters.pk}/share/", {"public": "yes"})
    document = f"/api/documents/{letters.documents.first().pk}/"
    assert people["nobody"].get(document).status_code == 200
    assert people["outsider"].get(document).status_code == 200
    assert people["nobody"].patch(document).status_code == 401
    assert people["outsider"].patch(document).status_code == 403

    sharing = {"name": "Outsider", "level": "editors"}
    people["owner"].post(f"/collections/{letters.pk}/share/", sharing)
    edit = people["outsider"].patch(document, {"writer": "Cy"}, "application/json")
    assert edit.status_code == 200
    assert people["outsider"].delete(f"/api/collections/{letters.pk}/").status_code == 403


def test_a_name_typed_for_a_new_collection_never_adds_to_a_shared_one(people, scans):
    with (scans / "a.png").open("rb") as file:
        sent = people["owner"].post("/api/imports/", {"collection": SECRET, "files": file})
    assert "Others can see your collection" in sent.json()["detail"]


def test_a_deleted_page_is_not_given_to_viewers_within_its_file(people, letters):
    first = letters.documents.first()
    address = f"/documents/{first.pk}/original"
    assert people["viewer"].get(address).status_code == 200
    letters.documents.filter(pk=first.pk).update(pages=2)
    assert [people[name].get(address).status_code for name in ("viewer", "owner")] == [404, 200]


def test_a_viewer_is_offered_nothing_that_would_be_refused_and_can_leave(people, letters):
    collection_page = letters.get_absolute_url()
    case_page = Case.objects.get().get_absolute_url()
    pages = [collection_page, letters.documents.first().get_absolute_url(), case_page]
    pages += [f"{collection_page}{tab}/" for tab in ("hands", "evaluate", "changes")]
    controls = r"data-delete|type=\"file\"|id=\"(start|examine)\"|/(manage|prepare|share)/"
    for page in pages:
        assert re.search(controls, people["owner"].get(page).text), page
        assert not re.search(controls, people["viewer"].get(page).text), page
    for page in (collection_page, case_page):
        people["viewer"].post(f"{page}leave/")
        assert people["viewer"].get(page).status_code == 404


def test_commands_tell_owners_apart(people, letters):
    other = Collection.objects.create(name=SECRET, owner=User.objects.get(username="outsider"))
    with pytest.raises(InputError, match=f"outsider/{SECRET}"):
        find_collection(SECRET)
    assert [find_collection(f"{username}/{SECRET}") for username in ("owner", "outsider")] == [
        letters,
        other,
    ]
