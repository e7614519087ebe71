import html
from contextlib import suppress

from hypothesis import given
from hypothesis import strategies as st

from corpus.iiif.manifests import Leaf, parse_manifest
from rex.errors import InputError
from tests.values import JSON, edited


def version_2(label):
    image = {"resource": {"@id": "image", "service": {"@id": "service"}}}
    canvas = {"@id": "canvas", "label": label, "images": [image]}
    return {"@type": "sc:Manifest", "label": label, "sequences": [{"canvases": [canvas]}]}


def version_3(label):
    image = {"body": {"id": "image", "service": [{"id": "service"}]}}
    canvas = {"id": "canvas", "label": label, "items": [{"items": [image]}]}
    return {"type": "Manifest", "label": label, "items": [canvas]}


@given(
    st.sampled_from([version_2, version_3]), st.lists(st.text("aé文<&;1", min_size=1)), st.data()
)
def test_any_label_reads_back_from_either_version(version, words, data):
    label = " ".join(words)
    text = html.escape(label)
    spellings = [
        f"<p>{text.replace(' ', '<br/>')}</p>",
        [{"@value": "Blatt", "@language": "de"}, {"@value": text, "@language": "en-GB"}],
        {"de": ["Blatt"], "en": [text]},
        {"none": [text]},
    ]
    manifest = parse_manifest(version(data.draw(st.sampled_from(spellings))), "address")
    assert (manifest.label, manifest.leaves) == (
        label,
        [Leaf(1, "canvas", label, "image", "service")],
    )


@given(edited(version_2("1r")) | edited(version_3({"en": ["1r"]})))
def test_a_manifest_with_any_value_changed_can_be_stored_or_is_refused(document):
    with suppress(InputError):
        for leaf in parse_manifest(document, "address").leaves:
            assert b"\0" not in (leaf.canvas + leaf.label + leaf.image + leaf.service).encode()


@given(
    st.dictionaries(
        st.sampled_from(["items", "sequences", "label", "metadata", "rights", "members"]), JSON
    ),
    st.sampled_from(["Manifest", "sc:Collection"]),
)
def test_any_json_is_read_or_refused_by_name(document, kind):
    try:
        manifest = parse_manifest(document | {"type": kind}, "a")
    except InputError as error:
        assert "IIIF" in str(error)  # noqa: PT017
    else:
        assert all(
            isinstance(leaf.label + leaf.image + leaf.service, str) for leaf in manifest.leaves
        )
