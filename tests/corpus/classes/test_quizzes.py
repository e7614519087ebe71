import re

import pytest
from django.contrib.auth.models import User
from django.test import Client

from corpus.classes import activities, quizzes
from corpus.documents import deleting
from corpus.models import Collection, Document
from rex.site.serving.idempotency import FIELD
from tests.pages import by_writer


@pytest.fixture
def collection(imported, scans):
    """Three writers, each with four pages of their own and four that imitate them."""
    rows = ["file,writer,kind"]
    for writer in (0, 1, 8):
        for sheet in range(8):
            forged = sheet >= 4
            by_writer(20 if forged else writer, 10 * writer + sheet).save(
                scans / f"{writer}-{sheet}.png"
            )
            rows.append(f"{writer}-{sheet}.png,{writer},{'Forgery' if forged else 'genuine'}")
    (scans / "labels.csv").write_text("\n".join(rows))
    return imported(scans).collection


@pytest.fixture
def quiz(collection):
    quiz = quizzes.start_quiz(collection, "hands", 30)
    activities.set_open(quiz, True)
    return quiz


def filled_form(page):
    form = dict.fromkeys(re.findall(r'type="radio" name="(\d+)"', page), "yes")
    return form | {FIELD: re.search(f'name="{FIELD}" value="(.+?)"', page)[1]}


def test_a_forgery_is_never_keyed_as_its_victims_hand(quiz):
    ids = [pk for question in quiz.questions for pk in question["documents"]]
    assert {page.metadata["kind"] for page in Document.objects.filter(pk__in=ids)} == {"genuine"}


def test_a_form_that_is_handed_in_twice_counts_once(quiz):
    link = f"/join/{quiz.token}/"
    form = filled_form(Client().get(link).text)
    first, second = (Client().post(link, form) for _ in range(2))  # neither has the cookie yet
    assert (quiz.answers.count(), second["Location"]) == (1, first["Location"])
    assert second.cookies["rex_guest"].value == first.cookies["rex_guest"].value


def test_a_question_goes_with_its_document(quiz):
    link = f"/join/{quiz.token}/"
    earlier_form = filled_form(Client().get(link).text)
    deleted = quiz.questions[0]["documents"][0]
    deleting.delete_document(Document.objects.get(pk=deleted))
    left = [question for question in quiz.questions if deleted not in question["documents"]]
    page = Client().get(link).text
    pictures = re.findall(r'src="(/join/[^"]+)"', page)
    assert [Client().get(picture).status_code for picture in pictures] == [200] * 2 * len(left)
    right = sum(question["same"] for question in left)
    for form in (earlier_form, filled_form(page)):
        assert f"You got {right} of {len(left)}" in Client().post(link, form, follow=True).text


def test_a_closed_accounts_link_is_closed_too(quiz):
    Collection.objects.update(owner=User.objects.create(username="ann"))
    link = f"/join/{quiz.token}/"
    assert Client().get(link).status_code == 200
    User.objects.update(is_active=False)
    assert (Client().post(link).status_code, activities.any_open()) == (404, False)
