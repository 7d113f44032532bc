import os
import shutil
import sys
import time
from argparse import ArgumentParser
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from django.conf import settings
from django.core.management import call_command

from bots.engine import Progress
from bots.errors import UserError
from bots.llm import endpoints
from contest.commands import ParlourCommand, add_json_option, progress_bar
from contest.serving.children import follow_parent, spawn, stop

if TYPE_CHECKING:
    from judging.rehearsal.study import StudyTally
    from judging.rehearsal.tally import Tally

IN_THROWAWAY_HOME = "PARLOUR_REHEARSAL"
SIZE, SECONDS, GUEST_SECONDS = 2, 10, 30
LIMITS = {"size": (1, 30), "seconds": (1, 7_200), "kills": (0, 1_000), "open": (1, 300)}


class Command(ParlourCommand):
    help = "Play a contest with simulated people on a throw-away server, and count every key."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--size",
            type=int,
            metavar="N",
            help=f"play with N judges, N confederates and N programs (default: {SIZE})",
        )
        parser.add_argument(
            "--seconds",
            type=int,
            metavar="S",
            help=f"the length of a round (default: {SECONDS}, {GUEST_SECONDS} with --guest,"
            " or what the file says with --study)",
        )
        parser.add_argument(
            "--kills", type=int, default=0, metavar="K", help="kill the server K times meanwhile"
        )
        parser.add_argument(
            "--guest",
            metavar="'COMMAND {link}'",
            help="give one program's seat to this shell command, with its link in place of {link}",
        )
        parser.add_argument(
            "--open", type=int, metavar="N", help="play an open study with N arrivals instead"
        )
        parser.add_argument(
            "--study", type=Path, metavar="FILE", help="with --open: play the study in this file"
        )
        add_json_option(parser)

    def handle(self, *arguments: str, **options: Any) -> None:
        if options["guest"] is not None and "{link}" not in options["guest"]:
            raise UserError("--guest: write {link} where the command takes the seat's link.")
        for name in ("guest", "size"):
            if options[name] is not None and options["open"] is not None:
                raise UserError(f"--{name} is for a contest, so it cannot go with --open.")
        if options["study"] and options["open"] is None:
            raise UserError("--study needs --open N, the number of people who arrive.")
        if options["seconds"] is None and not options["study"]:
            options["seconds"] = GUEST_SECONDS if options["guest"] else SECONDS
        for name, (least, most) in LIMITS.items():
            if options[name] is not None and not least <= options[name] <= most:
                raise UserError(f"--{name} must be from {least} to {most}.")
        if os.environ.get(IN_THROWAWAY_HOME):
            self.rehearse(options)
        else:
            sys.exit(self.run_again_in_a_throwaway_home(options))

    def run_again_in_a_throwaway_home(self, options: dict[str, Any]) -> int:
        """This process is already bound to the real database, which a rehearsal must not touch."""
        with TemporaryDirectory(prefix="parlour-rehearsal-", ignore_cleanup_errors=True) as home:
            if options["study"]:
                _lend_endpoints(Path(home))
            environment = {
                IN_THROWAWAY_HOME: "1",
                "PARLOUR_HOME": home,
                "PARLOUR_BOT_HOME": str(settings.BOT_HOME),
                "PARLOUR_PMI_MODEL": "off",
                "DATABASE_URL": "",
                "REDIS_URL": "",
            }
            child = spawn(*sys.argv[1:], stdout=None, environment=environment)
            try:
                # On Windows, Ctrl-C would not interrupt `wait`.
                while (status := child.poll()) is None:
                    time.sleep(0.1)
                return status
            finally:
                stop(child)

    def rehearse(self, options: dict[str, Any]) -> None:
        from judging.rehearsal.contest import rehearse_contest
        from judging.rehearsal.tally import Plan

        follow_parent()
        with progress_bar() as progress:
            tally: Tally
            if options["open"]:
                tally = self.rehearse_open_study(options, progress)
            else:
                call_command("migrate", verbosity=0)
                plan = Plan(options["size"] or SIZE, options["seconds"], options["kills"], progress)
                tally = rehearse_contest(plan, options["guest"])
        self.report(options, asdict(tally), tally.summary())
        tally.check()

    def rehearse_open_study(self, options: dict[str, Any], progress: Progress) -> "StudyTally":
        from judging.design.file import load_study_file
        from judging.rehearsal import design
        from judging.rehearsal.study import rehearse_study
        from judging.rehearsal.tally import Plan

        plan = Plan(options["open"], options["seconds"], options["kills"], progress)
        if path := options["study"]:
            with path.open("rb") as source:
                file = load_study_file(source, str(path))
        else:
            file = design.usual_study(plan)
        if options["seconds"]:
            design.set_length(file, options["seconds"])
        plan.seconds, notes = design.longest_game(file), design.make_playable(file, progress)
        # Now as well as in the report, since a rehearsal can take an hour.
        for note in notes:
            print(note, file=sys.stderr)
        call_command("migrate", verbosity=0)
        try:
            return rehearse_study(plan, design.open_from(file), notes)
        except UserError as error:
            raise UserError(f"{path}: {error}" if path else str(error)) from None


def _lend_endpoints(home: Path) -> None:
    """By a link, which leaves no key behind if we are killed. Windows lets few users make one."""
    saved = (settings.DATA_HOME / endpoints.FILE_NAME).absolute()
    if sys.platform != "win32":
        (home / saved.name).symlink_to(saved)
    elif saved.exists():
        shutil.copy(saved, home)
