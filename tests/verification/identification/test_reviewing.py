import pytest

from corpus.documents import deleting
from corpus.models import Document
from rex.site.background import jobs
from verification.identification import identifying, reviewing


def test_a_run_that_is_under_way_is_not_started_again(collection):
    first, second = (identifying.start(collection, "cotraining") for _ in range(2))
    collection.touch([])
    assert first == second
    assert second != identifying.start(collection, "cotraining")


def test_a_slow_run_does_not_replace_the_suggestions_of_a_later_one(collection, client):
    collection.touch([])
    slow = identifying.start(collection, "cotraining")
    collection.touch([])
    quick = identifying.start(collection, "cotraining")
    for run in (quick, slow):
        jobs.run(run.job_id)
    assert "9 to go" in client.get(f"/collections/{collection.pk}/identify/").text
    assert [reviewing.queue(run).count() for run in (slow, quick)] == [0, 9]
    reviewing.undo(quick)
    assert reviewing.queue(slow).count() == 9


@pytest.mark.parametrize("action", ["accept", "correct", "reject"])
def test_an_answer_is_taken_back(collection, client, action):
    run = identifying.start(collection, "cotraining")
    jobs.run(run.job_id)
    before = list(reviewing.queue(run))
    suggestion = next(suggestion for suggestion in before[1:] if not suggestion.none_of_these)
    address = f"/api/suggestions/{suggestion.pk}/answer/"
    client.post(address, {"action": action, "writer": "Slip"})
    assert reviewing.last_answered(run) == suggestion
    assert reviewing.place_in_queue(run, suggestion) == before.index(suggestion) + 1
    assert [client.delete(address).status_code for _ in range(2)] == [200, 400]
    assert list(reviewing.queue(run)) == before


def test_taking_an_answer_back_spares_a_writer_that_was_typed_since(collection, client):
    run = identifying.start(collection, "cotraining")
    jobs.run(run.job_id)
    suggestion = reviewing.queue(run).first()
    reviewing.answer(suggestion, "correct", "Slip")
    client.patch(f"/api/documents/{suggestion.document_id}/", {"writer": "Ann"}, "application/json")
    assert client.delete(f"/api/suggestions/{suggestion.pk}/answer/").status_code == 400
    assert Document.objects.get(pk=suggestion.document_id).writer == "Ann"


def test_a_writers_name_goes_with_their_last_document(collection):
    run = identifying.start(collection, "cotraining")
    jobs.run(run.job_id)

    def names():
        rows = run.job.suggestions.values_list("writer", "runners_up")
        return {name for writer, runners_up in rows for name in (writer, *runners_up)}

    assert names() == {"W", "X", "Y"}
    deleting.delete_document(collection.documents.get(writer="W"))
    assert names() == {"X", "Y"}
