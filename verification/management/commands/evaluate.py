from typing import Any

from verification.management.running import RunVerb

COUNTS = ("labels", "labelled", "tested")
FIGURES = ("baseline", "cotraining", "gain")


class Command(RunVerb):
    def handle(self, *_: Any, name: str, method: str, **options: Any) -> None:
        from verification import evaluating

        self.finish(run := evaluating.start(self.opened(name), method))
        header = [*COUNTS, *(name + end for name in FIGURES for end in ("", "_low", "_high"))]
        rows = [
            [*(own[name] for name in COUNTS), *(value for name in FIGURES for value in own[name])]
            for own in run.results
        ]
        self.print_table([[*header], *rows])
