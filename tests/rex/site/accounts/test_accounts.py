import re

import pytest
from django.contrib.auth.models import User
from django.test import Client

from rex.errors import InputError
from rex.site.accounts import authorization
from rex.site.accounts.tokens import invite
from rex.site.models import Invitation
from rex.site.serving.outgoing import guarded_pool, is_allowed

PASSWORD = "a long quill pen"


@pytest.fixture(autouse=True)
def quick_hashes(settings):
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]


def join(client, link, name):
    return client.post(link, {"username": name, "password1": PASSWORD, "password2": PASSWORD})


def test_the_first_account_takes_over_and_an_invitation_works_once(letters, client):
    assert join(client, link := invite(False), "ann").status_code == 302
    letters.refresh_from_db()
    assert (letters.owner.username, letters.owner.is_superuser) == ("ann", True)
    assert join(Client(), link, "bo").status_code == 404
    join(other := Client(), invite(False), "bo")
    assert "/invitation/" not in other.post("/account/", {"action": "invite"}).text
    assert "/invitation/" in client.post("/account/", {"action": "invite"}).text


def test_a_token_works_until_it_is_revoked(letters, client):
    join(client, invite(False), "ann")
    page = client.post("/account/", {"action": "token", "name": "script"}).text
    program = Client(
        enforce_csrf_checks=True,
        headers={"Authorization": f"Bearer {re.search(r'again: ([^<]+)', page)[1]}"},
    )
    assert program.post("/api/cases/", {"title": "x"}).status_code == 201
    assert program.get("/account/").status_code == 404
    assert "already" in client.post("/account/", {"action": "token", "name": "script"}).text
    client.post("/account/", {"action": "revoke", "id": User.objects.get().tokens.get().pk})
    assert program.get("/api/collections/").status_code == 401


def test_only_an_administrator_closes_an_account_or_cancels_a_link(db, client):
    join(client, invite(False), "ann")
    join(other := Client(), invite(False), "Bo")
    ann, bo = User.objects.order_by("pk").values_list("pk", flat=True)
    other.post("/account/", {"action": "close", "id": ann})
    client.post("/account/", {"action": "close", "id": bo})
    assert [own.get("/account/").status_code for own in (client, other)] == [200, 302]
    client.post("/account/", {"action": "reopen", "id": bo})
    assert Client().post("/login/", {"username": "bo", "password": PASSWORD}).status_code == 302
    link = invite(False)
    client.post("/account/", {"action": "uninvite", "id": Invitation.objects.get().pk})
    assert Client().get(link).status_code == 404


def test_guessing_a_password_is_stopped(db, client):
    User.objects.create_user("ann", password=PASSWORD)
    guesses = ["wrong", PASSWORD, *["wrong"] * 10, PASSWORD]
    got = [client.post("/login/", {"username": "ann", "password": own}) for own in guesses]
    assert [own.status_code for own in got] == [200, 302, *[200] * 10, 429]


def test_too_many_requests_are_told_when_to_come_back(db, client, settings, monkeypatch):
    settings.URL = "http://localhost"
    monkeypatch.setattr(authorization, "RATE", 0.01)
    monkeypatch.setattr(authorization, "BURST", 2)
    got = [client.get("/api/descriptors/") for _ in range(3)]
    assert ([own.status_code for own in got], got[2]["Retry-After"]) == ([200, 200, 429], "100")


def test_a_stranger_cannot_send_a_large_body(db, client, settings):
    settings.URL = "http://localhost"
    assert client.post("/login/", CONTENT_LENGTH=str(1 << 30)).status_code == 413


def test_without_accounts_a_proxy_is_refused(db, client):
    assert client.get("/", headers={"X-Forwarded-For": "192.0.2.1"}).status_code == 403


def test_which_addresses_are_private(settings):
    settings.PRIVATE_ADDRESSES = ["10.1.0.0/16"]
    for address in ("127.0.0.1", "10.2.0.1", "::1", "::ffff:10.2.0.1", "64:ff9b::a02:1", "0.0.0.0"):
        assert not is_allowed("library", address)
    assert is_allowed("library", "10.1.2.3")


def test_a_private_server_is_reached_only_if_listed_and_not_by_a_redirect(library, settings):
    listed = library.address.replace("127.0.0.1", "localhost")
    library.answers["/moved"] = [(302, {"Location": f"{library.address}/secret"})]
    settings.PRIVATE_ADDRESSES = ["localhost"]
    for address in (f"{library.address}/secret", f"{listed}/moved"):
        with pytest.raises(InputError, match="private address"):
            guarded_pool().request("GET", address)
    assert [path for path, _ in library.asked] == ["/moved"]
