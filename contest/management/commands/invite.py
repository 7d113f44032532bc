from argparse import ArgumentParser
from typing import Any

from django.conf import settings

from contest.commands import ParlourCommand, add_json_option
from contest.organisers import invitation_path
from contest.serving.startup import migrate_if_needed


class Command(ParlourCommand):
    help = "Print a one-time link that creates another organiser's account."

    def add_arguments(self, parser: ArgumentParser) -> None:
        default = settings.PUBLIC_URL or "http://127.0.0.1:8000"
        parser.add_argument("--server", default=default, help="the server's address")
        add_json_option(parser)

    def handle(self, *arguments: str, **options: Any) -> None:
        migrate_if_needed()
        link = options["server"].rstrip("/") + invitation_path()
        self.report(options, {"invitation": link}, link)
