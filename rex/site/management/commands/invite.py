from argparse import ArgumentParser
from typing import Any

from django.conf import settings

from rex.site.accounts.tokens import invite
from rex.site.data.folder import open_data_folder
from rex.site.management.verb import Verb


class Command(Verb):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--administrator", action="store_true", help="the first always is")

    def handle(self, *_: Any, administrator: bool, **options: Any) -> None:
        open_data_folder()
        self.stdout.write(invite(administrator))
        if not settings.URL:
            self.tell(
                "Put Rex's address, such as http://127.0.0.1:8000, before that. "
                "Everybody then logs in."
            )
