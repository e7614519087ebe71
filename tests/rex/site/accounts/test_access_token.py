import stat

import pytest
from django.test import Client

from tests.processes import Rex


@pytest.mark.parametrize("path", ["/", "/cases/", "/api/cases/", "/api/schema/", "/login/"])
def test_another_user_of_the_computer_gets_nothing(data_folder, path):
    for headers in ({}, {"Authorization": "Bearer guess"}, {"Authorization": "Bearer "}):
        assert Client().get(path, {"token": "guess"}, headers=headers).status_code == 401


def test_another_user_of_the_computer_cannot_delete(client, data_folder):
    case = client.post("/api/cases/", {"title": "Will"}).json()
    address = f"/api/cases/{case['id']}/"
    assert Client().delete(address, headers={"X-Requested-With": "me"}).status_code == 401
    assert client.get(address).status_code == 200


def test_the_token_becomes_a_cookie_and_leaves_the_address(data_folder, settings):
    browser = Client()
    response = browser.get("/cases/", {"page": 2, "token": settings.ACCESS_TOKEN})
    assert response["Location"] == "/cases/?page=2"
    assert browser.get("/cases/").status_code == 200
    settings.ACCESS_TOKEN = "of the next start"
    assert "rex serve" in browser.get("/cases/").text


@pytest.mark.embedded
def test_each_start_has_its_own_token_unless_one_is_fixed(rex):
    with rex.serving() as first, rex.serving() as second:
        assert len(first.token) > 30
        assert first.request("GET", "/api/cases/").status == 200
        second.token = first.token
        assert second.request("GET", "/api/cases/").status == 401
    with Rex(rex.data, variables={"REX_TOKEN": "mine"}).serving() as server:
        assert (server.token, server.api("cases/")) == ("mine", [])


@pytest.mark.embedded
def test_a_data_folder_that_is_open_to_all_keeps_its_database_private(rex):
    rex.data.mkdir(mode=0o755)
    with rex.serving():
        modes = {stat.S_IMODE(path.stat().st_mode) for path in rex.data.glob("rex.sqlite3*")}
    assert modes == {0o600}
