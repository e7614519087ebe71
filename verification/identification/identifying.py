"""The identification job. Its suggestions replace the open ones of earlier runs."""

from django.db import transaction

from corpus.models import Collection, Suggestion
from corpus.search.index import index_of
from rex.site.background import jobs
from rex.site.models import Job
from rex.writers.identification.methods import method_named
from rex.writers.identification.suggestions import check_labels
from verification.identification import runs
from verification.models import Run

State = Suggestion.State


def start(collection: Collection, method: str) -> Run:
    method_named(method)
    check_labels(index_of(collection).writers)
    return runs.create(collection, "identify", "Identification in", method)


def run(job: Job) -> str:
    jobs.stop_if_cancelled(job)
    own = job.run
    collection, index = own.collection, index_of(own.collection)
    hands = runs.hands_for(own, index)
    record = runs.recorder(own, "Learning", method_named(own.method).rounds + 1)
    found = hands.identify(index.writers, own.method, record)
    with transaction.atomic():
        collection.lock()
        job.suggestions.filter(answered=None).delete()  # of an attempt that was cut off at its end
        every = Suggestion.objects.filter(document__collection=collection)
        is_overtaken = every.filter(job__gt=job.pk).exists()  # by a later run, which was quicker
        if not is_overtaken:
            every.filter(state=State.OPEN).update(state=State.REPLACED)
        unanswered = State.REPLACED if is_overtaken else State.OPEN
        refused = set(every.filter(state=State.REJECTED).values_list("document", "writer"))
        left = set(collection.documents.values_list("pk", flat=True))
        Suggestion.objects.bulk_create(
            Suggestion(
                document_id=(pk := int(index.ids[one.row])),
                job=job,
                writer=one.writer,
                confidence=one.confidence,
                stranger=one.stranger,
                none_of_these=one.none_of_these,
                runners_up=one.runners_up,
                informative=one.informative,
                state=State.REJECTED if (pk, one.writer) in refused else unanswered,
            )
            for one in found
            if index.ids[one.row] in left
        )
        collection.touch()
    if is_overtaken:
        return "A later run ended first, and its suggestions stand."
    made = job.suggestions.filter(state=State.OPEN)
    named, strangers = (made.filter(none_of_these=own).count() for own in (False, True))
    return (
        f"Suggested a writer for {named:,} of {len(found):,} documents, and none "
        f"of the known writers for {strangers:,}. These are model-labelled."
    )
