import io
import tarfile
import tempfile
import unicodedata
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from corpus.importing.archives import unpack
from corpus.importing.sources import Source
from tests.values import damaged, zipped

FILES = {"box/a.png": b"first" * 50, "b.png": b"second" * 50}
WORDS = st.text("aé文 1", min_size=1, max_size=4)


def tarred(files):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w:xz", preset=0) as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return data.getvalue()


def unpacked(name, data):
    """Map the name of each member to its content, or to None if a fault is reported."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, name)
        path.write_bytes(data)
        members = unpack(Source(name, path), "", Path(folder, "members"))
        return {
            member.name: None if member.fault else member.path.read_bytes()
            for member in members
            if not member.is_litter
        }


@given(
    st.lists(WORDS, min_size=1, max_size=3),
    st.sampled_from(["", "./", "/"]),
    st.sampled_from("/\\"),
    st.sampled_from(["NFC", "NFD"]),
    st.sampled_from([("a.ZIP", zipped), ("a.tar.xz", tarred)]),
)
def test_a_member_has_one_name_whatever_system_packed_it(parts, start, slash, form, kind):
    name, pack = kind
    spelt = unicodedata.normalize(form, start + slash.join(parts))
    assert unpacked(name, pack({spelt: b"ink"})) == {"/".join(parts): b"ink"}


@given(damaged(zipped(FILES)))
def test_a_damaged_zip_gives_true_files_or_reports_them(data):
    assert {*unpacked("a.zip", data).values()} <= {*FILES.values(), None}
