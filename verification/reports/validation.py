"""The content of a validation, for its page and for `templates/reports/validation.typ`."""

from typing import Any, NamedTuple

from corpus.pictures.plot import Axis, Series, plot
from rex.errors import InputError
from rex.evidence.validation import METRIC_LABELS
from rex.signatures import methods as signature_methods
from rex.site.models import Job
from rex.writers.comparison import methods as handwriting_methods
from verification.models import Run, SignatureEvaluation

HANDWRITING_PROTOCOL = (
    "The writers were dealt into two halves. Ratios were calibrated on each half, and tested on "
    "the other, so no writer was tested by a calibration that had seen them. Each trial sets two "
    "samples from different pages together. Short samples were cut from the documents, and the "
    "amount is that of the shorter side. An abstention counts as a ratio of 1. The built-in "
    "calibration was tested on the same trials; it flatters itself on IAM, ICFHR 2012, CSAFE, "
    "CREMMA and HTRomance, which it was fitted on."
)
SIGNATURE_PROTOCOL = (
    "Each writer's first genuine signatures were known, and all their others were questioned, with "
    "the set's skilled forgeries as the different-writer trials, or other writers' signatures if "
    "it has none. An abstention counts as a ratio of 1. Nothing was fitted on this set here. The "
    "built-in calibration was fitted on parts of CEDAR, SigComp2011, BHSig260 and SVC2004, and "
    "flatters itself on those."
)
ABOUT_INTERVALS = (
    "Intervals are of 95%, from resampling the writers 200 times. Where no error was seen there is "
    "none, and the true rate may still be 3 in as many writers as were tested."
)
CALIBRATION_LABELS = {
    "population": "calibrated on this collection",
    "built-in": "built-in calibration",
}
TRIAL_COUNTS = ("same", "different")  # These metrics are shown without an interval.
RATIO_AXIS = "log10 of the ratio"
PAV_AXIS_MARGIN = 1  # in log10 of the ratio, beyond the ends of the curve

# The `amount` of writing in a group of trials, such as "8 words", with its `figures` and `curves`.
# Each figure is a list of the estimate and, where it has an interval, the two ends of that.
type Group = dict[str, Any]


class _Section(NamedTuple):
    """The validation of one method with one calibration."""

    title: str
    short_name: str  # for the legend of the overview
    groups: list[Group]


def handwriting_report(run: Run) -> dict[str, Any]:
    """Return the content of a finished validation of the comparison of handwriting."""
    sections = []
    for result in run.results:
        method, calibration = result["method"], result["calibration"]
        title = f"{handwriting_methods.LABELS[method]}, {CALIBRATION_LABELS[calibration]}"
        sections.append(_Section(title, f"{method}, {calibration}", result["validation"]))
    content = _content(run.job, HANDWRITING_PROTOCOL, sections, "Words")
    return content | {"versions": run.results[0]["versions"]}


def signature_report(evaluation: SignatureEvaluation) -> dict[str, Any]:
    """Return the content of the validation in a finished evaluation of signature methods."""
    sections = [
        _Section(signature_methods.LABELS[result["method"]], result["method"], result["validation"])
        for result in evaluation.results
    ]
    content = _content(evaluation.job, SIGNATURE_PROTOCOL, sections, "Known signatures")
    return content | {"versions": evaluation.results[0]["versions"]}


def det_plot(curves: dict[str, list[list[float]]]) -> str:
    """Return an SVG of detection error trade-off curves. Each point is two rates in per cent."""
    x_axis = Axis.of_errors("False acceptances, %")
    y_axis = Axis.of_errors("False rejections, %")
    return plot("DET curves", _as_series(curves), x_axis, y_axis)


