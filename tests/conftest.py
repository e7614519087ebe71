import os

import hypothesis
import pytest
from django.test import Client

from tests.browsers import admitted
from tests.processes import Rex
from tests.servers import emptied, empty_bucket

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis.settings.load_profile("seeded")

SERVER_VARIABLES = ("REX_DATABASE_URL", "REX_REDIS_URL", "REX_BUCKET")
SERVERS = {}  # the values of those variables, when `tests.servers` runs the tests


def pytest_configure():
    """No test may touch the real data folder of whoever runs it."""
    from django.conf import settings

    settings.SECRET_KEY = "for tests"
    settings.DATA_DIR = None
    for name in SERVER_VARIABLES:
        if name in os.environ:
            SERVERS[name] = os.environ.pop(name)
    if SERVERS and not os.environ.get("REX_TEST_SERVERS"):
        raise pytest.UsageError(f"Tests empty what they use. Unset {', '.join(SERVERS)} first.")
    os.environ["REX_CLASS_INTERFACE"] = "127.0.0.1"


def pytest_collection_modifyitems(items):
    """Mark the tests that CI runs again on PostgreSQL, Redis and S3."""
    for item in items:
        uses_storage = "db" in item.fixturenames or "rex" in item.fixturenames
        is_exempt = "journeys" in item.path.parts or "real" in item.path.parts
        if uses_storage and not is_exempt:
            item.add_marker("stores")


@pytest.fixture
def rex(tmp_path):
    """The real command, on a new installation whose folder has an awkward name."""
    variables = emptied(SERVERS) if SERVERS else {}
    return Rex(tmp_path / "data; of é rex", variables=variables)


@pytest.fixture
def client(db):
    """A browser that has opened the address which `rex serve` prints."""
    return admitted(Client())


@pytest.fixture
def scans(tmp_path):
    """An empty folder for files to import."""
    (tmp_path / "scans").mkdir()
    return tmp_path / "scans"


@pytest.fixture
def data_folder(db, settings, tmp_path):
    """An empty database and storage, for tests that run Rex in this process."""
    settings.DATA_DIR = settings.MEDIA_ROOT = tmp_path / "data"
    settings.DATA_DIR.mkdir()
    if settings.BUCKET:
        empty_bucket()
    return settings.DATA_DIR


@pytest.fixture
def imported(data_folder):
    """Import a path in this process, and return the finished import."""
    from corpus.importing.start import import_path
    from corpus.models import Import
    from rex.site.background import jobs

    def run(path, name="letters", **options):
        task = import_path(path, name, **options)
        jobs.run(task.job.pk)
        return Import.objects.get(pk=task.pk)

    return run


@pytest.fixture
def letters(imported, scans):
    """Five pages that lean from -20 to 20 degrees, with labels."""
    from tests.pages import save_pages

    save_pages(scans, "a.png", "b.png", "c.png", "d10.png", "d9.png")
    (scans / "labels.csv").write_text(
        "file,writer,place,age\na.png,Ann,Bern,7\nb.png,Ann,Basel,30\nc.png,Bo,Bern,61\n"
    )
    return imported(scans).collection


@pytest.fixture
def box_of_hands(scans):
    """Four writers with three pages each. The first page of three of them is labelled.

    Synthetic hands share two fonts, so the stranger is one that is no near copy of another.
    """
    from tests.pages import by_writer

    for initial, writer in {"w": 0, "x": 1, "y": 2, "z": 8}.items():
        for sheet in range(3):
            by_writer(writer, sheet).save(scans / f"{initial}{sheet}.png")
    (scans / "labels.csv").write_text("file,writer\nw0.png,W\nx0.png,X\ny0.png,Y\n")
    return scans


@pytest.fixture
def library():
    """A library's IIIF server on loopback."""
    from tests.library import serving

    with serving() as server:
        yield server


@pytest.fixture
def case(client, data_folder, tmp_path):
    """A new case, with methods that work on it through the API."""
    from tests.cases import OpenCase

    (tmp_path / "exhibits").mkdir()
    return OpenCase(client, tmp_path / "exhibits")
