"""The pages that test the methods: where to start, and one evaluation of signatures."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from corpus.models import Collection
from rex.signatures.methods import LABELS
from rex.site.accounts.access import reachable
from rex.site.models import Job
from verification.models import SignatureEvaluation
from verification.reports import validation


def home(request: HttpRequest) -> HttpResponse:
    """Offer to start a validation or an evaluation, and list the evaluations so far."""
    evaluations = SignatureEvaluation.objects.select_related("job").defer("results")
    context = {
        "evaluations": reachable(evaluations).order_by("-pk"),
        "methods": LABELS,
        "collections": reachable(Collection.objects.order_by("name")),
    }
    return render(request, "verification/signatures/home.html", context)


def evaluation(request: HttpRequest, pk: int) -> HttpResponse:
    """Show each method's error rates as they come, and the validation once all are done."""
    evaluation = get_object_or_404(SignatureEvaluation.objects.select_related("job"), pk=pk)
    is_done = evaluation.job.state == Job.State.DONE
    context = {
        "evaluation": evaluation,
        "results": [_with_label_and_plot(result) for result in evaluation.results],
        "report": validation.signature_report(evaluation) if is_done else None,
    }
    return render(request, "verification/signatures/evaluation.html", context)


def _with_label_and_plot(result: dict[str, Any]) -> dict[str, Any]:
    curves = {row["against"].capitalize(): row["curve"] for row in result["figures"]}
    return result | {"label": LABELS[result["method"]], "det": validation.det_plot(curves)}
