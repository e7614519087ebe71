"""`rex evaluate`: test identification, the comparison of handwriting, or signature methods."""

from argparse import ArgumentParser
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rex.errors import InputError, chosen
from rex.site.data.folder import open_data_folder
from verification.management.running import RunVerb

if TYPE_CHECKING:
    from corpus.catalogue.exporting import Row

IDENTIFICATION_COUNTS = ("labels", "labelled", "tested")
IDENTIFICATION_ACCURACIES = ("baseline", "cotraining", "gain")
SIGNATURE_RATES = ("eer", "far", "frr", "inconclusive", "cllr")
INTERVAL_SUFFIXES = ("", "_low", "_high")  # of the columns of an estimate and of its interval


class Command(RunVerb):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "name", metavar="NAME", help="a collection; of signatures, also a folder or a ZIP"
        )
        parser.add_argument(
            "--method", action="append", help="with --signatures or --comparison, several or `all`"
        )
        parser.add_argument("--signatures", action="store_true", help="NAME holds signatures")
        parser.add_argument("--comparison", action="store_true", help="validate `rex compare`")
        parser.add_argument("--report", type=Path, metavar="FILE", help="with plots: .pdf or .json")
        parser.add_argument("--studies", action="store_true", help="vary the known signatures too")

    def handle(self, *_: Any, name: str, report: Path | None, **options: Any) -> None:
        if report and not (options["signatures"] or options["comparison"]):
            raise InputError("--report goes with --comparison or --signatures.")
        if report and report.suffix.lower() not in (".pdf", ".json"):
            raise InputError(f"{report}: the name must end in .pdf or .json")
        methods = options["method"] or []
        if options["comparison"]:
            table = self.validate_comparison(name, methods, report)
        elif options["signatures"]:
            table = self.evaluate_signatures(Path(name), methods, options["studies"], report)
        else:
            table = self.evaluate_identification(name, methods)
        self.print_table(table)

    def evaluate_identification(self, name: str, methods: list[str]) -> list[Row]:
        """Return a table with a row for each share of the labels."""
        from rex.writers.identification.methods import DEFAULT
        from verification.identification import evaluating

        if len(set(methods)) > 1:
            raise InputError("Identification is evaluated one --method at a time.")
        run = evaluating.start(self.open_collection(name), methods[0] if methods else DEFAULT)
        self.run_to_end(run)
        table: list[Row] = [[*IDENTIFICATION_COUNTS, *_interval_header(IDENTIFICATION_ACCURACIES)]]
        for result in run.results:
            counts = [result[key] for key in IDENTIFICATION_COUNTS]
            table.append([*counts, *_interval_cells(result, IDENTIFICATION_ACCURACIES)])
        return table

    def validate_comparison(self, name: str, methods: list[str], report: Path | None) -> list[Row]:
        """Return a table with a row for each method, calibration and amount of writing."""
        from rex.evidence.validation import METRIC_LABELS
        from verification.handwriting import validating
        from verification.reports import validation

        for method in methods:
            chosen("method", method, validating.METHOD_CHOICES)
        method = methods[0] if methods else validating.DEFAULT
        if len(set(methods)) > 1:
            method = "all"
        run = validating.start(self.open_collection(name), method)
        self.run_to_end(run)
        self.write_report(report, validation.handwriting_report(run))
        table: list[Row] = [["method", "calibration", "amount", *_interval_header(METRIC_LABELS)]]
        for result in run.results:
            for group in result["validation"]:
                cells = _interval_cells(group["figures"], METRIC_LABELS)
                table.append([result["method"], result["calibration"], group["amount"], *cells])
        return table

    def evaluate_signatures(
        self, path: Path, methods: list[str], studies: bool, report: Path | None
    ) -> list[Row]:
        """Return a table with a row for each method and kind of forgery, and for each study."""
        from corpus.importing.staging import Staging
        from verification.reports import validation
        from verification.signatures import evaluating

        open_data_folder()
        source = path if path.exists() else self.open_collection(str(path))
        evaluation = evaluating.start(source.name, source, Staging(), methods, studies)
        self.run_to_end(evaluation)
        self.write_report(report, validation.signature_report(evaluation))
        for complaint in evaluation.skipped:
            self.tell(f"Skipped {complaint}")

        rate_columns = _interval_header(SIGNATURE_RATES)
        cells_after_eer = [None] * (len(rate_columns) - 1)  # A study gives that one rate alone.
        table: list[Row] = [["method", "against", *rate_columns]]
        for result in evaluation.results:
            for rates in result["figures"]:
                cells = _interval_cells(rates, SIGNATURE_RATES)
                table.append([result["method"], rates["against"], *cells])
            for condition, eer in _eer_by_condition(result):
                table.append([result["method"], f"skilled, {condition}", eer, *cells_after_eer])
        return table

    def write_report(self, path: Path | None, content: dict[str, Any]) -> None:
        """Write the report if one was asked for, in the format that its suffix names."""
        from rex.site.reports import render_report

        if path:
            file_format = path.suffix.removeprefix(".").lower()
            self.write(path, render_report("validation", content, file_format))


def _eer_by_condition(result: dict[str, Any]) -> list[tuple[str, float]]:
    """Return equal error rates by session, and by the number and choice of known signatures."""
    rates = list(result["time"].items())
    for count, eer in result.get("counts", []):
        rates.append((f"{count} known", eer))
    for number, eer in enumerate(result.get("choices", []), 1):
        rates.append((f"choice {number}", eer))
    return rates


def _interval_header(names: Iterable[str]) -> list[str]:
    return [name + suffix for name in names for suffix in INTERVAL_SUFFIXES]


def _interval_cells(figures: dict[str, Any], names: Iterable[str]) -> list[float | None]:
    """Return each estimate and the ends of its interval, with empty cells for what it lacks."""
    cells: list[float | None] = []
    for name in names:
        missing_count = len(INTERVAL_SUFFIXES) - len(figures[name])
        cells += figures[name] + [None] * missing_count
    return cells
