"""Writing a backup, while a round may be running."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.metadata import version
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from django.conf import settings
from django.db import Error, connection, transaction
from django.db.models import Model
from django.utils import timezone
from filelock import FileLock
from msgspec import json

from bots.engine import Progress
from bots.errors import UserError
from bots.replacing import replace_file
from contest.backup import archive, schema
from contest.backup.archive import UPLOADS, Manifest, SavedTable
from contest.backup.rows import dump_rows, fields_of
from contest.backup.swap import flush_folder

# What only a running process needs.
UNSAVED_SUFFIXES = {".lock", ".draft"}
SHARE_FOR_ROWS = 0.8


def save_backup(path: Path, progress: Progress) -> Manifest:
    """The file appears whole or not at all, and only its owner can read it."""
    draft = path.with_name(f".{path.name}.draft")
    with FileLock(settings.DATA_HOME / "backup.lock"):
        try:
            draft.unlink(missing_ok=True)
            draft.touch(0o600, exist_ok=False)
            with draft.open("wb") as file:
                # The lightest packing is several times as quick, and nearly as small.
                with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as packed:
                    manifest = _pack(packed, progress)
                file.flush()
                os.fsync(file.fileno())
            replace_file(draft, path)
            flush_folder(path.parent)
        except Error as error:
            raise UserError(f"cannot read the database: {str(error).splitlines()[0]}") from None
        finally:
            draft.unlink(missing_ok=True)
    return manifest


def _pack(packed: ZipFile, progress: Progress) -> Manifest:
    # Always the same folder, so that the next backup clears what a killed one left.
    held = settings.DATA_HOME / "backing-up"
    shutil.rmtree(held, ignore_errors=True)
    try:
        # An entry that is retrained just now drops its old files and gains new ones. Holding them
        # both before and after the snapshot is taken gets whichever its row names.
        _hold_uploads(held)
        with _snapshot():
            made_at, migrations = timezone.now(), schema.applied_migrations()
            _hold_uploads(held)
            _check_readable(migrations)
            models = schema.models_after(migrations)
            entries = set(models["contest.participant"]._base_manager.values_list("pk", flat=True))
            tables = _pack_tables(packed, models, progress)
        files = _pack_uploads(packed, held, entries, progress)
    finally:
        shutil.rmtree(held, ignore_errors=True)
    release = version("turing-parlour")
    manifest = Manifest(
        archive.FORMAT, archive.VERSION, release, made_at, migrations, tables, files
    )
    packed.writestr(archive.MANIFEST, json.encode(manifest))
    return manifest


def _pack_tables(
    packed: ZipFile, models: dict[str, type[Model]], progress: Progress
) -> dict[str, SavedTable]:
    tables = {
        label: SavedTable(list(fields_of(model)), model._base_manager.count())
        for label, model in models.items()
    }
    done, total = 0, sum(table.rows for table in tables.values())
    for label, model in models.items():
        with packed.open(archive.table_member(label), "w", force_zip64=True) as member:
            for rows in dump_rows(model, member):
                done += rows
                progress(SHARE_FOR_ROWS * done / total, "Saving the database")
    return tables


def _pack_uploads(packed: ZipFile, held: Path, entries: set[int], progress: Progress) -> list[str]:
    paths = (path.relative_to(held) for path in sorted(held.rglob("*")) if path.is_file())
    # A removed entry's files would pass to whichever entry took its number after a restore.
    names = [path.as_posix() for path in paths if int(path.parts[1]) in entries]
    for done, name in enumerate(names):
        progress(SHARE_FOR_ROWS + (1 - SHARE_FOR_ROWS) * done / len(names), "Saving uploads")
        with (held / name).open("rb") as file, packed.open(name, "w", force_zip64=True) as copy:
            shutil.copyfileobj(file, copy)
    return names


def _check_readable(migrations: list[schema.Migration]) -> None:
    if not any(app == "contest" for app, _ in migrations):
        raise UserError(f"{settings.DATA_HOME}: there is nothing to back up. Check PARLOUR_HOME.")
    if schema.unknown_among(migrations):
        raise UserError("the database belongs to a newer Parlour. Back it up with that release.")


@contextmanager
def _snapshot() -> Iterator[None]:
    """Every read inside sees the same moment, and no writer waits for it."""
    if connection.vendor == "sqlite":
        # Not `atomic`, which is set up to take the write lock at once.
        connection.cursor().execute("BEGIN DEFERRED")
        try:
            yield
        finally:
            connection.connection.rollback()
    else:
        with transaction.atomic():
            connection.cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield


def _hold_uploads(held: Path) -> None:
    """By hard links, which take no time and outlast the deletion of the original."""
    for folder, _, names in os.walk(settings.DATA_HOME / UPLOADS):
        for path in (Path(folder, name) for name in names):
            place = path.relative_to(settings.DATA_HOME)
            is_upload = archive.UPLOAD_PATH.fullmatch(place.as_posix()) and not path.is_symlink()
            if is_upload and path.suffix not in UNSAVED_SUFFIXES:
                (held / place).parent.mkdir(parents=True, exist_ok=True)
                with suppress(FileNotFoundError):
                    _link_or_copy(path, held / place)


def _link_or_copy(path: Path, copy: Path) -> None:
    try:
        copy.hardlink_to(path)
    except OSError:
        # Some disks have no hard links, and the uploads may be on a volume of their own.
        if not copy.exists():
            shutil.copyfile(path, copy)
