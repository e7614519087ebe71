import json
import sys
from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from corpus.management.options import add_dpi_option
from corpus.models import page_title
from rex.errors import InputError
from rex.limits import check_dpi
from rex.parallel import in_parallel
from rex.site.management.verb import Verb

Page = tuple[str, int, int]  # file, page, pages


class Command(Verb):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", metavar="FILE", help="images or PDFs")
        add_dpi_option(parser)

    def handle(self, *_: Any, files: list[str], dpi: float | None, **options: Any) -> None:
        from rex.description import describe
        from rex.ink.decode import count_pages

        check_dpi(dpi)
        refused = []

        def refuse(title: str, cause: InputError) -> None:
            refused.append(title)
            self.tell(f"{title}: {cause}")

        def pages() -> Iterator[Page]:
            for file in files:
                try:
                    count = count_pages(Path(file))
                except InputError as cause:
                    refuse(file, cause)
                else:
                    yield from ((file, page, count) for page in range(1, count + 1))

        def measure(page: Page) -> dict[str, Any] | None:
            file, number, _ = page
            try:
                return {"file": file, "page": number} | describe(file, number, dpi).as_json()
            except InputError as cause:
                refuse(page_title(*page), cause)
                return None

        for line in filter(None, in_parallel(measure, pages())):
            self.stdout.write(json.dumps(line))
        if refused:
            sys.exit(1)
