from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from contest.backup.restoring import restore_backup
from contest.commands import ParlourCommand, add_json_option, progress_bar


class Command(ParlourCommand):
    help = "Replace everything here with a backup. Stop the server first."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="a backup, from either kind of database")
        add_json_option(parser)

    def handle(self, *arguments: str, **options: Any) -> None:
        path: Path = options["file"].expanduser()
        with progress_bar() as progress:
            manifest, previous = restore_backup(path, progress)
        lines = [f"Restored {manifest.in_words()}, as of {manifest.made_at:%Y-%m-%d %H:%M} UTC."]
        if previous:
            lines.append(f"What was here before is kept in {previous}")
        document = {"file": str(path), "previous": previous and str(previous)} | manifest.summary()
        self.report(options, document, "\n".join(lines))
