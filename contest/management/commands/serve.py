from argparse import ArgumentParser
from threading import Thread
from typing import Any

from django.conf import settings

from contest.backup.erasures import apply_erasures
from contest.backup.swap import share_data
from contest.commands import ParlourCommand, add_json_option
from contest.organisers import accounts, invitation_path
from contest.serving.address import Address, claim_address
from contest.serving.children import follow_parent
from contest.serving.running import DEFAULT_PORT, RunningServer, record_server
from contest.serving.server import WEB_SERVERS, run_server
from contest.serving.startup import (
    allow_many_sockets,
    migrate_if_needed,
    prepare_engines,
    sole_server,
)


class Command(ParlourCommand):
    help = "Run the server, with its worker and bot host."
    greeting = "Parlour is at {url}"

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--host", default="127.0.0.1", help="0.0.0.0 lets other devices on the network join"
        )
        parser.add_argument("--port", type=int, default=DEFAULT_PORT, help="0 picks a free one")
        parser.add_argument(
            "--server",
            choices=WEB_SERVERS,
            default="daphne",
            help="the web server: daphne unless told, and uvicorn holds more conversations",
        )
        parser.add_argument("--no-worker", action="store_true", help="run `parlour worker` apart")
        parser.add_argument("--no-bots", action="store_true", help="run `parlour bots` apart")
        add_json_option(parser)

    def handle(self, *arguments: str, **options: Any) -> None:
        follow_parent()
        allow_many_sockets()
        with sole_server():
            share_data()
            address = claim_address(options["host"], options["port"])
            self.set_up()
            settings.PUBLIC_URL = settings.PUBLIC_URL or address.network_url
            if not address.host.is_loopback and settings.ALLOWED_HOSTS == settings.LOOPBACK_HOSTS:
                # On a venue's network, people reach this computer by whatever name works.
                settings.ALLOWED_HOSTS = ["*"]
            settings.ALLOWED_HOSTS = [*settings.ALLOWED_HOSTS, str(address.host)]
            record_server(RunningServer(address.local_url, settings.PUBLIC_URL))

            children = [] if options["no_worker"] else [["worker"]]
            children += [] if options["no_bots"] else [["bots", "--server", address.local_url]]
            announcer = Thread(target=self.announce, args=[address, options], daemon=True)
            run_server(options["server"], address, announcer.start, children)

    def set_up(self) -> None:
        migrate_if_needed()
        apply_erasures()

    def announce(self, address: Address, options: dict[str, Any]) -> None:
        url = address.local_url
        invitation = None if accounts().exists() else url + invitation_path()
        lines = [self.greeting.format(url=url + "/")]
        if settings.PUBLIC_URL:
            lines.append(f"Other devices can reach it at {settings.PUBLIC_URL}/")
        if invitation:
            lines.append(f"Create the organiser's account with this one-time link:\n  {invitation}")
        lines.append("Press Ctrl-C to stop.")
        document = {
            "url": url,
            "network_url": settings.PUBLIC_URL or None,
            "invitation": invitation,
        }
        self.report(options, document, "\n".join(lines))
        if not options["no_worker"]:
            prepare_engines()
