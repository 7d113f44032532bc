"""An entry's training files. Its brain is made anew from them, so removing one forgets it."""

from collections.abc import Sequence
from itertools import count
from pathlib import Path
from typing import NotRequired, TypedDict
from uuid import uuid4

from django.conf import settings
from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile, UploadedFile
from filelock import FileLock

from bots.engine import Progress
from bots.errors import UserError
from bots.megahal import engine
from contest.entries.setup import configure_entry
from contest.files.text import decode_text, encoding_note, likely_encoding
from contest.jobs.queue import latest_job, start_job
from contest.models import Job, Participant

MAX_MEGABYTES = 50
"""Training takes about 30 times the text's size in memory, beside a contest in play."""
MAX_FILES = 50


class TrainingFile(TypedDict):
    name: str
    stored: str
    size: int
    encoding: NotRequired[str]


def files_of(entry: Participant) -> list[TrainingFile]:
    return entry.settings.get("files", [])


def uses_corpus(entry: Participant) -> bool:
    """As it will be when the training that is under way has ended."""
    job = latest_training(entry)
    return (job.arguments if job and not job.is_finished else entry.settings).get("corpus", True)


def latest_training(entry: Participant) -> Job | None:
    return latest_job(_subject(entry))


def add_files(
    entry: Participant,
    actor: User,
    uploads: Sequence[UploadedFile],
    corpus: bool,
    encoding: str = "",
    pasted: str = "",
) -> None:
    """A file replaces an earlier one of the same name. Pasted text becomes one more file."""
    sources = [(upload, encoding) for upload in uploads]
    if pasted:
        sources.append((SimpleUploadedFile(_name_for_pasted(entry), pasted.encode()), "utf-8"))
    new = [
        TrainingFile(
            name=upload.name or "",
            stored=f"{uuid4().hex}.source",
            size=upload.size or 0,
            encoding=its_encoding,
        )
        for upload, its_encoding in sources
    ]
    files = _after(files_of(entry), new, "")
    if len(files) > MAX_FILES or sum(file["size"] for file in files) > MAX_MEGABYTES * 1e6:
        raise UserError(
            f"An entry can learn from {MAX_FILES} files and {MAX_MEGABYTES} MB in all. "
            "Remove a file, or upload less."
        )
    if not new and corpus == uses_corpus(entry):
        raise UserError("Paste some text, or choose a file to learn from.")
    if not files and not corpus:
        raise UserError(
            "Without the built-in chat it would know nothing. Paste some text, or choose a file."
        )
    entry.folder.mkdir(parents=True, exist_ok=True)
    for (upload, _), file in zip(sources, new, strict=True):
        with (entry.folder / file["stored"]).open("wb") as copy:
            copy.writelines(upload.chunks())
    _start(entry, actor, added=new, removed="", corpus=corpus)


def _name_for_pasted(entry: Participant) -> str:
    """Not that of an earlier paste, even one that is still waiting to be learned."""
    jobs = Job.objects.filter(subject=_subject(entry)).values_list("arguments", flat=True)
    earlier = [*files_of(entry), *(file for arguments in jobs for file in arguments["added"])]
    taken = {file["name"] for file in earlier}
    return next(name for number in count(1) if (name := f"Pasted text {number}") not in taken)


def remove_file(entry: Participant, actor: User, stored: str) -> None:
    _start(entry, actor, added=[], removed=stored, corpus=uses_corpus(entry))


def retrain(
    progress: Progress,
    entry_id: int,
    actor: str,
    added: list[TrainingFile],
    removed: str,
    corpus: bool,
) -> str:
    """The job. If it fails, the entry stays as it was."""
    entry = Participant.objects.filter(pk=entry_id).first()
    if entry is None:
        raise UserError("The entry has been removed.")
    user = User.objects.filter(username=actor).first()
    with FileLock(entry.folder / "training.lock"):
        entry.refresh_from_db()
        brain = f"{uuid4().hex}.brain"
        ours = {brain, *_in_use(entry), *(file["stored"] for file in added)}
        try:
            files = _after(files_of(entry), added, removed)
            if not files:
                configure_entry(entry, user, files=[], corpus=True, brain="")
                return "It is back to the built-in chat alone."
            outcome = _build(entry.folder / brain, files, corpus, progress)
            configure_entry(entry, user, files=files, corpus=corpus, brain=brain)
            return outcome
        finally:
            entry.refresh_from_db()
            for name in ours - _in_use(entry):
                (entry.folder / name).unlink(missing_ok=True)


def _build(path: Path, files: list[TrainingFile], corpus: bool, progress: Progress) -> str:
    from bots.megahal.brain import save_brain
    from bots.megahal.training import Source, train

    home = settings.BOT_HOME
    sources = [Source(path.parent / file["stored"], file["name"]) for file in files]
    if corpus:
        engine.open_default_brain(home, lambda share, doing: progress(0, doing))
        sources.append(Source(engine.default_brain(home), "the built-in chat"))
    chosen = {file["name"]: file.get("encoding") for file in files}
    notes = []

    def decode(content: bytes, name: str) -> str:
        encoding = chosen.get(name) or likely_encoding(content)
        text = decode_text(content, name, encoding)
        if note := encoding_note(text, encoding):
            notes.append(f"{name}: {note}")
        return text

    brain = train(sources, decode, progress)
    if not brain.words:
        raise UserError("It would know no words. Add some text, or keep the built-in chat.")
    progress(0.9, "Saving the brain")
    save_brain(brain, path)
    learned = f"It has learned {brain.lines:,} lines, with {brain.words:,} different words."
    return " ".join([learned, *notes])


def _after(
    files: list[TrainingFile], added: list[TrainingFile], removed: str
) -> list[TrainingFile]:
    return [*{file["name"]: file for file in files + added if file["stored"] != removed}.values()]


def _in_use(entry: Participant) -> set[str]:
    return {entry.settings.get("brain", ""), *(file["stored"] for file in files_of(entry))} - {""}


def _start(entry: Participant, actor: User, **change: object) -> None:
    change |= {"entry_id": entry.pk, "actor": str(actor)}
    start_job(f"Training {entry}", retrain, owner=actor, subject=_subject(entry), **change)


def _subject(entry: Participant) -> str:
    return f"entry:{entry.pk}"
