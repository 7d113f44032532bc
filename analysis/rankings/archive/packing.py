"""Writing the archive, which is a job, and keeping it only while it is up to date."""

from importlib.metadata import version
from io import BufferedWriter
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from django.conf import settings
from django.contrib.auth.models import User
from django.utils import timezone
from django.utils.encoding import force_bytes

from analysis.downloads import BYTE_ORDER_MARK, Content, csv_lines, json_lines
from analysis.log import log_lines
from analysis.rankings.archive import dictionary
from analysis.rankings.archive.rows import Tables
from analysis.rankings.archive.study_files import design_files, model_script, study_manifest
from analysis.rankings.document import document_of, pretty_json
from analysis.rankings.experiment.games_table import games_table
from analysis.rankings.exports import tables_to_keep
from analysis.rankings.naming import Naming, naming_for
from analysis.rankings.results import ContestResult, result_of
from analysis.transcripts.exporting import export
from analysis.transcripts.live import gather_finished_rounds
from analysis.transcripts.writers import WRITERS
from analysis.workbook import workbook
from bots.engine import Progress
from bots.errors import UserError
from contest.jobs.queue import latest_job, start_job
from contest.kinds import LOBBY
from contest.models import Contest, Job, Role
from judging.models import Edit, OpenStudy, Wording, counts

FORMAT = "parlour-archive"
VERSION = 1
# Beyond this the log may pass 2 GB, which needs ZIP64. Some unzippers prefer to go without.
EDITS_FOR_ZIP64 = 2_000_000
NOT_LOCKED = "Lock the {} first: until then the results could change."


def start_packing(contest: Contest, user: User, with_names: bool, with_keys: bool = False) -> None:
    if not contest.is_locked:
        raise UserError(NOT_LOCKED.format(contest.kind.noun))
    if (job := packing_job(contest, user)) and not job.is_finished:
        return
    for path in packed_archives(contest).values():
        path.unlink(missing_ok=True)
    arguments = {"contest_id": contest.pk, "user_id": user.pk, "with_names": with_names}
    arguments["with_keys"] = with_keys
    start_job("Packing the archive", pack, owner=user, subject=_subject(contest, user), **arguments)


def packing_job(contest: Contest, user: User) -> Job | None:
    return latest_job(_subject(contest, user))


def packed_archives(contest: Contest) -> dict[bool, Path]:
    """By whether they have names. One older than a change, such as an erasure, is deleted."""
    for path in _folder(contest).glob("*"):
        if not path.name.startswith(f"{contest.revision}-"):
            path.unlink(missing_ok=True)
    return {names: path for names in (False, True) if (path := _path(contest, names)).exists()}


def pack(
    progress: Progress, contest_id: int, user_id: int, with_names: bool, with_keys: bool = False
) -> str:
    """Single keys cannot be masked, so under pseudonyms they are left out unless asked for."""
    gather_finished_rounds(lambda share, note: progress(share / 2, note), user_id)
    contest = Contest.objects.filter(pk=contest_id).first()
    if contest is None or not contest.is_locked:
        raise UserError(NOT_LOCKED.format(contest.kind.noun if contest else "contest"))
    path = _path(contest, with_names)
    path.parent.mkdir(parents=True, exist_ok=True)
    is_huge = (
        Edit.objects.filter(conversation__pairing__round__contest=contest).count() > EDITS_FOR_ZIP64
    )
    files = _contents(contest, with_names, with_keys or with_names)
    # Linked into place once it is whole, so that nobody fetches half an archive.
    with NamedTemporaryFile(dir=path.parent, prefix=path.stem, suffix=".part") as draft:
        with ZipFile(draft, "w") as archive:
            for done, (name, pieces) in enumerate(files.items()):
                progress(0.5 + done / len(files) / 2, f"Writing {name}")
                _write(archive, name, pieces, is_huge)
        draft.flush()
        if not Contest.objects.filter(pk=contest.pk, revision=contest.revision).exists():
            raise UserError("The contest changed while it was being packed. Pack it again.")
        path.unlink(missing_ok=True)
        path.hardlink_to(draft.name)
    return "The archive is ready."


