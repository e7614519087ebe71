"""Tests of a quiz: which questions it asks, and how it marks the answers."""

import re
from itertools import product

import pytest
from django.contrib.auth.models import User
from django.test import Client

from corpus.classes import activities, quizzes
from corpus.documents import deleting
from corpus.models import Activity, Collection, Document
from rex.site.serving.idempotency import FIELD
from tests.pages import by_writer
from tests.signatures import save


@pytest.fixture
def collection(imported, scans):
    """Three writers, each with four pages of their own and four that imitate them."""
    rows = ["file,writer,kind"]
    for writer in (0, 1, 8):
        for sheet in range(8):
            forged = sheet >= 4
            name = f"{writer}-{sheet}.png"
            true_writer = 20 if forged else writer
            by_writer(true_writer, 10 * writer + sheet).save(scans / name)
            rows.append(f"{name},{writer},{'Forgery' if forged else 'genuine'}")
    (scans / "labels.csv").write_text("\n".join(rows))
    return imported(scans).collection


@pytest.fixture
def quiz(collection):
    quiz = quizzes.start_quiz(collection, "hands", 30)
    activities.set_open(quiz, True)
    return quiz


def filled_form(page):
    """Answer "yes" to every question on a quiz's page, and keep its idempotency key."""
    form = dict.fromkeys(re.findall(r'type="radio" name="(\d+)"', page), "yes")
    return form | {FIELD: re.search(f'name="{FIELD}" value="(.+?)"', page)[1]}


@pytest.mark.parametrize("kind", ["hands", "signatures"])
def test_a_quiz_counts_both_kinds_of_error(kind, imported, scans, client):
    rows = ["file,writer,kind"]
    for writer, number in product((0, 1, 8), range(7)):
        file = scans / f"{writer}-{number}.png"
        forged = number > 4
        if kind == "hands":
            by_writer(writer, number).save(file)
        else:
            save(file, writer, number, forged)
        rows.append(f"{file.name},{writer},{'Forged' if forged else 'genuine'}")
    (scans / "labels.csv").write_text("\n".join(rows))
    fields = {"collection": imported(scans).collection_id, "kind": kind, "count": 4}
    quiz_id = client.post("/api/gatherings/quiz/", fields).json()["id"]
    address = f"/api/gatherings/{quiz_id}/"
    [link] = client.patch(address, {"open": True}, "application/json").json()["links"]
    assert "Rex:" not in client.get(link).text

    truth = [question["same"] for question in Activity.objects.get().questions]
    right_answers = {str(number): "yes" if same else "no" for number, same in enumerate(truth)}
    assert "You got 4 of 4" in client.post(link, right_answers, follow=True).text
    # A second attempt from the same browser leads to the marks of the first.
    assert "You got 4 of 4" in client.post(link, dict.fromkeys("0123", "no"), follow=True).text

    another_student = Client()
    another_student.post(link, dict.fromkeys("0123", "yes"))
    expected_rates = []
    if any(truth):
        expected_rates.append(0)  # Nobody took one writer for two.
    if not all(truth):
        expected_rates.append(0.5)  # One of the two students always took two writers for one.
    errors = client.get(address).json()["outcome"]["errors"]
    assert [error["people"] for error in errors] == expected_rates
    assert all(error["rex"] <= 0.5 for error in errors)


def test_a_forgery_is_never_keyed_as_its_victims_hand(quiz):
    ids = [pk for question in quiz.questions for pk in question["documents"]]
    assert {page.metadata["kind"] for page in Document.objects.filter(pk__in=ids)} == {"genuine"}


def test_a_form_that_is_handed_in_twice_counts_once(quiz):
    link = f"/join/{quiz.token}/"
    form = filled_form(Client().get(link).text)
    first, second = (Client().post(link, form) for _ in range(2))  # neither has the cookie yet
    assert quiz.answers.count() == 1
    assert second["Location"] == first["Location"]
    assert second.cookies["rex_guest"].value == first.cookies["rex_guest"].value


def test_a_question_goes_with_its_document(quiz):
    link = f"/join/{quiz.token}/"
    earlier_form = filled_form(Client().get(link).text)
    deleted_id = quiz.questions[0]["documents"][0]
    deleting.delete_document(Document.objects.get(pk=deleted_id))
    remaining = [question for question in quiz.questions if deleted_id not in question["documents"]]
    page = Client().get(link).text
    pictures = re.findall(r'src="(/join/[^"]+)"', page)
    assert [Client().get(picture).status_code for picture in pictures] == [200] * 2 * len(remaining)
    right = sum(question["same"] for question in remaining)
    for form in (earlier_form, filled_form(page)):
        assert f"You got {right} of {len(remaining)}" in Client().post(link, form, follow=True).text


def test_a_closed_accounts_link_is_closed_too(quiz):
    Collection.objects.update(owner=User.objects.create(username="ann"))
    link = f"/join/{quiz.token}/"
    assert Client().get(link).status_code == 200
    User.objects.update(is_active=False)
    assert Client().post(link).status_code == 404
    assert activities.any_open() is False
