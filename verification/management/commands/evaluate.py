from argparse import ArgumentParser
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rex.errors import InputError, chosen
from rex.site.data.folder import open_data_folder
from verification.management.running import RunVerb

if TYPE_CHECKING:
    from corpus.catalogue.exporting import Row

COUNTS = ("labels", "labelled", "tested")
ACCURACIES = ("baseline", "cotraining", "gain")
RATES = ("eer", "far", "frr", "inconclusive", "cllr")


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

    def handle(self, *_: Any, name: str, method: list[str] | None, **options: Any) -> None:
        self.report = options["report"]
        if self.report and not (options["signatures"] or options["comparison"]):
            raise InputError("--report goes with --comparison or --signatures.")
        if self.report and self.report.suffix.lower() not in (".pdf", ".json"):
            raise InputError(f"{self.report}: the name must end in .pdf or .json")
        if options["comparison"]:
            self.print_table(self.comparison(name, method or []))
            return
        if options["signatures"]:
            self.print_table(self.signatures(Path(name), method or [], options["studies"]))
            return
        from rex.writers.identification.methods import DEFAULT
        from verification.identification import evaluating

        if len(methods := set(method or [DEFAULT])) > 1:
            raise InputError("Identification is evaluated one --method at a time.")
        self.finish(run := evaluating.start(self.open_collection(name), methods.pop()))
        rows = [[*(own[key] for key in COUNTS), *_cells(own, ACCURACIES)] for own in run.results]
        self.print_table([[*COUNTS, *_header(ACCURACIES)], *rows])

    def comparison(self, name: str, methods: list[str]) -> list[Row]:
        from rex.evidence.validation import METRIC_LABELS as FIGURES
        from verification.handwriting import validating
        from verification.reports import validation

        for own in methods:
            chosen("method", own, validating.CHOICES)
        method = "all" if len(set(methods)) > 1 else (methods or [validating.DEFAULT])[0]
        self.finish(run := validating.start(self.open_collection(name), method))
        self.write_report(validation.of_handwriting(run))
        header: Row = ["method", "calibration", "amount", *_header(tuple(FIGURES))]
        return [header] + [
            [
                own["method"],
                own["calibration"],
                row["amount"],
                *_cells(row["figures"], tuple(FIGURES)),
            ]
            for own in run.results
            for row in own["validation"]
        ]

    def write_report(self, content: dict[str, Any]) -> None:
        from rex.site.reports import render_report

        if self.report:
            self.write(
                self.report, render_report("validation", content, self.report.suffix[1:].lower())
            )

    def signatures(self, path: Path, methods: list[str], studies: bool) -> list[Row]:
        from corpus.importing.staging import Staging
        from verification.reports import validation
        from verification.signatures import evaluating

        open_data_folder()
        source = path if path.exists() else self.open_collection(str(path))
        self.finish(own := evaluating.start(source.name, source, Staging(), methods, studies))
        self.write_report(validation.of_signatures(own))
        for complaint in own.skipped:
            self.tell(f"Skipped {complaint}")
        rows: list[Row] = [["method", "against", *_header(RATES)]]
        for result in own.results:
            studied = [
                *((f"skilled, {name}", eer) for name, eer in result["time"].items()),
                *((f"skilled, {count} known", eer) for count, eer in result.get("counts", [])),
                *(
                    (f"skilled, choice {at}", eer)
                    for at, eer in enumerate(result.get("choices", []), 1)
                ),
            ]
            rows += [
                [result["method"], row["against"], *_cells(row, RATES)] for row in result["figures"]
            ]
            rows += [[result["method"], *row, *[None] * (3 * len(RATES) - 1)] for row in studied]
        return rows


def _header(names: tuple[str, ...]) -> list[str]:
    return [name + end for name in names for end in ("", "_low", "_high")]


def _cells(row: dict[str, Any], names: tuple[str, ...]) -> list[float | None]:
    return [value for name in names for value in (*row[name], None, None)[:3]]
