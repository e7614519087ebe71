"""`rex identify`: suggest a writer for each unlabelled document of a collection."""

from argparse import ArgumentParser
from typing import Any

from verification.management.running import RunVerb

HEADER = (
    "file",
    "page",
    "writer",
    "confidence",
    "none_of_these",
    "chance_of_none",
    "source",
    "state",
)


class Command(RunVerb):
    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--method", default="cotraining", help="cotraining-forest is the published one"
        )

    def handle(self, *_: Any, name: str, method: str, **options: Any) -> None:
        from corpus.catalogue.exporting import Row
        from verification.identification import identifying

        run = identifying.start(self.open_collection(name), method)
        self.run_to_end(run)
        suggestions = run.job.suggestions.order_by("document__file", "document__page").values_list(
            "document__file",
            "document__page",
            "writer",
            "confidence",
            "none_of_these",
            "stranger",
            "state",
        )
        rows: list[Row] = [list(HEADER)]
        for file, page, writer, confidence, none_of_these, chance_of_none, state in suggestions:
            is_none = "yes" if none_of_these else "no"
            source = "model-labelled"
            rows.append([file, page, writer, confidence, is_none, chance_of_none, source, state])
        self.print_table(rows)
