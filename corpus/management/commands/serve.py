"""`rex serve`: run the site, and import a path into it if one is given."""

from argparse import ArgumentParser
from typing import Any

from corpus.management.options import IMPORT_OPTIONS, add_import_options, start_import
from rex.errors import InputError
from rex.site.accounts.access_token import with_token
from rex.site.data.folder import open_data_folder
from rex.site.management.verb import Verb


class Command(Verb):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", nargs="?", metavar="PATH", help="scans to import")
        parser.add_argument("--port", type=int, help="by default, the first free one from 8000")
        add_import_options(parser)

    def handle(self, *_: Any, path: str | None, port: int | None, **options: Any) -> None:
        from rex.site.serving import server

        if not path and any(options[name] for name in IMPORT_OPTIONS):
            raise InputError("Those options say how to import a PATH. Give one too.")
        listener = server.listen(port)
        open_data_folder()
        start_page = "/"
        if path:
            task = start_import(path, options)
            start_page = task.collection.get_absolute_url()

        def announce() -> None:
            host, bound_port = listener.getsockname()
            address = with_token(f"http://{host}:{bound_port}{start_page}")
            self.stdout.write(f"Rex is at {address}")
            self.stdout.flush()
            self.tell("Ctrl-C stops it.")

        server.serve(listener, announce)
