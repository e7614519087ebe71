"""The content of a validation, for its page and for its report."""

from typing import Any

from corpus.pictures.plot import Axis, Series, plot
from rex.errors import InputError
from rex.evidence.validation import METRIC_LABELS
from rex.signatures import methods as signature_methods
from rex.site.models import Job
from rex.writers.comparison import methods as handwriting_methods
from verification.models import Run, SignatureEvaluation

HANDWRITING = (
    "The writers were dealt into two halves. Ratios were calibrated on each half, and tested on "
    "the other, so no writer was tested by a calibration that had seen them. Each trial sets two "
    "samples from different pages together. Short samples were cut from the documents, and the "
    "amount is that of the shorter side. An abstention counts as a ratio of 1. The built-in "
    "calibration was tested on the same trials; it flatters itself on IAM, ICFHR 2012, CSAFE, "
    "CREMMA and HTRomance, which it was fitted on."
)
SIGNATURES = (
    "Each writer's first genuine signatures were known, and all their others were questioned, with "
    "the set's skilled forgeries as the different-writer trials, or other writers' signatures if "
    "it has none. An abstention counts as a ratio of 1. Nothing was fitted on this set here. The "
    "built-in calibration was fitted on parts of CEDAR, SigComp2011, BHSig260 and SVC2004, and "
    "flatters itself on those."
)
INTERVALS = (
    "Intervals are of 95%, from resampling the writers 200 times. Where no error was seen there is "
    "none, and the true rate may still be 3 in as many writers as were tested."
)
CALIBRATIONS = {"population": "calibrated on this collection", "built-in": "built-in calibration"}


def of_handwriting(run: Run) -> dict[str, Any]:
    sections = [
        (
            f"{handwriting_methods.LABELS[own['method']]}, {CALIBRATIONS[own['calibration']]}",
            own["validation"],
        )
        for own in run.results
    ]
    names = [f"{own['method']}, {own['calibration']}" for own in run.results]
    return _content(run.job, HANDWRITING, sections, names, "Words") | _made_by(run.results)


def of_signatures(evaluation: SignatureEvaluation) -> dict[str, Any]:
    sections = [
        (signature_methods.LABELS[own["method"]], own["validation"]) for own in evaluation.results
    ]
    names = [own["method"] for own in evaluation.results]
    return _content(evaluation.job, SIGNATURES, sections, names, "Known signatures") | _made_by(
        evaluation.results
    )


def det(curves: dict[str, list[list[float]]]) -> str:
    axes = (Axis.of_errors(f"False {own}, %") for own in ("acceptances", "rejections"))
    return plot("DET curves", [Series(*own) for own in curves.items()], next(axes), next(axes))


def _content(
    job: Job, protocol: str, sections: list[tuple[str, Any]], names: list[str], amount: str
) -> dict[str, Any]:
    if job.state != Job.State.DONE:
        raise InputError("The validation has not finished, so there is nothing to report yet.")
    lines = [
        Series(
            name,
            [(int(own["amount"].split()[0]), *(3 * own["figures"]["eer"])[:3]) for own in groups],
            dots=True,
        )
        for name, (_, groups) in zip(names, sections, strict=True)
    ]
    errors = Axis.over(
        "Equal error rate, %", [0, *(max(one[1:]) for own in lines for one in own.points)]
    )
    return {
        "title": job.title,
        "summary": job.message,
        "at": f"{job.created:%Y-%m-%d %H:%M} UTC",
        "protocol": f"{protocol} {INTERVALS}",
        "overview": plot(f"Equal error rate against {amount.lower()}", lines, amount, errors),
        "sections": [
            {"title": title, "table": _table(groups), "plots": _plots(groups), "groups": groups}
            for title, groups in sections
            if groups
        ],
    }


def _made_by(results: list[dict[str, Any]]) -> dict[str, Any]:
    return {"versions": results[0]["versions"]}


def _table(groups: list[dict[str, Any]]) -> list[list[str]]:
    def cell(figure: list[float], key: str) -> str:
        counted = key in ("same", "different") or len(figure) == 1
        return f"{figure[0]:,g}" if counted else "{:g} ({:g}–{:g})".format(*figure)

    rows = [
        [name, *(cell(own["figures"][key], key) for own in groups)]
        for key, name in METRIC_LABELS.items()
    ]
    return [["Amount", *(own["amount"] for own in groups)], *rows]


def _plots(groups: list[dict[str, Any]]) -> list[dict[str, str]]:
    found = [
        {
            "caption": "DET curves, by amount",
            "svg": det({own["amount"]: own["curves"]["det"] for own in groups}),
        }
    ]
    ratio = "log10 of the ratio"
    for group in groups:
        curves = group["curves"]
        ends = [curves["pav"][at][0] for at in (0, -1)]
        wide = Axis.over(f"{ratio}, after PAV", [ends[0] - 1, ends[1] + 1])
        drawn: dict[str, tuple[dict[str, Any], str, Axis | str]] = {
            "Tippett": (
                {"Same writer": curves["same"], "Different writers": curves["different"]},
                ratio,
                "Trials at or above it, %",
            ),
            "PAV": (
                {"Found": curves["pav"], "Perfectly calibrated": [(own, own) for own in ends]},
                ratio,
                wide,
            ),
            "ECE": (
                {
                    "Found": curves["ece"],
                    "After PAV": curves["ece_min"],
                    "With no evidence": curves["ece_none"],
                },
                "log10 of the prior odds",
                "Cross-entropy, bits",
            ),
        }
        for name, (lines, x, y) in drawn.items():
            caption = f"{name} plot, {group['amount']}"
            found.append(
                {
                    "caption": caption,
                    "svg": plot(caption, [Series(*own) for own in lines.items()], x, y),
                }
            )
    return found
