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

        self.finish(run := identifying.start(self.open_collection(name), method))
        rows: list[Row] = [list(HEADER)]
        columns = ("document__file", "document__page", "writer", "confidence")
        found = run.job.suggestions.order_by(*columns[:2])
        for *named, none, stranger, state in found.values_list(
            *columns, "none_of_these", "stranger", "state"
        ):
            rows.append([*named, "yes" if none else "no", stranger, "model-labelled", state])
        self.print_table(rows)
