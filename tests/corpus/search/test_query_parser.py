import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corpus.catalogue.catalogue import catalogue_of
from corpus.catalogue.query import Query
from corpus.search.query_parser import parse_question
from corpus.search.query_terms import SENSES
from tests.values import sharing_fixtures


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
        parsed = parse_question(question, catalogue)
        parsed_filters = {
            f"{key}={value.replace(' ', '_')}"
            for key, value in parsed.parameters.items()
            if key not in ("by", "order")
        }
        assert parsed_filters == set(filters.split()), question
        assert " ".join(parsed.unknown) == unknown, question


def test_a_superlative_ranks_and_does_not_filter(catalogue):
    for question, order in [("least round", "asc"), ("roundest first", "desc")]:
        assert parse_question(question, catalogue).parameters == {"by": "roundness", "order": order}


def test_like_this_page_but_rounder_is_a_search_for_similar_hands(letters, client):
    document = letters.documents.get(file="d9.png")
    parameters = {"ask": "like this page, but rounder and more upright", "document": document.pk}
    response = client.get(f"/collections/{letters.pk}/", parameters, follow=True)
    matches = response.context["answer"].matches
    assert matches
    for match in matches:
        assert match.document.values["roundness"][0] > document.values["roundness"][0]
        assert abs(match.document.values["slant"][0]) < 20


SCALE_WORDS = [word for phrase in SENSES for word in phrase]
OTHER_WORDS = 'not more less before 1500 - between and , like this slant Bern "'
WORDS = SCALE_WORDS + OTHER_WORDS.split()


@settings(sharing_fixtures, max_examples=300)
@given(st.lists(st.sampled_from(WORDS) | st.text(max_size=4), max_size=7))
def test_any_question_gives_filters_that_can_be_applied(catalogue, letters, words):
    parsed = parse_question(" ".join(words), catalogue, letters.documents.first())
    assert len(Query.parse(parsed.parameters).rows(catalogue)) <= 5
