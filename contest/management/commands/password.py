import sys
from argparse import ArgumentParser
from getpass import getpass
from typing import Any

from bots.errors import UserError
from contest.commands import ParlourCommand, add_json_option
from contest.organisers import find_account, reset_password
from contest.serving.startup import migrate_if_needed


class Command(ParlourCommand):
    help = "Set a new password for an organiser. It is asked for, or read from standard input."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username", help="an unknown one lists the accounts")
        add_json_option(parser)

    def handle(self, *arguments: str, **options: Any) -> None:
        migrate_if_needed()
        user = find_account(options["username"])
        reset_password(user, _ask() if sys.stdin.isatty() else sys.stdin.readline().rstrip("\r\n"))
        text = f"The password of {user} is changed, and the account is logged out everywhere."
        self.report(options, {"username": user.username}, text)


def _ask() -> str:
    try:
        password, again = getpass("New password: "), getpass("The same again: ")
    except EOFError:
        raise UserError("no password was given.") from None
    if password != again:
        raise UserError("the two passwords differ. Nothing has changed.")
    return password
