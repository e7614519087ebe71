"""The pages Identify, Evaluate and Validate."""

from typing import Any

from django.core.paginator import Paginator
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from corpus.catalogue.catalogue import catalogue_of
from corpus.models import Collection
from rex.errors import InputError
from rex.site.models import Job
from rex.writers.identification.methods import METHODS
from rex.writers.identification.suggestions import check_labels
from verification.handwriting import validating
from verification.identification import evaluating, reviewing
from verification.identification.runs import runs_of_kind
from verification.models import Run
from verification.reports import validation

MAX_EXAMPLES = 2  # labelled documents of the suggested writer, beside the one in question


def identify(request: HttpRequest, pk: int) -> HttpResponse:
    """Show the rounds of the latest identification, and one suggestion to answer."""
    collection = get_object_or_404(Collection, pk=pk)
    runs = _runs_on(collection, "identify")
    writers = catalogue_of(collection).labels["writer"]  # Code 0 is the empty text: no writer.
    context: dict[str, Any] = {
        "collection": collection,
        "methods": {name: method.label for name, method in METHODS.items()},
        "latest": runs[0] if runs else None,
        "runs": _with_method_labels(runs),
        "writers": writers.texts[1:],
        "unlabelled": int((writers.codes == 0).sum()),
    }
    try:
        check_labels([writers.texts[code] for code in writers.codes])
    except InputError as error:
        context["problem"] = str(error)
    if runs:
        context |= _rounds_context(runs[0])
    # The latest run that is done is reviewed: a cancelled one leaves the earlier suggestions open.
    done_runs = [run for run in runs if run.job.state == Job.State.DONE]
    if done_runs:
        context |= _review_context(done_runs[0], request.GET.get("page"))
    return render(request, "verification/identify.html", context)


def evaluate(request: HttpRequest, pk: int) -> HttpResponse:
    """Show the evaluations of identification on a collection."""
    collection = get_object_or_404(Collection, pk=pk)
    runs = _runs_on(collection, "evaluate")
    context = {
        "collection": collection,
        "methods": {name: method.label for name, method in evaluating.COTRAINING_METHODS.items()},
        "runs": _with_method_labels(runs),
        "latest": runs[0] if runs else None,
    }
    return render(request, "verification/evaluate.html", context)


def validate(request: HttpRequest, pk: int) -> HttpResponse:
    """Show the validation that `run` names, or else the latest."""
    collection = get_object_or_404(Collection, pk=pk)
    runs = _runs_on(collection, "validate")
    runs_by_id = {str(run.pk): run for run in runs}
    latest = runs[0] if runs else None
    run = runs_by_id.get(request.GET.get("run", ""), latest)
    context: dict[str, Any] = {
        "collection": collection,
        "methods": validating.METHOD_CHOICES,
        "runs": runs,
        "run": run,
    }
    if run and run.job.state == Job.State.DONE:
        context["report"] = validation.handwriting_report(run)
    return render(request, "verification/validate.html", context)


def _runs_on(collection: Collection, kind: str) -> list[Run]:
    return list(runs_of_kind(kind).filter(collection=collection))


def _with_method_labels(runs: list[Run]) -> list[tuple[Run, str]]:
    return [(run, METHODS[run.method].label) for run in runs]


def _rounds_context(run: Run) -> dict[str, Any]:
    """Return the plots of a run's rounds so far, and which round its suggestions are from."""
    rounds = run.results
    rounds_to_come = [None] * (METHODS[run.method].rounds + 1 - len(rounds))

    def by_round(key: str) -> list[float | None]:
        return [result[key] for result in rounds] + rounds_to_come

    adopted = by_round("adopted")
    max_adopted = max((result["adopted"] for result in rounds), default=0)
    plots = [  # Each has a title, its values, the top of its axis, and that top in words.
        ("Documents adopted", adopted, max_adopted, f"{max_adopted:,}"),
        ("Agreement of the views", by_round("agreement"), 1, "100%"),
        ("Held-out accuracy", by_round("accuracy"), 1, "100%"),
    ]
    last_sound_round = max((result["round"] for result in rounds if result["sound"]), default=0)
    return {"run": run, "plots": plots, "last_round": len(adopted) - 1, "kept": last_sound_round}


def _review_context(run: Run, page_number: str | None) -> dict[str, Any]:
    """Return one suggestion from the queue, and the latest answer, which can be taken back."""
    page = Paginator(reviewing.queue(run), per_page=1).get_page(page_number)
    counts_by_state = run.job.suggestions.values_list("state").annotate(Count("pk")).order_by()
    suggestion = next(iter(page), None)
    examples = None
    if suggestion:
        examples = run.collection.documents.filter(writer=suggestion.writer)[:MAX_EXAMPLES]
    answered = reviewing.last_answered(run)
    return {
        "page": page,
        "counts": dict(counts_by_state),
        "suggestion": suggestion,
        "examples": examples,
        "answered": answered,
        "answered_page": reviewing.place_in_queue(run, answered) if answered else None,
    }
