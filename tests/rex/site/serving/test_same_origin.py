import pytest
from django.test import Client

from corpus.models import Collection
from tests.browsers import admitted

SITE_ORIGIN = "http://testserver"


@pytest.fixture
def rename(data_folder):
    """Try to rename a collection with some headers, and return whether that worked."""
    collection = Collection.objects.create(name="old")
    client = admitted(Client(enforce_csrf_checks=True))

    def attempt(with_token=False, **headers):
        client.get("/")
        if with_token:
            headers["X-CSRFToken"] = client.cookies["rex_csrftoken"].value
        address = f"/api/collections/{collection.pk}/"
        client.patch(address, {"name": "new"}, "application/json", headers=headers)
        return Collection.objects.get().name == "new"

    return attempt


def test_only_its_own_pages_and_programs_change_anything(rename):
    assert not rename()
    assert not rename(Origin=SITE_ORIGIN)
    assert not rename(Origin="http://other.test", **{"X-Requested-With": "rex"})
    assert not rename(with_token=True, Origin=f"{SITE_ORIGIN}:9000")
    assert rename(with_token=True, Origin=SITE_ORIGIN)


def test_a_program_needs_one_header(rename):
    assert rename(**{"X-Requested-With": "rex"})


@pytest.mark.parametrize("path", ["/", "/api/collections/", "/static/icon.svg"])
def test_another_site_reads_nothing(client, data_folder, path):
    assert client.get(path, headers={"Host": "rebound.test"}).status_code == 400
    for site in ("cross-site", "same-site"):
        headers = {"Sec-Fetch-Site": site, "Sec-Fetch-Dest": "image"}
        assert client.get(path, headers=headers).status_code == 403
    linked = client.get(
        path, headers={"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}
    )
    assert linked.status_code == 200
    assert "Access-Control-Allow-Origin" not in linked.headers
