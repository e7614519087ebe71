import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corpus.models import Collection
from rex.errors import InputError
from rex.site.data import backup, storage
from tests.values import damaged, edited, sharing_fixtures, unzipped, zipped

FILE = "originals/a"
TABLE = "rows/corpus_collection"


@pytest.fixture
def whole(transactional_db, data_folder, tmp_path):
    """The members, by name, of a sound backup with one collection and one file."""
    Collection.objects.create(name="Letters")
    storage.read_or_create(FILE, lambda: b"ink" * 100)
    backup.write(tmp_path / "whole.zip", lambda: [FILE])
    return unzipped((tmp_path / "whole.zip").read_bytes())


@settings(sharing_fixtures, max_examples=30)
@given(st.data())
def test_a_damaged_backup_restores_or_is_refused_and_leaves_no_row(whole, tmp_path, data):
    Collection.objects.all().delete()
    edited_rows = edited([json.loads(whole[TABLE])])
    with_edited_row = edited_rows.map(lambda rows: zipped(whole | {TABLE: json.dumps(rows[0])}))
    (tmp_path / "a.zip").write_bytes(data.draw(with_edited_row | damaged(zipped(whole))))
    try:
        backup.restore(tmp_path / "a.zip")
    except InputError:
        assert not Collection.objects.exists()
    else:
        assert Collection.objects.count() == 1


@pytest.mark.parametrize(
    "change",
    [
        {TABLE: "null"},
        {TABLE: '{"created": "soon"}'},
        {"files/": ""},
    ],
)
def test_a_backup_of_the_wrong_shape_is_refused_by_name(change, whole, tmp_path):
    Collection.objects.all().delete()
    (tmp_path / "a.zip").write_bytes(zipped(whole | change))
    with pytest.raises(InputError, match=r"a\.zip: it cannot be restored"):
        backup.restore(tmp_path / "a.zip")