def _contents(contest: Contest, with_names: bool, with_keys: bool) -> dict[str, Content]:
    result = result_of(contest)
    naming = naming_for(contest, result.play, with_names)
    transcripts = contest.transcripts.filter(counts("pairing"))
    tables = Tables(contest, result, naming, transcripts)
    study = OpenStudy.objects.filter(contest=contest).first()
    own = dictionary.OWN_TABLES | (dictionary.STUDY_TABLES if study else {})
    rows_of = {name: list(getattr(tables, name)()) for name in own}
    if study:
        own["games"], rows_of["games"] = games_table(study, with_names)
    readme = dictionary.README + dictionary.STUDY_README * bool(study)
    files: dict[str, Content] = {
        "README.txt": [readme, dictionary.privacy_note(with_names, with_keys)],
        "contest.json": pretty_json(
            _manifest(contest, result, naming, with_names)
            | {"keys": with_keys, "study": study and study_manifest(study, with_names)}
        ),
        "dictionary.csv": csv_lines(
            ["file", "column", "meaning"], dictionary.entries(own, with_keys)
        ),
        "results.json": pretty_json(document_of(contest, result, naming)),
        "results.xlsx": workbook(list(tables_to_keep(result, naming).values())),
    }
    for name, columns in own.items():
        rows = rows_of[name]
        files[f"{name}.csv"] = csv_lines(list(columns), map(_for_r, rows))
        files[f"exact/{name}.jsonl"] = json_lines(
            [dict(zip(columns, r, strict=True)) for r in rows]
        )
    if study:
        files |= {name: text.encode() for name, text in design_files(study, with_names).items()}
        files["model.R"] = model_script()
    files["transcripts.csv"] = export(transcripts, WRITERS["csv"], with_names)
    exact = WRITERS["jsonl"]._replace(needs_keys=with_keys)
    files["transcripts.jsonl"] = export(transcripts, exact, with_names)
    if with_keys:
        files["log.jsonl"] = log_lines(contest, with_names=with_names)
    return files


def _for_r(row: list[Any]) -> list[Any]:
    """R reads TRUE as a truth value and True as text. pandas reads either."""
    return [str(cell).upper() if isinstance(cell, bool) else cell for cell in row]


def _write(archive: ZipFile, name: str, pieces: Content, is_huge: bool) -> None:
    entry = ZipInfo(name, timezone.now().timetuple()[:6])
    entry.compress_type, entry.external_attr = ZIP_DEFLATED, 0o644 << 16
    with archive.open(entry, "w", force_zip64=is_huge) as member:
        if isinstance(pieces, bytes):
            member.write(pieces)
            return
        with BufferedWriter(member) as buffered:
            # Excel wants a byte-order mark, but R would make it part of the first column's name.
            buffered.writelines(force_bytes(piece) for piece in pieces if piece != BYTE_ORDER_MARK)


def _manifest(
    contest: Contest, result: ContestResult, naming: Naming, with_names: bool
) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "version": VERSION,
        "parlour": version("turing-parlour"),
        "packed_at": timezone.now(),
        "names": "real" if with_names else "pseudonyms",
        "contest": contest.name,
        "created_at": contest.created_at,
        "stage": contest.stage,
        "seed": contest.seed,
        "simulated_people": len(result.play.simulated),
        "settings": {
            "test": contest.rules.format_key,
            "rule": contest.format.rule,
            "open_study": contest.kind is LOBBY,
            "whole_messages": contest.rules.whole_messages,
            "round_seconds": contest.rules.round_seconds,
            "release_delay_ms": contest.rules.release_delay_ms,
            "self_paced": contest.self_paced,
            "judge_instructions": naming.text(contest.rules.instructions_for(Role.JUDGE)),
            "confederate_instructions": naming.text(
                contest.rules.instructions_for(Role.CONFEDERATE)
            ),
        },
        "consent_wordings": list(
            Wording.objects.filter(study__contest=contest).values("version", "text", "condition")
        ),
        "programs": [
            {"program": str(one), "engine": one.engine or None, "settings": one.settings}
            for one in result.play.programs
        ],
    }


def _subject(contest: Contest, user: User) -> str:
    return f"archive:{contest.pk}:{user.pk}"


def _folder(contest: Contest) -> Path:
    return Path(settings.DATA_HOME, "archives", str(contest.pk))


def _path(contest: Contest, with_names: bool) -> Path:
    return _folder(contest) / f"{contest.revision}-{'names' if with_names else 'pseudonyms'}.zip"
