import sys
from argparse import ArgumentParser
from typing import Any

from django.conf import settings

from contest.commands import ParlourCommand, add_json_option
from contest.organisers import invitation_path
from contest.serving.running import DEFAULT_URL, running_server
from contest.serving.startup import migrate_if_needed


class Command(ParlourCommand):
    help = "Print a one-time link that creates another organiser's account."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--server", help="the server's address (default: the running one's)")
        add_json_option(parser)

    def handle(self, *arguments: str, **options: Any) -> None:
        migrate_if_needed()
        url = options["server"] or settings.PUBLIC_URL or _found_url()
        link = url.rstrip("/") + invitation_path()
        self.report(options, {"invitation": link}, link)


def _found_url() -> str:
    if server := running_server():
        return server.public_url or server.local_url
    print("No `parlour serve` is running, so this link has its default address.", file=sys.stderr)
    return DEFAULT_URL
