import io
import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.contrib.auth.models import User
from django.test import Client

from rex.site.accounts.tokens import invite
from rex.site.models import Receipt, Token
from rex.site.serving.idempotency import FIELD
from verification.models import Case

pytestmark = pytest.mark.usefixtures("data_folder")


def open_case(client, key, **texts):
    return client.post("/api/cases/", texts, headers={"Idempotency-Key": key})


def key_in(page):
    """Return the hidden idempotency field of the page's first form."""
    return {FIELD: re.search(f'name="{FIELD}" value="(.+?)"', page.text)[1]}


def test_a_call_that_is_sent_again_gets_the_first_answer(client):
    first, second = (open_case(client, "k", title="Will") for _ in range(2))
    assert (second.status_code, second.json()) == (201, first.json())
    assert Case.objects.count() == 1


def test_another_key_or_other_content_is_another_call(client):
    for key, title in (("k", "Will"), ("other", "Will"), ("k", "Deed"), ("", "Deed"), ("", "Deed")):
        open_case(client, key, title=title)
    assert Case.objects.count() == 5


def test_a_call_that_was_refused_can_be_tried_again(client):
    assert open_case(Client(), "k", title="Will").status_code == 401
    assert open_case(client, "k", title="Will").status_code == 201


def test_one_persons_answer_is_never_given_to_another():
    for name in ("ann", "bo"):
        browser = Client()
        browser.force_login(User.objects.create(username=name))
        open_case(browser, "k", title="Will")
    assert sorted(Case.objects.values_list("owner__username", flat=True)) == ["ann", "bo"]


def test_a_kept_answer_cannot_be_read(client):
    open_case(client, "k", title="Will", notes="The nephew did it")
    assert Receipt.objects.get().response.startswith(b"gAAAA")  # Fernet's mark
    assert b"nephew" not in Receipt.objects.get().response


def test_an_invitation_sent_twice_logs_in_though_the_first_answer_was_lost():
    link, password = invite(administrator=False), "a long and odd password"
    form = key_in(Client().get(link))
    form |= {"username": "ann", "password1": password, "password2": password}
    Client().post(link, form)
    browser = Client()
    browser.post(link, form)
    token_form = key_in(browser.get("/account/")) | {"action": "token", "name": "script"}
    first, second = (browser.post("/account/", token_form).text for _ in range(2))
    assert "Copy this token now" in first
    assert second == first
    assert Token.objects.count() == 1


def test_calls_that_arrive_together_are_done_once(rex):
    with rex.serving() as server, ThreadPoolExecutor(6) as pool:

        def send(_):
            headers = {"Idempotency-Key": "k"}
            return server.request("POST", "/api/cases/", headers, json={"title": "Will"}).json()

        assert {case["id"] for case in pool.map(send, range(6))} == {1}
        assert len(server.api("cases/")) == 1


def test_too_many_files_are_refused_in_the_same_words_with_a_key(client):
    files = [io.BytesIO(b"x") for _ in range(201)]
    refusal = client.post("/api/imports/", {"files": files}, headers={"Idempotency-Key": "k"})
    assert refusal.json() == {"detail": "Send at most 200 files to a request."}
