"""`rex describe`: print the measurements of each page as a line of JSON, and store nothing."""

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

Page = tuple[str, int, int]  # a file, the number of a page in it, and the count of its pages


class Command(Verb):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", metavar="FILE", help="images or PDFs")
        add_dpi_option(parser)

    def handle(self, *_: Any, files: list[str], dpi: float | None, **options: Any) -> None:
        from rex.description import describe
        from rex.ink.decode import count_pages

        check_dpi(dpi)
        refused_titles = []

        def refuse(title: str, error: InputError) -> None:
            refused_titles.append(title)
            self.tell(f"{title}: {error}")

        def list_pages() -> Iterator[Page]:
            for file in files:
                try:
                    page_count = count_pages(Path(file))
                except InputError as error:
                    refuse(file, error)
                    continue
                for number in range(1, page_count + 1):
                    yield file, number, page_count

        def measure(page: Page) -> dict[str, Any] | None:
            file, number, page_count = page
            try:
                return {"file": file, "page": number} | describe(file, number, dpi).as_json()
            except InputError as error:
                refuse(page_title(file, number, page_count), error)
                return None

        for description in in_parallel(measure, list_pages()):
            if description:
                self.stdout.write(json.dumps(description))
        if refused_titles:
            sys.exit(1)
