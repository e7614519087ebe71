import io
from concurrent.futures import ThreadPoolExecutor

import pytest
import urllib3
from django.test import Client
from PIL import Image

from corpus.models import Activity
from tests.pages import by_writer
from tests.processes import wait_for
from tests.signatures import save
from tests.stored import stored_below


def photo(writer):
    """On its side, as a phone stores it, with where it was taken."""
    exif = Image.Exif()
    exif.update({0x0112: 6, 0x010F: "Phonemaker"})
    exif.get_ifd(0x8825)[2] = (46.0, 57.0, 0.0)
    image = by_writer(writer, 0, slant=20).convert("RGB").rotate(90, expand=True)
    image.save(file := io.BytesIO(), "JPEG", exif=exif, comment="Phonemaker")
    return file.getvalue()


def test_thirty_photos_arrive_at_once_and_the_network_reaches_nothing_else(rex):
    http, photos = urllib3.PoolManager(maxsize=30, retries=False), [*map(photo, range(30))]
    with rex.serving() as server:
        own = server.send("POST", "gatherings/", name="7b")
        assert own["links"] == []
        [link] = server.send("PATCH", f"gatherings/{own['id']}/", open=True)["links"]
        door = link.split("/join/")[0]
        assert door != server.address

        def upload(number, pseudonym=""):
            name = pseudonym or f"Fox {number}"
            fields = {"pseudonym": name, "photo": ("IMG_Ann.jpg", photos[number])}
            return http.request("POST", link, fields=fields, headers={"Host": "192.168.1.5"})

        with ThreadPoolExecutor(30) as pool:
            sent = list(pool.map(upload, range(30)))
        assert [one.status for one in sent] == [302] * 30
        assert "29 others" in http.request("GET", door + sent[0].headers["Location"]).data.decode()
        assert "Fox 0 already" in upload(1, "Fox 0").data.decode()
        assert upload(0).headers["Location"] == sent[0].headers["Location"]
        documents = server.api(f"collections/{own['collection']}/documents/")["results"]
        assert sum(one["values"]["slant"] for one in documents) / 30 == pytest.approx(20, abs=4)
        stored = b"".join(file.read_bytes() for file in rex.data.rglob("*") if file.is_file())
        assert (b"Phonemaker" in stored, b"IMG_Ann" in stored) == (False, False)
        for path in (
            "/",
            "/api/collections/",
            "/documents/1/sample.jpg",
            "/join/guess/",
            link[len(door) :] + "2:x/",
        ):
            assert http.request("GET", door + path).status == 404

        def is_shut():
            try:
                return not http.request("GET", link)
            except urllib3.exceptions.HTTPError:
                return True

        server.send("DELETE", f"gatherings/{own['id']}/")
        wait_for(is_shut, 10)
        assert not stored_below(rex.data, "originals")


def test_a_class_is_closed_until_it_is_opened_and_after_its_time(client, data_folder):
    own = client.post("/api/gatherings/", {"name": "7b"}).json()
    link = f"/join/{Activity.objects.get().token}/"
    assert client.get(link).status_code == 404
    client.patch(f"/api/gatherings/{own['id']}/", {"open": True}, "application/json")
    assert client.get(link).status_code == 200
    Activity.objects.update(open_until="2020-01-01T00:00Z")
    assert client.get(link).status_code == 404


@pytest.mark.parametrize("kind", ["hands", "signatures"])
def test_a_quiz_counts_both_kinds_of_error(kind, imported, scans, client):
    rows = ["file,writer,kind"]
    for writer, number in ((writer, number) for writer in (0, 1, 8) for number in range(7)):
        file = scans / f"{writer}-{number}.png"
        by_writer(writer, number).save(file) if kind == "hands" else save(
            file, writer, number, number > 4
        )
        rows.append(f"{file.name},{writer},{'Forged' if number > 4 else 'genuine'}")
    (scans / "labels.csv").write_text("\n".join(rows))
    given = {"collection": imported(scans).collection_id, "kind": kind, "count": 4}
    address = f"/api/gatherings/{client.post('/api/gatherings/quiz/', given).json()['id']}/"
    [link] = client.patch(address, {"open": True}, "application/json").json()["links"]
    assert "Rex:" not in client.get(link).text
    truth = [own["same"] for own in Activity.objects.get().questions]
    marks = client.post(
        link, {str(at): "yes" if own else "no" for at, own in enumerate(truth)}, follow=True
    )
    assert "You got 4 of 4" in marks.text
    assert "You got 4 of 4" in client.post(link, dict.fromkeys("0123", "no"), follow=True).text
    another_student = Client()
    another_student.post(link, dict.fromkeys("0123", "yes"))
    errors = client.get(address).json()["outcome"]["errors"]
    assert [own["people"] for own in errors] == [0] * any(truth) + [0.5] * (not all(truth))
    assert all(own["rex"] <= 0.5 for own in errors)
