"""Tests of a class: opening and closing it, and taking in its students' photos."""

import io
from concurrent.futures import ThreadPoolExecutor

import pytest
import urllib3
from PIL import Image

from corpus.models import Activity
from tests.pages import by_writer
from tests.processes import wait_for
from tests.stored import stored_below

ORIENTATION_TAG = 0x0112
MAKE_TAG = 0x010F
GPS_DIRECTORY = 0x8825
LATITUDE_TAG = 2
TURN_CLOCKWISE = 6


def photo(writer):
    """Return a JPEG as a phone stores it: on its side, and with where it was taken."""
    exif = Image.Exif()
    exif.update({ORIENTATION_TAG: TURN_CLOCKWISE, MAKE_TAG: "Phonemaker"})
    exif.get_ifd(GPS_DIRECTORY)[LATITUDE_TAG] = (46.0, 57.0, 0.0)
    image = by_writer(writer, 0, slant=20).convert("RGB").rotate(90, expand=True)
    file = io.BytesIO()
    image.save(file, "JPEG", exif=exif, comment="Phonemaker")
    return file.getvalue()


def test_thirty_photos_arrive_at_once_and_the_network_reaches_nothing_else(rex):
    http = urllib3.PoolManager(maxsize=30, retries=False)
    photos = [photo(writer) for writer in range(30)]
    with rex.serving() as server:
        activity = server.send("POST", "gatherings/", name="7b")
        assert activity["links"] == []
        [link] = server.send("PATCH", f"gatherings/{activity['id']}/", open=True)["links"]
        guest_address = link.split("/join/")[0]
        assert guest_address != server.address

        def upload(number, pseudonym=""):
            name = pseudonym or f"Fox {number}"
            fields = {"pseudonym": name, "photo": ("IMG_Ann.jpg", photos[number])}
            return http.request("POST", link, fields=fields, headers={"Host": "192.168.1.5"})

        with ThreadPoolExecutor(30) as pool:
            responses = list(pool.map(upload, range(30)))
        assert [response.status for response in responses] == [302] * 30
        first_page = responses[0].headers["Location"]
        assert "29 others" in http.request("GET", guest_address + first_page).data.decode()
        assert "Fox 0 already" in upload(1, "Fox 0").data.decode()
        assert upload(0).headers["Location"] == first_page
        documents = server.api(f"collections/{activity['collection']}/documents/")["results"]
        slants = [document["values"]["slant"] for document in documents]
        assert sum(slants) / 30 == pytest.approx(20, abs=4)
        stored = b"".join(file.read_bytes() for file in rex.data.rglob("*") if file.is_file())
        assert b"Phonemaker" not in stored
        assert b"IMG_Ann" not in stored
        for path in (
            "/",
            "/api/collections/",
            "/documents/1/sample.jpg",
            "/join/guess/",
            link.removeprefix(guest_address) + "2:x/",
        ):
            assert http.request("GET", guest_address + path).status == 404

        def is_shut():
            try:
                http.request("GET", link)
            except urllib3.exceptions.HTTPError:
                return True
            return False

        server.send("DELETE", f"gatherings/{activity['id']}/")
        wait_for(is_shut, 10)
        assert not stored_below(rex.data, "originals")


def test_a_class_is_closed_until_it_is_opened_and_after_its_time(client, data_folder):
    activity = client.post("/api/gatherings/", {"name": "7b"}).json()
    link = f"/join/{Activity.objects.get().token}/"
    assert client.get(link).status_code == 404
    client.patch(f"/api/gatherings/{activity['id']}/", {"open": True}, "application/json")
    assert client.get(link).status_code == 200
    Activity.objects.update(open_until="2020-01-01T00:00Z")
    assert client.get(link).status_code == 404
