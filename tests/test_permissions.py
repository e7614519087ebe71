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
FILLING = {
    **dict.fromkeys(["level", "column", "row", "number", "question"], 0),
    **dict.fromkeys(["token", "key", "secret", "digest", "name"], "x"),
    "layer": "scan",
    "use": "include",
}
SEARCHES = {"similar", "api-similar", "api-drawn"}  # posted to, and change nothing
LEAVING = {"leave-collection", "leave-case"}  # by which a viewer would lose all the rest


def addresses(patterns=None):
    for own in get_resolver().url_patterns if patterns is None else patterns:
        if isinstance(own, URLResolver):
            yield from addresses(own.url_patterns)
        else:
            yield own


def address_of(pattern):
    def filled(key):
        if key == "pk":
            return RULES[pattern.name].model.objects.first().pk
        return FILLING.get(key) if key in FILLING else re.search(r"(csv|json)", text)[0]

    text = pattern.pattern.regex.pattern
    if pattern.name == "example":
        return reverse("example", args=["slant", "low"])
    return reverse(
        pattern.name, kwargs={key: filled(key) for key in pattern.pattern.regex.groupindex}
    )


@pytest.fixture
def people(letters, case):
    """One row of every kind, which all belong to the owner, and a client for each person."""
    case.filled("csv")
    job, document = letters.imports.get().job, letters.documents.first()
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
    assert {own.name for own in addresses()} == RULES.keys()


def test_a_row_is_reached_only_by_those_it_is_shared_with(people):
    for pattern in (own for own in addresses() if "pk" in own.pattern.regex.groupindex):
        address = address_of(pattern)
        for method in ("GET", "POST", "PATCH", "DELETE")[: 1 if pattern.name in LEAVING else 4]:
            got = {
                name: people[name].generic(method, address).status_code
                for name in ("nobody", "outsider", "viewer")
            }
            assert got["nobody"] == (401 if address.startswith("/api/") else 302), address
            assert got["outsider"] == 404, address
            if method != "GET" and pattern.name not in SEARCHES:
                assert got["viewer"] == 403, address
        entitled = people["viewer" if pattern.name in LEAVING else "owner"]
        assert entitled.get(address).status_code not in (302, 401, 403), address
    for model in (Case, Collection):
        for name in ("owner", "viewer"):
            assert SECRET in people[name].get(model.objects.get().get_absolute_url()).text


def test_no_list_names_what_is_not_shared(people):
    lists = [address_of(own) for own in addresses() if "pk" not in own.pattern.regex.groupindex]
    showing = {
        name: [own for own in lists if SECRET.encode() in client.get(own).getvalue()]
        for name, client in people.items()
    }
    assert {"/", "/cases/", "/api/collections/", "/api/cases/"} <= {*showing["owner"]}
    assert showing["outsider"] == showing["nobody"] == []


def test_anothers_collection_cannot_be_named_in_a_request(people, letters):
    outsider = people["outsider"]
    own = Collection.objects.create(name="Own", owner=User.objects.get(username="outsider"))
    case = outsider.post("/api/cases/", {"title": "Own"}).json()["id"]
    for address in ("validations", "evaluations", "identifications"):
        assert outsider.post(f"/api/{address}/", {"collection": letters.pk}).status_code == 400
    refused = outsider.post(f"/api/cases/{case}/compare/", {"population": letters.pk})
    assert "does not exist" in refused.text
    asked = dict.fromkeys(("also", "other", "with"), letters.pk)
    asked |= dict.fromkeys(("document", "documents"), letters.documents.first().pk)
    for page in ("", "similar/", "compare/", "table/"):
        text = outsider.get(f"/collections/{own.pk}/{page}", asked).text
        assert not re.search(rf"{SECRET}|\b[a-d]\d*\.png", text), page


def test_an_import_goes_to_anothers_collection_only_by_its_id(people, letters, scans):
    def send(name, **given):
        with (scans / "a.png").open("rb") as file:
            return people[name].post("/api/imports/", given | {"files": file}).json()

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
    assert [people[name].get(document).status_code for name in ("nobody", "outsider")] == [200] * 2
    assert [people[name].patch(document).status_code for name in ("nobody", "outsider")] == [
        401,
        403,
    ]
    people["owner"].post(
        f"/collections/{letters.pk}/share/", {"name": "Outsider", "level": "editors"}
    )
    assert (
        people["outsider"].patch(document, {"writer": "Cy"}, "application/json").status_code == 200
    )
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
    case, document = Case.objects.get(), letters.documents.first()
    pages = [own.get_absolute_url() for own in (letters, document, case)]
    pages += [f"{pages[0]}{own}/" for own in ("hands", "evaluate", "changes")]
    controls = r"data-delete|type=\"file\"|id=\"(start|examine)\"|/(manage|prepare|share)/"
    for page in pages:
        offered = [
            bool(re.search(controls, people[own].get(page).text)) for own in ("owner", "viewer")
        ]
        assert offered == [True, False], page
    for page in (pages[0], pages[2]):
        people["viewer"].post(f"{page}leave/")
        assert people["viewer"].get(page).status_code == 404


def test_commands_tell_owners_apart(people, letters):
    other = Collection.objects.create(name=SECRET, owner=User.objects.get(username="outsider"))
    with pytest.raises(InputError, match=f"outsider/{SECRET}"):
        find_collection(SECRET)
    assert [find_collection(f"{own}/{SECRET}") for own in ("owner", "outsider")] == [letters, other]
