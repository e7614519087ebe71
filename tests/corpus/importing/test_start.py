"""Which collection an import goes into."""

from corpus.models import Collection, Import
from rex.site.background import jobs
from tests.pages import save_pages


def collection_names():
    return list(Collection.objects.order_by("pk").values_list("name", flat=True))


def test_two_manifests_with_one_title_are_two_collections(library, client, data_folder):
    first, second = (library.manifest(path, ["1r", "1v"]) for path in ("/a", "/b"))
    for address, leaves in ((first, "1"), (second, "1"), (first, "2")):
        client.post("/api/imports/iiif/", {"address": address, "leaves": leaves})
    assert collection_names() == ["MS 1", "MS 1 (2)"]
    assert Import.objects.filter(collection__name="MS 1").count() == 2


def test_an_import_that_is_under_way_is_not_started_again(library, client, data_folder):
    address = {"address": library.manifest("/a", ["1r"])}
    first, second = (client.post("/api/imports/iiif/", address).json() for _ in range(2))
    assert first == second
    jobs.run(first["job"]["id"])
    assert client.post("/api/imports/iiif/", address).json()["id"] != first["id"]


def test_only_a_name_that_was_typed_adds_to_a_collection(client, data_folder, scans):
    save_pages(scans, "a.png", "b.png")
    for fields in ({}, {}, {"folder": "box"}, {"folder": "box"}, {"collection": "box"}):
        with (scans / "a.png").open("rb") as first, (scans / "b.png").open("rb") as second:
            client.post("/api/imports/", fields | {"files": [first, second]})
    assert collection_names() == ["My scans", "My scans (2)", "box", "box (2)"]
