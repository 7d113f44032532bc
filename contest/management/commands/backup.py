from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from bots.errors import UserError
from contest.backup.archive import is_backup
from contest.backup.saving import save_backup
from contest.backup.swap import share_data
from contest.commands import ParlourCommand, add_json_option, progress_bar


class Command(ParlourCommand):
    help = "Save every contest, account and upload in one file. The server can stay up."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="where to write it, such as parlour.zip")
        add_json_option(parser)

    def handle(self, *arguments: str, **options: Any) -> None:
        path: Path = options["file"].expanduser().resolve()
        if not path.parent.is_dir():
            raise UserError(f"{path.parent}: there is no such folder.")
        if path.exists() and not (path.is_file() and (is_backup(path) or not path.stat().st_size)):
            raise UserError(f"{path}: this exists, and is not a backup. Choose another name.")
        share_data()
        with progress_bar() as progress:
            manifest = save_backup(path, progress)
        document = {"file": str(path), "bytes": path.stat().st_size} | manifest.summary()
        self.report(options, document, f"Saved {manifest.in_words()} to {path}")
