import asyncio
from argparse import ArgumentParser
from typing import Any

from contest.commands import ParlourCommand
from contest.serving.children import follow_parent
from contest.serving.running import DEFAULT_URL, running_server
from judging.hosting.examiner import examine_entries
from judging.hosting.host import host_entries


class Command(ParlourCommand):
    help = "Run the host that seats the built-in bots, apart from the server."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--server", help="the server's address (default: the running one's)")

    def handle(self, *arguments: str, **options: Any) -> None:
        follow_parent()
        asyncio.run(_run((options["server"] or _found_url()).rstrip("/")))


def _found_url() -> str:
    return server.local_url if (server := running_server()) else DEFAULT_URL


async def _run(server_url: str) -> None:
    await asyncio.gather(host_entries(server_url), examine_entries(server_url))
