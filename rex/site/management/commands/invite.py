from argparse import ArgumentParser
from typing import Any

from rex.site.accounts.tokens import invite
from rex.site.folder import open_data_folder
from rex.site.verb import Verb


class Command(Verb):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--administrator", action="store_true", help="the first always is")

    def handle(self, *_: Any, administrator: bool, **options: Any) -> None:
        open_data_folder()
        self.stdout.write(invite(administrator))
