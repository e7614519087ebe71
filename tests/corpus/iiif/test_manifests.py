import html
from contextlib import suppress

from hypothesis import given
from hypothesis import strategies as st

from corpus.iiif.manifests import Leaf, parse
from rex.errors import InputError
from tests.values import edited


def second(label):
    image = {"resource": {"@id": "image", "service": {"@id": "service"}}}
    canvas = {"@id": "canvas", "label": label, "images": [image]}
    return {"@type": "sc:Manifest", "label": label, "sequences": [{"canvases": [canvas]}]}


def third(label):
    image = {"body": {"id": "image", "service": [{"id": "service"}]}}
    canvas = {"id": "canvas", "label": label, "items": [{"items": [image]}]}
    return {"type": "Manifest", "label": label, "items": [canvas]}


@given(st.sampled_from([second, third]), st.lists(st.text("aé文<&;1", min_size=1)), st.data())
def test_any_label_reads_back_from_either_version(version, words, data):
    text = html.escape(label := " ".join(words))
    spellings = [
        f"<p>{text.replace(' ', '<br/>')}</p>",
        [{"@value": "Blatt", "@language": "de"}, {"@value": text, "@language": "en-GB"}],
        {"de": ["Blatt"], "en": [text]},
        {"none": [text]},
    ]
    found = parse(version(data.draw(st.sampled_from(spellings))), "address")
    assert (found.label, found.leaves) == (label, [Leaf(1, "canvas", label, "image", "service")])


@given(edited(second("1r")) | edited(third({"en": ["1r"]})))
def test_a_manifest_with_any_value_changed_can_be_stored_or_is_refused(document):
    with suppress(InputError):
        for own in parse(document, "address").leaves:
            assert b"\0" not in (own.canvas + own.label + own.image + own.service).encode()