def _content(
    job: Job, protocol: str, sections: list[_Section], amount_label: str
) -> dict[str, Any]:
    if job.state != Job.State.DONE:
        raise InputError("The validation has not finished, so there is nothing to report yet.")
    return {
        "title": job.title,
        "summary": job.message,
        "at": f"{job.created:%Y-%m-%d %H:%M} UTC",
        "protocol": f"{protocol} {ABOUT_INTERVALS}",
        "overview": _overview_plot(sections, amount_label),
        "sections": [
            {"title": title, "table": _table(groups), "plots": _plots(groups), "groups": groups}
            for title, _, groups in sections
            if groups
        ],
    }


def _overview_plot(sections: list[_Section], amount_label: str) -> str:
    """Plot each section's equal error rate, with its interval, against the amount of writing."""
    series = []
    highest_rates: list[float] = []
    for section in sections:
        points = [_overview_point(group) for group in section.groups]
        series.append(Series(section.short_name, points, dots=True))
        highest_rates += [max(rates) for _, *rates in points]
    y_axis = Axis.over("Equal error rate, %", [0, *highest_rates])
    return plot(f"Equal error rate against {amount_label.lower()}", series, amount_label, y_axis)


def _overview_point(group: Group) -> tuple[float, float, float, float]:
    amount = int(group["amount"].split()[0])
    eer, *interval = group["figures"]["eer"]
    low, high = interval or (eer, eer)
    return amount, eer, low, high


def _table(groups: list[Group]) -> list[list[str]]:
    """Return a header, and then a row for each metric with a column for each amount."""
    table = [["Amount", *(group["amount"] for group in groups)]]
    for metric, label in METRIC_LABELS.items():
        cells = [_format_figure(metric, group["figures"][metric]) for group in groups]
        table.append([label, *cells])
    return table


def _format_figure(metric: str, figure: list[float]) -> str:
    estimate, *interval = figure
    if metric in TRIAL_COUNTS or not interval:
        return f"{estimate:,g}"
    low, high = interval
    return f"{estimate:g} ({low:g}–{high:g})"


def _plots(groups: list[Group]) -> list[dict[str, str]]:
    """Return one DET plot for all amounts, and then a Tippett, a PAV and an ECE plot for each."""
    det_curves = {group["amount"]: group["curves"]["det"] for group in groups}
    plots = [{"caption": "DET curves, by amount", "svg": det_plot(det_curves)}]
    for group in groups:
        for name, draw in (("Tippett", _tippett_plot), ("PAV", _pav_plot), ("ECE", _ece_plot)):
            caption = f"{name} plot, {group['amount']}"
            plots.append({"caption": caption, "svg": draw(caption, group["curves"])})
    return plots


def _tippett_plot(title: str, curves: dict[str, Any]) -> str:
    """Plot how large the ratios are, for same-writer and for different-writer trials."""
    lines = {"Same writer": curves["same"], "Different writers": curves["different"]}
    return plot(title, _as_series(lines), RATIO_AXIS, "Trials at or above it, %")


def _pav_plot(title: str, curves: dict[str, Any]) -> str:
    """Plot the ratios against their best recalibration, by pooling adjacent violators."""
    lowest = curves["pav"][0][0]
    highest = curves["pav"][-1][0]
    diagonal = [(lowest, lowest), (highest, highest)]
    lines = {"Found": curves["pav"], "Perfectly calibrated": diagonal}
    y_range = [lowest - PAV_AXIS_MARGIN, highest + PAV_AXIS_MARGIN]
    y_axis = Axis.over(f"{RATIO_AXIS}, after PAV", y_range)
    return plot(title, _as_series(lines), RATIO_AXIS, y_axis)


def _ece_plot(title: str, curves: dict[str, Any]) -> str:
    """Plot the empirical cross-entropy, which is the doubt that the ratios leave."""
    lines = {
        "Found": curves["ece"],
        "After PAV": curves["ece_min"],
        "With no evidence": curves["ece_none"],
    }
    return plot(title, _as_series(lines), "log10 of the prior odds", "Cross-entropy, bits")


def _as_series(points_by_name: dict[str, Any]) -> list[Series]:
    return [Series(name, points) for name, points in points_by_name.items()]
