"""What every `parlour` command shares: one-line errors, `--json`, and progress."""

import json
import os
import sys
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager
from io import TextIOWrapper
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from bots.engine import Progress
from bots.errors import UserError


class ParlourCommand(BaseCommand):
    requires_system_checks: list[str] = []
    suppressed_base_arguments = {
        "--version",
        "--verbosity",
        "--settings",
        "--pythonpath",
        "--traceback",
        "--no-color",
        "--force-color",
    }

    def run_from_argv(self, argv: list[str]) -> None:
        """Replaces Django's, which answers a mistyped option with a screen of usage."""
        _prepare_streams()
        try:
            self.execute(**vars(self.create_parser(*argv[:2]).parse_args(argv[2:])))
        except CommandError as error:
            cause = str(error).removeprefix("Error: ")
            sys.exit(f"parlour: {cause}. See parlour {argv[1]} --help.")
        except UserError as error:
            sys.exit(f"parlour: {' '.join(str(error).splitlines())}")
        except BrokenPipeError:
            # Python flushes again at exit, and would complain again.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            sys.exit(1)
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            sys.exit(f"parlour: {place}{error.strerror or error}")
        except KeyboardInterrupt:
            sys.exit(130)

    def report(self, options: dict[str, Any], document: Any, text: str) -> None:
        """Prints the document under `--json`, and otherwise the text."""
        self.stdout.write(json.dumps(document, allow_nan=False) if options["json"] else text)
        self.stdout.flush()


def _prepare_streams() -> None:
    # On Windows, a pipe or a file would get a local code page, which lacks most letters.
    encoding = "utf-8" if sys.platform == "win32" else None
    for stream in (sys.stdout, sys.stderr, sys.stdin):
        if isinstance(stream, TextIOWrapper):
            errors = "replace" if stream is sys.stdout else stream.errors
            stream.reconfigure(encoding=encoding, errors=errors)


def add_action(actions: Any, name: str, summary: str) -> ArgumentParser:
    """A command's second word, as in `megahal train`."""
    return actions.add_parser(name, help=summary, description=summary)


def add_json_option(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON document")


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar on a terminal's standard error; elsewhere, a line for each tenth of the work."""
    if sys.stderr.isatty():
        from rich import console, progress

        label = progress.TextColumn("{task.description}", markup=False)
        columns = (label, progress.BarColumn(), progress.TaskProgressColumn())
        with progress.Progress(
            *columns, console=console.Console(stderr=True), transient=True
        ) as bar:
            task = bar.add_task("", total=1, visible=False)
            yield lambda share, note: bar.update(
                task, completed=share, description=note, visible=True
            )
        return

    shown = None

    def print_line(share: float, note: str) -> None:
        nonlocal shown
        if shown != (shown := int(share * 10)):
            print(f"{share:4.0%} {note}", file=sys.stderr, flush=True)

    yield print_line
