import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.iiif.manifests import parse
from corpus.iiif.sizes import image_address
from corpus.importing import report
from corpus.importing.start import import_address
from corpus.models import Document
from rex.errors import InputError
from rex.site.background import jobs
from tests.needs import real
from tests.values import JSON


@pytest.fixture
def fetched(data_folder):
    def run(address, leaves=""):
        jobs.run((task := import_address(address, None, leaves)).job.pk)
        task.job.refresh_from_db()
        assert task.job.state == "done", task.job.message
        return task

    return run


@pytest.mark.parametrize(
    ("name", "leaves", "label", "kept"),
    [
        (
            "YaleCanterburyTalesV3ProviderNoLogo",
            "1r-2r",
            "1r",
            {"attribution": "Yale University Library"},
        ),
        ("horriblemurders", "2-4", "", {"rights": "http://creativecommons.org/about/pdm"}),
        ("wellcomeapocalypse", "1,5-6", "", {"wellcome identifier": "MS.49"}),
        ("qatar-right-to-left", "1-3", "", {"الأصل محفوظ في": "المكتبة البريطانية: مخطوطات شرقية"}),
    ],
)
def test_real_manifests_import_with_their_order_metadata_and_rights(
    name, leaves, label, kept, library, fetched
):
    address = library.publish("/m.json", real(f"formats/iiif/{name}.json").read_text("utf-8"))
    documents = list(fetched(address, leaves).collection.documents.order_by("file"))
    assert len(documents) == 3
    assert documents[0].metadata.items() >= (kept | {"manifest": address}).items()
    assert documents[0].metadata.get("folio", "") == label
    assert sum("/full/2400,/0/default.jpg" in path for path, _ in library.asked) == 3


def test_a_collection_is_followed_and_a_dead_member_stops_nothing(library, fetched):
    address = library.publish(
        "/c.json", real("formats/iiif/members-collection.json").read_text("utf-8")
    )
    library.manifest("/concern/scanned_resources/jw827b826/manifest", ["1r"])
    task = fetched(address)
    assert [own.file for own in task.collection.documents.all()] == ["MS 1/0001 1r"]
    assert [own.cause for own in report.skipped(task)] == ["the server answered 404 Not Found"]


def test_it_waits_when_asked_reports_a_dead_image_and_resumes(library, fetched):
    address = library.manifest("/m", ["f. 9v", "f. 10r", "f. 10v", "f. 11r", "f. 11v"])
    library.answers = {"/m/1/full": [(429, {"Retry-After": 1})], "/m/2/full": [(404, {})]}
    task = fetched(address)
    assert [own.name for own in report.skipped(task)] == ["MS 1/0002 f. 10r"]
    first, again = (at for path, at in library.asked if path.startswith("/m/1/full"))
    assert (again - first >= 1, library.busiest <= 2) == (True, True)
    library.asked.clear()
    fetched(address)
    assert [path for path, _ in library.asked if "full" in path] == [
        "/m/2/full/2400,/0/default.jpg"
    ]
    assert Document.objects.count() == 5


def test_what_is_no_manifest_is_refused_at_once(library, data_folder):
    for text, cause in (
        ("<html>", "no JSON"),
        ("[1]", "not a IIIF"),
        ('{"type": "Image"}', "not a IIIF"),
    ):
        with pytest.raises(InputError, match=cause):
            import_address(library.publish("/x", text), None)
    with pytest.raises(InputError, match="No leaf is labelled 7r"):
        import_address(library.manifest("/m", ["1r"]), None, "7r")


def test_a_manifest_cannot_name_a_file_of_this_machine(library, fetched, scans):
    canvas = {"id": "c", "items": [{"items": [{"body": {"id": (scans / "a.png").as_uri()}}]}]}
    task = fetched(library.publish("/m", json.dumps({"type": "Manifest", "items": [canvas]})))
    assert "does not begin with http" in report.skipped(task).get().cause


THIRD = {"@context": "http://iiif.io/api/image/3/context.json", "width": 6000, "height": 8000}
SIZES = [{"width": 750, "height": 1000}, {"width": 3000, "height": 4000}]


@pytest.mark.parametrize(
    ("info", "size"),
    [
        (THIRD | {"profile": "level1"}, "2400,"),
        (THIRD | {"profile": "level1", "maxWidth": 2000}, "1500,"),
        (THIRD | {"profile": "level2", "maxArea": 3_000_000}, "1500,"),
        (THIRD | {"profile": "level0", "sizes": SIZES}, "3000,4000"),
        (THIRD | {"profile": "level0"}, "max"),
        ({"width": 900, "height": 1200, "profile": ["level2.json"]}, "full"),
        ({"width": 6000, "height": 8000, "profile": ["level1.json", {"maxWidth": 1000}]}, "750,"),
    ],
)
def test_a_service_is_asked_for_a_size_that_it_offers(info, size):
    assert image_address("s", info) == f"s/full/{size}/0/default.jpg"


@given(
    st.dictionaries(
        st.sampled_from(["items", "sequences", "label", "metadata", "rights", "members"]), JSON
    ),
    st.sampled_from(["Manifest", "sc:Collection"]),
)
def test_any_json_is_read_or_refused_by_name(document, kind):
    try:
        found = parse(document | {"type": kind}, "a")
    except InputError as error:
        assert "IIIF" in str(error)  # noqa: PT017
    else:
        assert all(isinstance(own.label + own.image + own.service, str) for own in found.leaves)
