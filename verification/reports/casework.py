"""The content of the report of one examination, which `templates/reports/casework.typ` sets."""

from datetime import datetime
from typing import Any

from django.utils import timezone

from corpus.pictures.marked import image_data_uri
from rex.errors import InputError
from rex.evidence import scale
from rex.evidence.validation import METRIC_LABELS
from verification.cases import chart, log, privacy
from verification.models import Case, Examination, Kind, Result, Snapshot
from verification.reports import drawings

LIMITATIONS = {
    Kind.HANDWRITING: [
        "The method compares the shapes of strokes in natural writing. It was not tested on "
        "disguised or imitated writing, and the ratio weighs neither explanation.",
        "Block capitals against cursive, another script, illness, or years between the samples "
        "can make one writer look like two.",
        "The ratio holds for the population that is named. A pupil of the same teacher, or a close "
        "relative, may be more alike than its writers are.",
    ],
    Kind.SIGNATURE: [
        "The ratio weighs natural writing against imitation. A signature that its own writer "
        "disguised, or wrote when ill, is often called simulated.",
        "It was calibrated on signatures and forgeries that volunteers made for research, mostly "
        "in one sitting: scans in Latin and Devanagari script, and pen data in Latin and Chinese.",
        "An image cannot show that a signature was written on the document that bears it.",
    ],
}
GENERAL_LIMITATION = (
    "A ratio is not the chance that a proposition is true. The conclusion is the examiner's."
)
OUTCOMES = {"same": "supports one writer", "different": "supports different writers"}
LOG10_LR_ROUNDING = 0.001  # A recorded ratio that is nearer than this to a bound is at that bound.


def report_content(examination: Examination, who: str) -> dict[str, Any]:
    """Return all that the report of a finished examination says. `who` is making the report."""
    if not examination.results.exists() or (examination.job and not examination.job.finished):
        raise InputError("The examination has not finished, so there is nothing to report yet.")
    case = examination.case
    chart_rows = chart.rows_in_report(examination)
    examination_ids = list(case.examinations.values_list("pk", flat=True))
    questioned_count = len(examination.exhibits_in_role("questioned"))
    return {
        "title": f"Report on {case.title}",
        "made": {"by": who, "at": _format_time(timezone.now())},
        "case": {"title": case.title, "question": case.question, "conclusion": case.conclusion},
        "examination": {
            "number": examination_ids.index(examination.pk) + 1,
            "of": len(examination_ids),
            "kind": examination.kind,
            "by": examination.by,
            "at": _format_time(examination.created),
            "unexamined": questioned_count - examination.results.count(),
        },
        "exhibits": [
            exhibit | {"region": _describe_region(exhibit)} for exhibit in examination.exhibits
        ],
        "results": illustrated_results(examination),
        "chart": [_chart_row(name, row) for name, row in chart_rows.items()],
        "chart_scale": chart.scale_remark(chart_rows),
        "verbal_scale": scale.steps(),
        "limits": [*LIMITATIONS[Kind(examination.kind)], GENERAL_LIMITATION],
        "log": _log_rows(case),
    }


def illustrated_results(examination: Examination) -> list[dict[str, Any]]:
    """Return each result of an examination in words, with its pictures."""
    return [
        result_in_words(result) | {"pictures": drawings.pictures_of(result)}
        for result in examination.results.all()
    ]


def result_in_words(result: Result) -> dict[str, Any]:
    """Return a result's figures, with the sentences that its page and its report both give."""
    figures = privacy.readable_figures(result) | {"exhibit": result.exhibit["title"]}
    if "refused" in figures:
        return figures
    return figures | {
        "outcome": outcome(figures),
        "statement": _state_ratio(figures),
        "about_population": _describe_population(figures["population"]),
        "about_method": _describe_method(figures),
        "error_rates": _error_rate_rows(figures["rates"]),
    }


def outcome(figures: dict[str, Any]) -> str:
    """Return a result's decision in the words of a report."""
    return OUTCOMES.get(figures["decision"], figures["decision"])


