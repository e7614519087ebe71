import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from corpus.catalogue.catalogue import catalogue_of
from corpus.catalogue.folios import folio_in
from corpus.catalogue.query import Query
from corpus.search.query_parser import understand
from corpus.search.query_terms import SENSES
from tests.pages import page


@pytest.fixture
def catalogue(letters):
    letters.documents.filter(file="a.png").update(
        metadata={"date": "c. 1480", "place": "Sankt Gallen", "age": "7"},
        transcription="Dominus vobiscum",
    )
    letters.touch()
    return catalogue_of(letters)


def test_questions_become_filters_and_the_rest_is_named(catalogue):
    for question, filters, unknown in [
        ("very round, leaning left, before 1500", "min.roundness=93 max.slant=-5 to.date=1499", ""),
        (
            "Round and upright hands of the 15th century",
            "min.roundness=82 min.slant=-5 max.slant=5 from.date=1401 to.date=1500",
            "",
        ),
        ("not cramped, between 1400 and 1450", "max.density=2.65 from.date=1400 to.date=1450", ""),
        (
            "wide word spacing by Ann from sankt gallen",
            "min.word_spacing=2.1 is.writer=Ann is.place=Sankt_Gallen",
            "",
        ),
        ("slant over 20, age under 18", "min.slant=20 to.age=17", ""),
        ('leaning far right with "Dominus"', "min.slant=25 q=Dominus", ""),
        ("vobiscum, elegant", "q=vobiscum", "elegant"),
        ("wide", "", "wide"),
        ("doesn't lean right", "max.slant=5", ""),
        ("anything but round", "max.roundness=82", ""),
        ("never upright", "", "never upright"),
        ("slant more than 20 degrees to the left", "max.slant=-20", ""),
        ("left-handed", "", "left handed"),
        ("similar to a-000", "", "similar to a-000"),
        ("slanted", "", "slanted"),
        ("widely spaced words", "min.word_spacing=2.1", ""),
        ("round or angular", "", "round or angular"),
        ("not from Bern, not before 1500", "", "not from bern not before 1500"),
    ]:
        found = understand(question, catalogue)
        told = {
            f"{key}={own.replace(' ', '_')}"
            for key, own in found.parameters.items()
            if key not in ("by", "order")
        }
        assert (told, " ".join(found.unknown)) == (set(filters.split()), unknown), question
    assert understand("least round", catalogue).parameters == {"by": "roundness", "order": "asc"}
    assert understand("roundest first", catalogue).parameters == {
        "by": "roundness",
        "order": "desc",
    }


def test_like_this_page_but_rounder_is_a_search_for_similar_hands(letters, client):
    document = letters.documents.get(file="d9.png")
    asked = {"ask": "like this page, but rounder and more upright", "document": document.pk}
    found = client.get(f"/collections/{letters.pk}/", asked, follow=True)
    matches = [own.document.values for own in found.context["answer"].matches]
    assert matches
    assert all(
        own["roundness"][0] > document.values["roundness"][0] and abs(own["slant"][0]) < 20
        for own in matches
    )


WORDS = [word for phrase in SENSES for word in phrase] + [
    "not",
    "more",
    "less",
    "before",
    "1500",
    "-",
    "between",
    "and",
    ",",
    "like",
    "this",
    "slant",
    "Bern",
    '"',
]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=300)
@given(st.lists(st.sampled_from(WORDS) | st.text(max_size=4), max_size=7))
def test_any_question_gives_filters_that_can_be_applied(catalogue, letters, words):
    found = understand(" ".join(words), catalogue, letters.documents.first())
    assert len(Query.parse(found.parameters).rows(catalogue)) <= 5


@pytest.mark.parametrize(
    ("typed", "folio"),
    [
        ("fol. 010 recto", "10r"),
        ("F.9V", "9v"),
        ("[3 bis r]", "3bisr"),
        ("12rb", "12rb"),
        ("2 volumes", ""),
        ("p. 7", ""),
    ],
)
def test_folios_are_read_as_people_write_them(typed, folio):
    assert folio_in(typed) == folio


@pytest.mark.parametrize("slant", [-20, 0, 30])
def test_drawn_strokes_find_pages_of_their_slant(slant, imported, scans, client):
    for own in range(-26, 40, 4):
        page(own + 30, slant=own, angularity=own % 3 / 2).save(scans / f"{own}.png")
    lean = np.tan(np.radians(slant))
    strokes = [[[x - lean, 1], [x + lean, -1]] for x in range(0, 9, 2)]
    address = f"/api/collections/{imported(scans).collection_id}/drawn/"
    found = client.post(address, {"strokes": strokes, "top": 2}, "application/json").json()
    assert [own["values"]["slant"] for own in found["matches"]] == pytest.approx([slant] * 2, abs=5)
    again = client.post(address, {"profile": found["profile"], "top": 2}, "application/json").json()
    assert [own["id"] for own in again["matches"]] == [own["id"] for own in found["matches"]]
