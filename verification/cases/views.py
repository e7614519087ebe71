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
from verification.cases import privacy
from verification.cases.chart import find_elsewhere, present_rows, scale_remark
from verification.cases.examiners import METHOD_LABELS
from verification.models import Case, Examination, Exhibit, Kind, Result
from verification.reports import casework

ROWS_PER_PAGE = 200  # cases, or entries of a log


def home(request: HttpRequest) -> HttpResponse:
    """List the cases that the user may see, the newest first."""
    cases = reachable(Case.objects.order_by("-pk"))
    page = Paginator(cases, ROWS_PER_PAGE).get_page(request.GET.get("page"))
    return render(request, "verification/cases/home.html", {"page": page})


def case(request: HttpRequest, pk: int) -> HttpResponse:
    """Show a case's exhibits and examinations of one `kind`."""
    case = get_object_or_404(Case, pk=pk)
    exhibits = list(case.exhibits.annotate(crop_count=Count("crops")).order_by("pk"))
    kind = request.GET.get("kind")
    if not kind and exhibits:
        kind = exhibits[0].kind
    if kind is None or kind not in Kind.values:
        kind = Kind.HANDWRITING.value
    exhibits_of_kind = [exhibit for exhibit in exhibits if exhibit.kind == kind]
    latest = case.examinations.filter(kind=kind).last()
    context = {
        "case": case,
        "known_writer": privacy.readable_writer(latest) if latest else "",
        "kind": kind,
        "roles": [
            (role, [exhibit for exhibit in exhibits_of_kind if exhibit.role == role])
            for role in Exhibit.Role.values
        ],
        "methods": METHOD_LABELS[kind],
        "collections": reachable(Collection.objects.order_by("name")),
        "examinations": _numbered_examinations(case, kind),
    }
    return render(request, "verification/cases/case.html", context)


def result(request: HttpRequest, pk: int) -> HttpResponse:
    """Show one result in words, with its explanation."""
    result = get_object_or_404(Result.objects.select_related("examination__case"), pk=pk)
    examination = result.examination
    for page in result.why.get("pages", []):
        address = reverse("case-file", args=[examination.case_id, page["digest"]])
        page["address"] = f"{address}?page={page['page']}"
    context = {
        "case": examination.case,
        "examination": examination,
        "result": casework.result_in_words(result),
        "why": result.why,
        "scale": scale.steps(),
    }
    return render(request, f"verification/cases/{examination.kind}.html", context)


def boxing(request: HttpRequest, pk: int) -> HttpResponse:
    """Show an exhibit's page, to draw a box on. Pen data has no pages."""
    exhibit = get_object_or_404(Exhibit.objects.exclude(pages=0), pk=pk)
    box = exhibit.box or (0, 0, 1, 1)
    edges_percent = [round(100 * edge, 1) for edge in box]
    context = {"exhibit": exhibit, "case": exhibit.case, "edges": edges_percent}
    return render(request, "verification/cases/boxing.html", context)


def chart(request: HttpRequest, pk: int) -> HttpResponse:
    """Show the chart beside a `page` of an `exhibit`. With a `box`, look for its form elsewhere."""
    case = get_object_or_404(Case, pk=pk)
    query = request.GET.dict()
    exhibits = list(case.exhibits.exclude(pages=0))
    exhibits_by_id = {str(exhibit.pk): exhibit for exhibit in exhibits}
    first_exhibit = exhibits[0] if exhibits else None
    exhibit = exhibits_by_id.get(query.get("exhibit", ""), first_exhibit)
    rows = present_rows(case)
    context: dict[str, Any] = {
        "case": case,
        "exhibits": exhibits,
        "exhibit": exhibit,
        "rows": rows,
        "assumed": scale_remark(rows),
    }
    if exhibit:
        try:
            page = min(whole_number(query, "page") or exhibit.page, exhibit.pages)
            context["page"] = page
            if query.get("box"):
                box = parse_box(query["box"])
                context["edges"] = [round(100 * edge, 2) for edge in box]
                context["found"] = find_elsewhere(exhibit, page, box)
        except InputError as error:
            context["problem"] = str(error)
    return render(request, "verification/cases/chart.html", context)


def log(request: HttpRequest, pk: int) -> HttpResponse:
    """Show a case's log, the newest entry first."""
    case = get_object_or_404(Case, pk=pk)
    page = Paginator(case.log.order_by("-pk"), ROWS_PER_PAGE).get_page(request.GET.get("page"))
    context = {"case": case, "page": page, "entries": privacy.readable_log(case, page)}
    return render(request, "verification/cases/log.html", context)


def _numbered_examinations(case: Case, kind: str) -> list[tuple[int, Examination]]:
    """Return the examinations of one kind, the newest first, numbered among those of all kinds."""
    results = Prefetch("results", Result.objects.defer("why"))
    examinations = case.examinations.select_related("job").prefetch_related(results)
    numbered = [
        (number, examination)
        for number, examination in enumerate(examinations, 1)
        if examination.kind == kind
    ]
    return numbered[::-1]
