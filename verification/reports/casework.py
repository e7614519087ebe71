"""The content of the report of one examination."""

from typing import Any

from django.utils import timezone

from corpus.pictures.marked import image_data_uri
from rex.errors import InputError
from rex.evidence import scale
from rex.evidence.validation import METRIC_LABELS
from verification.cases import chart, log, privacy
from verification.models import Examination, Kind, Result
from verification.reports import drawings

LIMITS = {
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
ROUNDING = 0.001  # of a recorded log10 ratio
ALWAYS = "A ratio is not the chance that a proposition is true. The conclusion is the examiner's."
OUTCOMES = {"same": "supports one writer", "different": "supports different writers"}


def content(examination: Examination, who: str) -> dict[str, Any]:
    if not examination.results.exists() or (examination.job and not examination.job.finished):
        raise InputError("The examination has not finished, so there is nothing to report yet.")
    case, rows = examination.case, chart.rows_in_report(examination)
    every = list(case.examinations.values_list("pk", flat=True))
    return {
        "title": f"Report on {case.title}",
        "made": {"by": who, "at": _time(timezone.now())},
        "case": {key: getattr(case, key) for key in ("title", "question", "conclusion")},
        "examination": {
            "number": every.index(examination.pk) + 1,
            "of": len(every),
            "kind": examination.kind,
            "by": examination.by,
            "at": _time(examination.created),
            "unexamined": len(examination.in_role("questioned")) - examination.results.count(),
        },
        "exhibits": [own | {"region": _region(own)} for own in examination.exhibits],
        "results": findings(examination),
        "chart": [
            {"name": name} | {role: [*map(_cell, cells)] for role, cells in row.items()}
            for name, row in rows.items()
        ],
        "chart_scale": scale_remark(rows),
        "verbal_scale": scale.steps(),
        "limits": [*LIMITS[Kind(examination.kind)], ALWAYS],
        "log": [
            [_time(own.at), own.who, own.what]
            for own in privacy.without_notes(case.log.all())
            if own.what != log.WITHHELD
        ],
    }


def findings(examination: Examination) -> list[dict[str, Any]]:
    return [in_words(own) | {"pictures": drawings.of(own)} for own in examination.results.all()]


def in_words(result: Result) -> dict[str, Any]:
    """Its recorded figures, with the sentences that the page and the report both give."""
    figures = privacy.readable_figures(result) | {"exhibit": result.exhibit["title"]}
    if "refused" in figures:
        return figures
    population, ratio, propositions = (
        figures["population"],
        figures["log10_lr"],
        figures["propositions"],
    )
    low, high = (_times(own) for own in population["bounds"])
    about = (
        f"The reference population is {population['name']}: {population['writers']:,} writers. It "
        f"supports ratios from 1/{low} to {high}, and a ratio is never stated beyond those."
    )
    if left_out := population.get("left_out"):
        about += f" Left out of it, as the case's own: {', '.join(left_out)}."
    statement = ""
    if ratio is not None:
        first, second = propositions[:: -1 if ratio < 0 else 1]
        statement = (
            f"The likelihood ratio is {'1/' * (ratio < 0)}{_times(ratio)} (log10 {ratio:.3f}): "
            f"these findings are about {_times(ratio)} times as likely if {first} as if {second}."
        )
        if abs(population["bounds"][ratio > 0] - ratio) < ROUNDING:
            statement += " That is a limit: the population supports no stronger ratio."
    method = "{method_label} ({method}), score {score:.2f}. ".format(**figures)
    method += "Rex {rex}, pipeline {pipeline}, calibration {calibration}.".format(
        **figures["versions"]
    )
    return figures | {
        "outcome": outcome(figures),
        "statement": statement,
        "about_population": about,
        "about_method": method,
        "error_rates": [
            [METRIC_LABELS[key], f"{round(own, 3 if 'cllr' in key else 1):,g}"]
            for key in METRIC_LABELS
            if (own := figures["rates"].get(key)) is not None
        ],
    }


def outcome(figures: dict[str, Any]) -> str:
    return OUTCOMES.get(figures["decision"], figures["decision"])


def scale_remark(rows: dict[str, dict[str, list[chart.Cell]]]) -> str:
    cells = (cell for row in rows.values() for own in row.values() for cell in own)
    if names := dict.fromkeys(own.crop.exhibit.name for own in cells if own.assumed):
        return f"The scale rests on an assumed {chart.ASSUMED_DPI} dpi for {', '.join(names)}."
    return ""


def _cell(cell: chart.Cell) -> dict[str, Any]:
    crop, image = cell.crop, chart.picture(cell.crop)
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
        "svg": drawings.marked(picture, []),
    }


def _region(exhibit: dict[str, Any]) -> str:
    if not exhibit["box"]:
        return "whole"
    return "page {}, left {:.1%}, top {:.1%}, right {:.1%}, foot {:.1%}".format(
        exhibit["page"], *exhibit["box"]
    )


def _times(log10: float) -> str:
    """Two figures: more would claim a precision that no calibration has."""
    return f"{float(f'{10 ** abs(log10):.2g}'):,.10g}"


def _time(moment: Any) -> str:
    return f"{moment:%Y-%m-%d %H:%M:%S} UTC"