def _state_ratio(figures: dict[str, Any]) -> str:
    """Say what the likelihood ratio means, or nothing if there is none."""
    log10_lr = figures["log10_lr"]
    first_proposition, second_proposition = figures["propositions"]
    if log10_lr is None:
        return ""
    factor = _format_factor(log10_lr)
    if log10_lr < 0:
        ratio = f"1/{factor}"
        favoured, other = second_proposition, first_proposition
    else:
        ratio = factor
        favoured, other = first_proposition, second_proposition
    statement = (
        f"The likelihood ratio is {ratio} (log10 {log10_lr:.3f}): "
        f"these findings are about {factor} times as likely if {favoured} as if {other}."
    )
    lower_bound, upper_bound = figures["population"]["bounds"]
    bound = upper_bound if log10_lr > 0 else lower_bound
    if abs(bound - log10_lr) < LOG10_LR_ROUNDING:
        statement += " That is a limit: the population supports no stronger ratio."
    return statement


def _describe_population(population: dict[str, Any]) -> str:
    low, high = (_format_factor(bound) for bound in population["bounds"])
    description = (
        f"The reference population is {population['name']}: {population['writers']:,} writers. It "
        f"supports ratios from 1/{low} to {high}, and a ratio is never stated beyond those."
    )
    if left_out := population.get("left_out"):
        description += f" Left out of it, as the case's own: {', '.join(left_out)}."
    return description


def _describe_method(figures: dict[str, Any]) -> str:
    method = "{method_label} ({method}), score {score:.2f}.".format(**figures)
    versions = "Rex {rex}, pipeline {pipeline}, calibration {calibration}.".format(
        **figures["versions"]
    )
    return f"{method} {versions}"


def _error_rate_rows(rates: dict[str, float | None]) -> list[list[str]]:
    """Return the label and the value of each metric that was measured."""
    rows = []
    for key, label in METRIC_LABELS.items():
        value = rates.get(key)
        if value is not None:
            decimals = 3 if "cllr" in key else 1
            rows.append([label, f"{round(value, decimals):,g}"])
    return rows


def _chart_row(name: str, cells_by_role: dict[str, list[chart.Cell]]) -> dict[str, Any]:
    row: dict[str, Any] = {"name": name}
    for role, cells in cells_by_role.items():
        row[role] = [_chart_cell(cell) for cell in cells]
    return row


def _chart_cell(cell: chart.Cell) -> dict[str, Any]:
    crop = cell.crop
    image = chart.crop_picture(crop)
    picture = {
        "address": image_data_uri(image),
        "left": 0,
        "top": 0,
        "width": image.width,
        "height": image.height,
    }
    return {
        "exhibit": crop.exhibit.name,
        "page": crop.page,
        "box": crop.box,
        "remark": crop.remark,
        "width_mm": cell.width,
        "svg": drawings.marked_image(picture, []),
    }


def _log_rows(case: Case) -> list[list[str]]:
    """Return when, who and what for each entry of the log, except changes of the private notes."""
    return [
        [_format_time(entry.at), entry.who, entry.what]
        for entry in privacy.without_notes(case.log.all())
        if entry.what != log.WITHHELD
    ]


def _describe_region(exhibit: Snapshot) -> str:
    if not exhibit["box"]:
        return "whole"
    return "page {}, left {:.1%}, top {:.1%}, right {:.1%}, foot {:.1%}".format(
        exhibit["page"], *exhibit["box"]
    )


def _format_factor(log10_lr: float) -> str:
    """Write how many times a ratio favours either side, such as "1,300" for -3.1 or 3.1.

    It has two significant digits, since more would claim a precision that no calibration has.
    """
    rounded = float(f"{10 ** abs(log10_lr):.2g}")
    return f"{rounded:,.10g}"


def _format_time(moment: datetime) -> str:
    return f"{moment:%Y-%m-%d %H:%M:%S} UTC"
