"""The pages that test the methods: where to start, and one evaluation of signatures."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from corpus.models import Collection
from rex.signatures.methods import LABELS
from rex.site.accounts.access import reachable
from verification.models import SignatureEvaluation
from verification.reports import validation


def home(request: HttpRequest) -> HttpResponse:
    context = {
        "evaluations": reachable(
            SignatureEvaluation.objects.select_related("job").defer("results")
        ).order_by("-pk"),
        "methods": LABELS,
        "collections": reachable(Collection.objects.order_by("name")),
    }
    return render(request, "verification/signatures/home.html", context)


def evaluation(request: HttpRequest, pk: int) -> HttpResponse:
    own = get_object_or_404(SignatureEvaluation.objects.select_related("job"), pk=pk)
    results = [
        result
        | {
            "label": LABELS[result["method"]],
            "det": validation.det(
                {row["against"].capitalize(): row["curve"] for row in result["figures"]}
            ),
        }
        for result in own.results
    ]
    report = own.job.state == "done" and validation.of_signatures(own)
    return render(
        request,
        "verification/signatures/evaluation.html",
        {"evaluation": own, "results": results, "report": report},
    )
