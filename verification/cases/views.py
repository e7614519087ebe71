"""The pages of cases: the list, one case, a result, a box, the chart and the log."""

from typing import Any

from django.core.paginator import Paginator
from django.db.models import Count, Prefetch
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse

from corpus.catalogue.query import whole_number
from corpus.models import Collection
from rex.boxes import parse_box
from rex.errors import InputError
from rex.evidence import scale
from rex.site.accounts.access import reachable
from verification.cases import chart as charting
from verification.cases import privacy
from verification.cases.examining import METHODS
from verification.models import Case, Exhibit, Kind, Result
from verification.reports import casework

LISTED = 200  # cases, or entries of a log, to a page


def home(request: HttpRequest) -> HttpResponse:
    page = Paginator(reachable(Case.objects.order_by("-pk")), LISTED).get_page(
        request.GET.get("page")
    )
    return render(request, "verification/cases/home.html", {"page": page})


def case(request: HttpRequest, pk: int) -> HttpResponse:
    own = get_object_or_404(Case, pk=pk)
    exhibits = list(own.exhibits.annotate(crop_count=Count("crops")).order_by("pk"))
    kind = request.GET.get("kind") or (exhibits[0].kind if exhibits else "")
    kind = kind if kind in Kind.values else Kind.HANDWRITING.value
    results = Prefetch("results", Result.objects.defer("why"))
    examinations = own.examinations.select_related("job").prefetch_related(results)
    latest = own.examinations.filter(kind=kind).last()
    context = {
        "case": own,
        "known_writer": privacy.readable_writer(latest) if latest else "",
        "kind": kind,
        "roles": [
            (role, [one for one in exhibits if (one.kind, one.role) == (kind, role)])
            for role in Exhibit.Role.values
        ],
        "methods": METHODS[kind],
        "collections": reachable(Collection.objects.order_by("name")),
        "examinations": [pair for pair in enumerate(examinations, 1) if pair[1].kind == kind][::-1],
    }
    return render(request, "verification/cases/case.html", context)


def result(request: HttpRequest, pk: int) -> HttpResponse:
    own = get_object_or_404(Result.objects.select_related("examination__case"), pk=pk)
    examination = own.examination
    for page in own.why.get("pages", []):
        address = reverse("case-file", args=[examination.case_id, page["digest"]])
        page["address"] = f"{address}?page={page['page']}"
    context = {
        "case": examination.case,
        "examination": examination,
        "result": casework.in_words(own),
        "why": own.why,
        "scale": scale.steps(),
    }
    return render(request, f"verification/cases/{examination.kind}.html", context)


def boxing(request: HttpRequest, pk: int) -> HttpResponse:
    exhibit = get_object_or_404(Exhibit.objects.exclude(pages=0), pk=pk)
    edges = [round(100 * own, 1) for own in exhibit.box or (0, 0, 1, 1)]
    return render(
        request,
        "verification/cases/boxing.html",
        {"exhibit": exhibit, "case": exhibit.case, "edges": edges},
    )


def chart(request: HttpRequest, pk: int) -> HttpResponse:
    own, given = get_object_or_404(Case, pk=pk), request.GET.dict()
    exhibits = list(own.exhibits.exclude(pages=0))
    chosen = next((one for one in exhibits if str(one.pk) == given.get("exhibit")), None)
    exhibit, rows = chosen or next(iter(exhibits), None), charting.rows_of(own)
    context: dict[str, Any] = {"case": own, "exhibits": exhibits, "exhibit": exhibit, "rows": rows}
    context["assumed"] = casework.scale_remark(rows)
    try:
        if exhibit:
            context["page"] = page = min(whole_number(given, "page") or exhibit.page, exhibit.pages)
            if given.get("box"):
                context["edges"] = [round(100 * edge, 2) for edge in parse_box(given["box"])]
                context["found"] = charting.elsewhere(exhibit, page, parse_box(given["box"]))
    except InputError as error:
        context["problem"] = str(error)
    return render(request, "verification/cases/chart.html", context)


def log(request: HttpRequest, pk: int) -> HttpResponse:
    own = get_object_or_404(Case, pk=pk)
    page = Paginator(own.log.order_by("-pk"), LISTED).get_page(request.GET.get("page"))
    context = {"case": own, "page": page, "entries": privacy.readable_log(own, page)}
    return render(request, "verification/cases/log.html", context)
