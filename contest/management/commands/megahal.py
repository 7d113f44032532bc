import secrets
import sys
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import nullcontext
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

from django.conf import settings
from django.template.defaultfilters import pluralize
from filelock import FileLock

from bots.errors import UserError
from bots.megahal import engine
from bots.megahal.options import CLASSIC_MAGIC, MAX_ORDER, ORDER, Options, Rule, utterances
from contest.commands import ParlourCommand, add_json_option, progress_bar
from contest.files.text import decode_text, read_text

if TYPE_CHECKING:
    from bots.megahal.brain import Brain

QUICK_BYTES = 2_000_000
"""Less than this is learned before a progress bar could be read."""


class Command(ParlourCommand):
    help = "Train a MegaHAL brain, or chat with one."

    def add_arguments(self, parser: ArgumentParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)

        about = "Build a brain, or extend one, from text and classic MegaHAL files."
        train = actions.add_parser("train", help=about, description=about)
        train.add_argument("brain", metavar="BRAIN", type=Path, help="the brain to build or extend")
        train.add_argument(
            "files",
            metavar="FILE",
            type=Path,
            nargs="+",
            help="text or .trn with an utterance a line; .ban, .aux, .swp or .grt; .brn; a brain",
        )
        train.add_argument(
            "--order",
            type=int,
            choices=range(1, MAX_ORDER + 1),
            metavar="N",
            help=f"symbols of context, 1 to {MAX_ORDER} (default: the brain's own, or {ORDER})",
        )
        add_json_option(train)

        about = "Print a reply for each line of standard input. The brain is not changed."
        chat = actions.add_parser("chat", help=about, description=about)
        chat.add_argument(
            "--brain", type=Path, help="a brain or a classic .brn (default: built in)"
        )
        chat.add_argument("--seed", type=int, help="the same seed gives the same replies")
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
        add_json_option(chat)

    def handle(self, *arguments: str, **options: Any) -> None:
        engine.cache_compiled_code(settings.BOT_HOME)
        if options["action"] == "train":
            self._train(options)
        else:
            self._chat(options)

    def _train(self, options: dict[str, Any]) -> None:
        path, files = options["brain"], options["files"]
        size = sum(file.stat().st_size for file in files)
        if not path.parent.is_dir():
            raise UserError(f"{path}: there is no folder {path.parent}. Make it first.")
        from bots.megahal.brain import open_brain, save_brain
        from bots.megahal.training import Source, train

        bar = progress_bar() if size > QUICK_BYTES else nullcontext(lambda share, doing: None)
        with _lock_on(path), bar as progress:
            # An empty file is what mktemp leaves. Anything else must be a brain to be replaced.
            is_new = not path.exists() or not path.stat().st_size
            before = 0 if is_new else open_brain(path).lines
            sources = [Source(file, str(file)) for file in (files if is_new else [path, *files])]
            brain = train(sources, decode_text, progress, options["order"])
            save_brain(brain, path)
        learned = brain.lines - before
        figures = {"lines": brain.lines, "words": brain.words, "order": brain.order}
        self.report(
            options,
            {"brain": str(path), "lines_learned": learned, **figures},
            f"{path}: learned {learned:,} line{pluralize(learned)}. "
            f"It has {brain.lines:,} line{pluralize(brain.lines)} and {brain.words:,} "
            f"different word{pluralize(brain.words)}, at order {brain.order}.",
        )

    def _chat(self, options: dict[str, Any]) -> None:
        from bots.megahal.talk import MegaHAL

        persona = "" if options["brain"] else Options().persona_text
        if options["persona"]:
            persona = read_text(options["persona"])
        seed = secrets.randbelow(10**9) if options["seed"] is None else options["seed"]
        talk = MegaHAL(_brain(options["brain"]), options["rule"], utterances(persona)).talk(seed)
        replies = map(talk.reply, _input_lines())
        if options["json"]:
            self.report(options, {"seed": seed, "replies": [*replies]}, "")
        else:
            for reply in replies:
                self.report(options, None, reply)


def _lock_on(brain: Path) -> FileLock:
    """Makes two trainings of one brain take turns. It is not left among the user's own files."""
    name = sha256(bytes(brain.resolve())).hexdigest()[:16]
    return FileLock(settings.BOT_HOME / "megahal" / f"{name}.lock")


def _brain(path: Path | None) -> "Brain":
    from bots.megahal.brain import open_brain
    from bots.megahal.training import Source, train

    if path is None:
        with progress_bar() as progress:
            return engine.open_default_brain(settings.BOT_HOME, progress)
    source = Source(path, str(path))
    return train([source], decode_text) if source.begins_with(CLASSIC_MAGIC) else open_brain(path)


def _input_lines() -> Iterator[str]:
    """A line at a time from a terminal or a pipe, whose writer may be waiting for the reply."""
    is_terminal, stream = sys.stdin.isatty(), sys.stdin.buffer
    read = stream.read if stream.seekable() and not is_terminal else stream.readline
    if is_terminal:
        print("Say something. Ctrl-D ends the chat.", file=sys.stderr)
    while True:
        if is_terminal:
            print("> ", end="", file=sys.stderr, flush=True)
        if not (content := read()):
            return
        yield from decode_text(content, "standard input").removesuffix("\n").split("\n")
