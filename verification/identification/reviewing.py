"""A person's answers to a model's suggestions, and undoing a whole run."""

from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from corpus.labels.editing import assign_writer
from corpus.models import Document, Suggestion
from rex.errors import InputError
from rex.site.background import jobs
from verification.models import Run

State = Suggestion.State
ANSWER_FIELDS = ("state", "answered", "given_writer")


def queue(run: Run) -> QuerySet[Suggestion]:
    """Return the suggestions of a run that await an answer, the most informative first."""
    waiting = run.job.suggestions.filter(state=State.OPEN, document__writer="")
    return waiting.select_related("document").order_by("-informative", "pk")


@transaction.atomic
def answer(suggestion: Suggestion, action: str, writer: str = "") -> None:
    """Answer a suggestion. `action` is "accept", "reject", or "correct" with the right `writer`.

    To accept "none of these" leaves the document unlabelled.
    """
    suggestion.document.collection.touch([suggestion.document_id])
    suggestion.refresh_from_db()
    document = Document.objects.get(pk=suggestion.document_id)
    if suggestion.state != State.OPEN or document.writer:
        raise InputError(f"{document.title} has been answered already.")
    if action == "correct":
        assign_writer(document.collection, [document.pk], writer)
        suggestion.state = State.CORRECTED
    elif action == "accept" and not suggestion.none_of_these:
        if not document.collection.documents.filter(writer=suggestion.writer).exists():
            raise InputError(f"No document is by {suggestion.writer} any more. Identify again.")
        assign_writer(document.collection, [document.pk], suggestion.writer)
        suggestion.state = State.ACCEPTED
    else:
        suggestion.state = State.REJECTED
    document.refresh_from_db(fields=["writer"])
    suggestion.answered = timezone.now()
    suggestion.given_writer = document.writer
    suggestion.save(update_fields=ANSWER_FIELDS)


def last_answered(run: Run) -> Suggestion | None:
    """Return the latest answered suggestion whose document still has the writer that it gave."""
    answered = run.job.suggestions.exclude(answered=None).filter(document__writer=F("given_writer"))
    return answered.select_related("document").order_by("answered").last()


def place_in_queue(run: Run, suggestion: Suggestion) -> int:
    """Return where a suggestion is, or will be when its answer is taken back, counting from 1."""
    ahead = Q(informative__gt=suggestion.informative)
    tied_and_ahead = Q(informative=suggestion.informative, pk__lt=suggestion.pk)
    return queue(run).filter(ahead | tied_and_ahead).count() + 1


@transaction.atomic
def take_back(suggestion: Suggestion) -> None:
    """Open a suggestion again, and remove the writer that its answer gave."""
    suggestion.document.collection.touch([suggestion.document_id])
    suggestion.refresh_from_db()
    document = Document.objects.filter(pk=suggestion.document_id)
    if not suggestion.answered:
        raise InputError(f"{suggestion.document.title} has no answer to take back.")
    cleared_count = document.filter(writer=suggestion.given_writer).update(writer="")
    if not cleared_count:
        raise InputError(
            f"The writer of {suggestion.document.title} has been changed since. Edit it there."
        )
    of_later_runs = Suggestion.objects.filter(
        document__collection=suggestion.document.collection_id, job__gt=suggestion.job_id
    )
    suggestion.state = State.REPLACED if of_later_runs.exists() else State.OPEN
    suggestion.answered = None
    suggestion.given_writer = ""
    suggestion.save(update_fields=ANSWER_FIELDS)


def undo(run: Run) -> None:
    """Delete a run, its suggestions, and the labels that were accepted from it.

    Names that a person typed stay. The suggestions of the latest remaining run are opened again.
    """
    jobs.cancel(run.job, wait=True)
    with transaction.atomic():
        accepted = run.job.suggestions.filter(state=State.ACCEPTED, document__writer=F("writer"))
        Document.objects.filter(pk__in=accepted.values("document")).update(writer="")
        run.collection.touch()
        run.job.delete()
        finished_runs = run.collection.runs.filter(job__kind="identify", job__state="done")
        if latest := finished_runs.order_by("pk").last():
            latest.job.suggestions.filter(state=State.REPLACED).update(state=State.OPEN)
