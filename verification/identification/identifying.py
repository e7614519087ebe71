"""The job that suggests writers. Its suggestions replace the open ones of earlier runs."""

from collections.abc import Sequence

from django.db import transaction

from corpus.models import Collection, Suggestion
from corpus.search.index import Index, index_of
from rex.site.background import jobs
from rex.site.models import Job
from rex.writers.identification.methods import method_named
from rex.writers.identification.suggestions import Suggestion as SuggestedWriter
from rex.writers.identification.suggestions import check_labels
from verification.identification import runs
from verification.models import Run

State = Suggestion.State


def start(collection: Collection, method: str) -> Run:
    """Queue an identification, once the method is known and the labels are enough to learn from."""
    method_named(method)
    check_labels(index_of(collection).writers)
    return runs.start_run(collection, "identify", "Identification in", method)


def run(job: Job) -> str:
    """Learn from the labelled documents, and store a suggestion for each of the others."""
    jobs.stop_if_cancelled(job)
    identification = job.run
    collection = identification.collection
    index = index_of(collection)
    hands = runs.hands_for(identification, index)
    round_count = method_named(identification.method).rounds + 1  # They count from round 0.
    record_round = runs.result_recorder(identification, "Learning", round_count)
    suggested = hands.identify(index.writers, identification.method, record_round)

    is_latest = _store_suggestions(job, collection, index, suggested)
    if not is_latest:
        return "A later run ended first, and its suggestions stand."
    open_suggestions = job.suggestions.filter(state=State.OPEN)
    named_count = open_suggestions.filter(none_of_these=False).count()
    stranger_count = open_suggestions.filter(none_of_these=True).count()
    return (
        f"Suggested a writer for {named_count:,} of {len(suggested):,} documents, and none "
        f"of the known writers for {stranger_count:,}. These are model-labelled."
    )


@transaction.atomic
def _store_suggestions(
    job: Job, collection: Collection, index: Index, suggested: Sequence[SuggestedWriter]
) -> bool:
    """Store a run's suggestions, and return whether they are the collection's latest.

    They are not if a later run was quicker, and are then stored as replaced. A writer that a
    person has rejected for a document stays rejected.
    """
    collection.lock()
    # An attempt that was cut off at its very end has left its suggestions behind.
    job.suggestions.filter(answered=None).delete()
    stored = Suggestion.objects.filter(document__collection=collection)
    is_latest = not stored.filter(job__gt=job.pk).exists()
    if is_latest:
        stored.filter(state=State.OPEN).update(state=State.REPLACED)
    unanswered_state = State.OPEN if is_latest else State.REPLACED
    rejected = set(stored.filter(state=State.REJECTED).values_list("document", "writer"))
    remaining_ids = set(collection.documents.values_list("pk", flat=True))

    rows = []
    for suggestion in suggested:
        document_id = int(index.ids[suggestion.row])
        if document_id not in remaining_ids:  # It was deleted during the run.
            continue
        was_rejected = (document_id, suggestion.writer) in rejected
        row = Suggestion(
            document_id=document_id,
            job=job,
            writer=suggestion.writer,
            confidence=suggestion.confidence,
            stranger=suggestion.stranger,
            none_of_these=suggestion.none_of_these,
            runners_up=suggestion.runners_up,
            informative=suggestion.informative,
            state=State.REJECTED if was_rejected else unanswered_state,
        )
        rows.append(row)
    Suggestion.objects.bulk_create(rows)
    collection.touch()
    return is_latest
