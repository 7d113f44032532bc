import os
import secrets
import stat
import sys
from argparse import ArgumentParser
from collections.abc import Callable, Iterator
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import Any, get_args

from django.conf import settings
from filelock import FileLock

from bots.errors import UserError
from bots.megahal import engine
from bots.megahal.options import MAX_ORDER, ORDER, Options, Rule, utterances
from contest.commands import ParlourCommand, add_action, add_json_option, progress_bar
from contest.files.input_file import decode_and_tell
from contest.files.options import add_encoding_option, encoding_from_command
from contest.wording import counted

Decode = Callable[[bytes, str], str]


class Command(ParlourCommand):
    help = "Train a MegaHAL brain, or chat with one."

    def add_arguments(self, parser: ArgumentParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True, metavar="ACTION")

        train = add_action(actions, "train", "Build or extend a brain from text and classic files.")
        train.add_argument("brain", metavar="BRAIN", type=Path, help="the brain to build or extend")
        train.add_argument(
            "files",
            metavar="FILE",
            type=Path,
            nargs="+",
            help="plain text, another brain, or a classic .trn, .brn, .ban, .aux, .swp or .grt",
        )
        train.add_argument(
            "--order",
            type=int,
            choices=range(1, MAX_ORDER + 1),
            metavar="N",
            help=f"symbols of context, 1 to {MAX_ORDER} (default: the brain's own, or {ORDER})",
        )
        add_encoding_option(train)
        add_json_option(train)

        chat = add_action(actions, "chat", "Reply to each line of standard input.")
        chat.add_argument(
            "--brain", type=Path, help="a brain or a classic .brn (default: built in)"
        )
        chat.add_argument(
            "--seed", type=int, metavar="N", help="the same seed gives the same replies"
        )
        chat.add_argument(
            "--rule",
            choices=get_args(Rule),
            default="contestant",
            help="contestant (default): replies of human length; paper: the most surprising",
        )
        chat.add_argument(
            "--persona",
            type=Path,
            metavar="FILE",
            help="what it says of itself, a sentence a line (default: none with --brain)",
        )
        add_encoding_option(chat)
        add_json_option(chat)

    def handle(self, *arguments: str, **options: Any) -> None:
        decode = partial(decode_and_tell, encoding=encoding_from_command(options))
        if options["action"] == "train":
            self._train(options, decode)
        else:
            self._chat(options, decode)

    def _train(self, options: dict[str, Any], decode: Decode) -> None:
        path, files = options["brain"], options["files"]
        if not path.parent.is_dir():
            raise UserError(f"{path}: there is no folder {path.parent}. Make it first.")
        from bots.megahal.training import extend_brain

        with _lock_on(path), progress_bar() as progress:
            brain, learned = extend_brain(path, files, decode, progress, options["order"])
        figures = {"lines": brain.lines, "words": brain.words, "order": brain.order}
        self.report(
            options,
            {"brain": str(path), "lines_learned": learned, **figures},
            f"{path}: learned {counted(learned, 'line')}. "
            f"It has {counted(brain.lines, 'line')} and "
            f"{counted(brain.words, 'different word')}, at order {brain.order}.",
        )

    def _chat(self, options: dict[str, Any], decode: Decode) -> None:
        from bots.megahal.talk import MegaHAL
        from bots.megahal.training import open_any_brain

        path = options["persona"]
        persona = decode(path.read_bytes(), str(path)) if path else None
        if options["brain"]:
            brain, persona = open_any_brain(options["brain"], decode), persona or ""
        else:
            with progress_bar() as progress:
                brain = engine.open_default_brain(settings.BOT_HOME, progress)
        bot = MegaHAL(brain, options["rule"], utterances(Options(persona=persona).persona_text))
        seed = secrets.randbelow(10**9) if options["seed"] is None else options["seed"]
        replies = map(bot.talk(seed).reply, _input_lines(decode))
        if options["json"]:
            self.report(options, {"seed": seed, "replies": [*replies]}, "")
        else:
            for reply in replies:
                self.report(options, None, reply)


def _lock_on(brain: Path) -> FileLock:
    """Makes two trainings of one brain take turns. It is not left among the user's own files."""
    name = sha256(bytes(brain.resolve())).hexdigest()[:16]
    return FileLock(settings.BOT_HOME / "megahal" / f"{name}.lock")


def _input_lines(decode: Decode) -> Iterator[str]:
    """A line at a time from a terminal or a pipe, whose writer may be waiting for the reply."""
    is_terminal, stream = sys.stdin.isatty(), sys.stdin.buffer
    # Not `seekable`, which on Windows is true of a pipe too.
    read = stream.read if stat.S_ISREG(os.fstat(0).st_mode) else stream.readline
    if is_terminal:
        print("Say something. Ctrl-C ends the chat.", file=sys.stderr)
    while True:
        if is_terminal:
            print("> ", end="", file=sys.stderr, flush=True)
        if not (content := read()):
            return
        yield from decode(content, "standard input").removesuffix("\n").split("\n")
