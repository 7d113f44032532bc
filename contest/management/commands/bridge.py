import asyncio
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from bots.errors import UserError
from bots.terminal import checked_link
from contest.commands import ParlourCommand, add_action, add_json_option


class Command(ParlourCommand):
    help = "Seat a program that was written for an old Loebner Prize protocol."

    def add_arguments(self, parser: ArgumentParser) -> None:
        protocols = parser.add_subparsers(dest="protocol", required=True)

        lpp1 = add_action(protocols, "lpp1", "The protocol used until 2016: a folder for each key.")
        lpp1.add_argument(
            "--dir", type=Path, required=True, help="the folder that the program watches"
        )
        lpp1.add_argument("--reply-dir", type=Path, help="where it writes, if that is another")
        lpp1.add_argument(
            "--short-numbers",
            action="store_true",
            help="number the judge's keys from 1, for a program that cannot read 18 digits",
        )

        about = "The protocol of 2017 to 2019: whole messages over socket.io, on 127.0.0.1."
        lpp2 = add_action(protocols, "lpp2", about)
        lpp2.add_argument(
            "--port", type=int, default=8080, help="default: 8080; 0 picks a free one"
        )
        lpp2.add_argument("--id", default="ai0", help="the program's id (default: ai0)")
        lpp2.add_argument("--secret", default="abc123", help="its secret (default: abc123)")

        for protocol in (lpp1, lpp2):
            protocol.add_argument("link", metavar="LINK", help="the program's private link")
            add_json_option(protocol)

    def handle(self, *arguments: str, **options: Any) -> None:
        if not 0 <= options.get("port", 0) < 2**16:
            raise UserError("--port must be from 0 to 65535.")
        link = checked_link(options["link"])
        if options["protocol"] == "lpp1":
            from bots.bridges.lpp1 import Folders, bridge_folders

            replies = options["reply_dir"] or options["dir"]
            folders = Folders(options["dir"], replies, options["short_numbers"])
            asyncio.run(bridge_folders(link, folders, self.tell))
        else:
            from bots.bridges.lpp2 import SocketBridge

            bridge = SocketBridge(options["id"], options["secret"], self.tell)
            asyncio.run(bridge.run(link, options["port"]))
        self.report(options, {"finished": True}, "The bridge is closed.")

    def tell(self, news: str) -> None:
        self.stderr.write(news, str)
