"""The pages Identify, Evaluate and Validate."""

from typing import Any

from django.core.paginator import Paginator
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from corpus.catalogue.catalogue import catalogue_of
from corpus.models import Collection
from rex.errors import InputError
from rex.writers.identification.methods import METHODS
from rex.writers.identification.suggestions import check_labels
from verification.handwriting import validating
from verification.identification import evaluating, reviewing
from verification.identification.runs import of_kind
from verification.models import Run
from verification.reports import validation

EXAMPLES = 2  # labelled documents of the suggested writer, beside the one in question


def identify(request: HttpRequest, pk: int) -> HttpResponse:
    collection = get_object_or_404(Collection, pk=pk)
    runs, writers = _runs(collection, "identify"), catalogue_of(collection).labels["writer"]
    context: dict[str, Any] = {
        "collection": collection,
        "methods": {name: own.label for name, own in METHODS.items()},
        "latest": runs[0][0] if runs else None,
        "runs": runs,
        "writers": writers.texts[1:],
        "unlabelled": int((writers.codes == 0).sum()),
    }
    try:
        check_labels([writers.texts[code] for code in writers.codes])
    except InputError as error:
        context["problem"] = str(error)
    if runs:
        context |= _rounds(runs[0][0]) | _review(request, runs)
    return render(request, "verification/identify.html", context)


def evaluate(request: HttpRequest, pk: int) -> HttpResponse:
    collection = get_object_or_404(Collection, pk=pk)
    context = {
        "collection": collection,
        "methods": {name: own.label for name, own in evaluating.EVALUATED.items()},
        "runs": (runs := _runs(collection, "evaluate")),
        "latest": runs[0][0] if runs else None,
    }
    return render(request, "verification/evaluate.html", context)


def validate(request: HttpRequest, pk: int) -> HttpResponse:
    collection = get_object_or_404(Collection, pk=pk)
    runs = list(of_kind("validate").filter(collection=pk))
    run = next((own for own in runs if str(own.pk) == request.GET.get("run")), runs and runs[0])
    context = {"collection": collection, "methods": validating.CHOICES, "runs": runs, "run": run}
    if run and run.job.state == "done":
        context["report"] = validation.of_handwriting(run)
    return render(request, "verification/validate.html", context)


def _runs(collection: Collection, kind: str) -> list[tuple[Run, str]]:
    found = of_kind(kind).filter(collection=collection)
    return [(run, METHODS[run.method].label) for run in found]


def _rounds(run: Run) -> dict[str, Any]:
    rounds = run.results
    waiting = [None] * (METHODS[run.method].rounds + 1 - len(rounds))
    lines = {
        key: [own[key] for own in rounds] + waiting for key in ("adopted", "agreement", "accuracy")
    }
    most = max((own["adopted"] for own in rounds), default=0)
    plots = [
        ("Documents adopted", lines["adopted"], most, f"{most:,}"),
        ("Agreement of the views", lines["agreement"], 1, "100%"),
        ("Held-out accuracy", lines["accuracy"], 1, "100%"),
    ]
    kept = max((own["round"] for own in rounds if own["sound"]), default=0)
    return {"run": run, "plots": plots, "last_round": len(lines["adopted"]) - 1, "kept": kept}


def _review(request: HttpRequest, runs: list[tuple[Run, str]]) -> dict[str, Any]:
    """Of the latest run that finished: a cancelled one leaves the earlier suggestions open."""
    run = next((own for own, _ in runs if own.job.state == "done"), None)
    if not run:
        return {}
    page = Paginator(reviewing.queue(run), 1).get_page(request.GET.get("page"))
    counts = dict(run.job.suggestions.values_list("state").annotate(Count("pk")).order_by())
    suggestion = next(iter(page), None)
    examples = suggestion and run.collection.documents.filter(writer=suggestion.writer)[:EXAMPLES]
    answered = reviewing.last_answered(run)
    return {
        "page": page,
        "counts": counts,
        "suggestion": suggestion,
        "examples": examples,
        "answered": answered,
        "answered_page": answered and reviewing.place_in_queue(run, answered),
    }
