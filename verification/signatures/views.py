"""The pages of signatures: cases, one case, one exhibit, and evaluations."""

from statistics import NormalDist
from typing import Any

import numpy as np
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from PIL import Image

from corpus.models import Collection
from corpus.pictures.pyramid import encoded
from corpus.query import whole_number
from rex.errors import InputError
from rex.evidence.scale import BOUNDS, WORDS
from rex.ink.decode import read_page
from rex.signatures.methods import LABELS
from rex.signatures.scanned.ink import PAD
from rex.signatures.verifier import PROPOSITIONS
from verification.models import Case, Exhibit, SignatureEvaluation
from verification.signatures import cases, figures

LARGEST = (1600, 1600)  # px of a page to draw a box on
DET_TICKS = (0.5, 2, 5, 20, 50)  # per cent
DET_SIDE = 300


def home(request: HttpRequest) -> HttpResponse:
    context = {
        "cases": Case.objects.order_by("-pk"),
        "evaluations": SignatureEvaluation.objects.select_related("job").order_by("-pk"),
        "methods": LABELS,
        "collections": Collection.objects.order_by("name"),
    }
    return render(request, "signatures/home.html", context)


def case(request: HttpRequest, pk: int) -> HttpResponse:
    own = get_object_or_404(Case.objects.select_related("job"), pk=pk)
    exhibits = list(own.exhibits.all())
    roles = [(role, [one for one in exhibits if one.role == role]) for role in Exhibit.Role.values]
    return render(request, "signatures/case.html", {"case": own, "roles": roles, "methods": LABELS})


def verdict(request: HttpRequest, pk: int) -> HttpResponse:
    exhibit = get_object_or_404(Exhibit, pk=pk)
    context: dict[str, Any] = {"exhibit": exhibit, "case": exhibit.case, "verdict": None}
    if exhibit.verdict and "refused" not in exhibit.verdict:
        context["verdict"] = exhibit.verdict
        ratio = exhibit.verdict["log10_lr"]
        context |= {
            "times": ratio is not None and 10 ** abs(ratio),
            "propositions": PROPOSITIONS[:: -1 if ratio and ratio < 0 else 1],
            "scale": zip(WORDS[1:], BOUNDS, strict=True),
            "method": LABELS[exhibit.verdict["method"]],
        }
        if exhibit.verdict["kind"] != "acceleration":
            questioned = cases.signature_of(exhibit)
            context["why"] = figures.why(
                cases.verifier_of(exhibit.case).enrolment(questioned), questioned
            )
    return render(request, "signatures/verdict.html", context)


def boxing(request: HttpRequest, pk: int) -> HttpResponse:
    exhibit = get_object_or_404(Exhibit.objects.exclude(pages=0), pk=pk)
    return render(request, "signatures/boxing.html", {"exhibit": exhibit, "case": exhibit.case})


def picture(request: HttpRequest, pk: int, what: str) -> HttpResponse:
    """A whole `page`, or the `ink` that is used, in black over a pale copy of the rest."""
    exhibit = get_object_or_404(Exhibit, pk=pk)
    try:
        if what == "page":
            number = whole_number(request.GET.dict(), "page") or exhibit.page
            image = read_page(cases.path_of(exhibit), number, colour=True).image
        elif (signature := cases.signature_of(exhibit)).kind == "acceleration":
            raise Http404
        elif signature.kind == "pen":
            image = Image.fromarray(signature.image)
        else:
            used = signature.ink.mask()[PAD:-PAD, PAD:-PAD]
            image = Image.fromarray(np.where(used, 0, 200 + signature.image // 5).astype(np.uint8))
    except InputError as error:
        raise Http404 from error
    image.thumbnail(LARGEST)
    return HttpResponse(*encoded(image), headers={"Cache-Control": "no-store"})


def evaluation(request: HttpRequest, pk: int) -> HttpResponse:
    own = get_object_or_404(SignatureEvaluation.objects.select_related("job"), pk=pk)
    results = [
        result
        | {
            "label": LABELS[result["method"]],
            "figures": [row | {"line": _det(row["curve"])} for row in result["figures"]],
        }
        for result in own.results
    ]
    ticks = [(tick, round(_deviate(tick)), DET_SIDE - round(_deviate(tick))) for tick in DET_TICKS]
    return render(
        request,
        "signatures/evaluation.html",
        {"evaluation": own, "results": results, "ticks": ticks},
    )


def _det(curve: list[list[float]]) -> str:
    return " ".join(
        f"{_deviate(accepted):.0f},{DET_SIDE - _deviate(rejected):.0f}"
        for accepted, rejected in curve
    )


def _deviate(percent: float) -> float:
    """A DET curve's axes are normal deviates."""
    low, own, high = (
        NormalDist().inv_cdf(one / 100) for one in (0.2, min(max(percent, 0.2), 60), 60)
    )
    return DET_SIDE * (own - low) / (high - low)
