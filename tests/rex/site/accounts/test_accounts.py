import re

import pytest
from django.contrib.auth.models import User
from django.test import Client

from rex.site.accounts.tokens import invite
from rex.site.models import Invitation

PASSWORD = "a long quill pen"


@pytest.fixture(autouse=True)
def quick_hashes(settings):
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]


def join(client, link, name):
    return client.post(link, {"username": name, "password1": PASSWORD, "password2": PASSWORD})


def test_the_first_account_takes_over_and_an_invitation_works_once(letters, client):
    link = invite(administrator=False)
    assert join(client, link, "ann").status_code == 302
    letters.refresh_from_db()
    assert (letters.owner.username, letters.owner.is_superuser) == ("ann", True)
    assert join(Client(), link, "bo").status_code == 404
    other = Client()
    join(other, invite(administrator=False), "bo")
    assert "/invitation/" not in other.post("/account/", {"action": "invite"}).text
    assert "/invitation/" in client.post("/account/", {"action": "invite"}).text


def test_a_token_works_until_it_is_revoked(letters, client):
    join(client, invite(administrator=False), "ann")
    page = client.post("/account/", {"action": "token", "name": "script"}).text
    token = re.search(r"again: ([^<]+)", page)[1]
    program = Client(enforce_csrf_checks=True, headers={"Authorization": f"Bearer {token}"})
    assert program.post("/api/cases/", {"title": "x"}).status_code == 201
    assert program.get("/account/").status_code == 404
    assert "already" in client.post("/account/", {"action": "token", "name": "script"}).text
    client.post("/account/", {"action": "revoke", "id": User.objects.get().tokens.get().pk})
    assert program.get("/api/collections/").status_code == 401


def test_only_an_administrator_closes_an_account_or_cancels_a_link(db, client):
    join(client, invite(administrator=False), "ann")
    other = Client()
    join(other, invite(administrator=False), "Bo")
    ann, bo = User.objects.order_by("pk").values_list("pk", flat=True)
    other.post("/account/", {"action": "close", "id": ann})
    client.post("/account/", {"action": "close", "id": bo})
    assert client.get("/account/").status_code == 200
    assert other.get("/account/").status_code == 302
    client.post("/account/", {"action": "reopen", "id": bo})
    assert Client().post("/login/", {"username": "bo", "password": PASSWORD}).status_code == 302
    link = invite(administrator=False)
    client.post("/account/", {"action": "uninvite", "id": Invitation.objects.get().pk})
    assert Client().get(link).status_code == 404


def test_guessing_a_password_is_stopped(db, client):
    User.objects.create_user("ann", password=PASSWORD)

    def log_in(password):
        return client.post("/login/", {"username": "ann", "password": password}).status_code

    assert log_in("wrong") == 200
    assert log_in(PASSWORD) == 302  # This forgets the failure.
    for _ in range(10):
        assert log_in("wrong") == 200
    assert log_in(PASSWORD) == 429


def test_without_accounts_a_proxy_is_refused(db, client):
    assert client.get("/", headers={"X-Forwarded-For": "192.0.2.1"}).status_code == 403
