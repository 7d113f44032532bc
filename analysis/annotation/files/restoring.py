"""From a bundle to a study of this install."""

from hashlib import sha256
from pathlib import Path
from tempfile import NamedTemporaryFile

import msgspec
from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction

from analysis.annotation.files.bundle import Bundle, BundledDialogue
from analysis.annotation.files.bundle_reading import read_bundle
from analysis.models import Annotator, Dialogue, Sheet, Study, StudyItem
from analysis.transcripts.editing import freeze_dialogues
from analysis.transcripts.records import Line, PaneRecord, Record, Rule, as_kind
from analysis.transcripts.store import save_records
from analysis.transcripts.work import AT_ONCE_BYTES, do_or_queue
from bots.engine import Progress
from contest.files.isolated import read_isolated

# Storing a byte of bundle takes about as long as reading this many of a key log.
EFFORT_A_BYTE = 8


def import_subject(user: User) -> str:
    return f"studies:{user.pk}"


def import_bundle(user: User, content: bytes, name: str) -> str:
    """A sentence to show, or nothing if the work has become a job."""
    effort = len(content) * EFFORT_A_BYTE
    if effort <= AT_ONCE_BYTES:
        read_bundle(content, name)
    else:
        read_isolated(_check_bundle, content, name)
    folder = Path(settings.DATA_HOME, "bundles")
    folder.mkdir(exist_ok=True)
    with NamedTemporaryFile(dir=folder, delete=False) as file:
        file.write(content)
    return do_or_queue(
        f"Importing {name}", restore_file, user, import_subject(user), effort, path=file.name
    )


def _check_bundle(content: bytes, name: str) -> None:
    """Returns nothing, so that a large bundle is never built in the server's process."""
    read_bundle(content, name)


def restore_file(progress: Progress, user_id: int, path: str) -> str:
    progress(0, "Storing its dialogues and tags.")
    try:
        bundle = read_bundle(Path(path).read_bytes(), "The bundle")
        study, is_new = restore(User.objects.get(pk=user_id), bundle)
    finally:
        Path(path).unlink(missing_ok=True)
    return f"Imported “{study}”." if is_new else f"That bundle is already here, as “{study}”."


@transaction.atomic
def restore(owner: User, bundle: Bundle) -> tuple[Study, bool]:
    """The study gets transcripts of its own, as any already here may be cut differently."""
    fingerprint = sha256(msgspec.json.encode(bundle)).hexdigest()
    if study := Study.objects.filter(owner=owner, fingerprint=fingerprint).first():
        return study, False
    study = bundle.as_study()
    study.owner, study.stage, study.fingerprint = owner, Study.Stage.CLOSED, fingerprint
    study.save()
    annotators = Annotator.objects.bulk_create(
        Annotator(study=study, name=f"Annotator {number}", **msgspec.structs.asdict(member))
        for number, member in enumerate(bundle.annotators, 1)
    )
    records = [_record(study, number, one) for number, one in enumerate(bundle.dialogues, 1)]
    dialogues = Dialogue.objects.filter(transcript__in=save_records(records, owner=owner))
    freeze_dialogues(dialogues)
    panes = iter(dialogues.values_list("pk", flat=True))
    items = StudyItem.objects.bulk_create(
        StudyItem(
            study=study,
            dialogue_id=next(panes),
            other_dialogue_id=next(panes) if one.other_lines else None,
            reason=one.reason,
            units=bundle.units_in(one),
            taken=sum(map(bundle.counts, one.sheets)),
            had_keys=one.rule is not None,
            rulings=one.rulings,
        )
        for one in bundle.dialogues
    )
    placed = list(enumerate(zip(items, bundle.dialogues, strict=True), 1))
    Sheet.objects.bulk_create(
        Sheet(
            **msgspec.structs.asdict(work) | {"annotator": annotators[work.annotator - 1]},
            item=item,
            position=position,
            answered=sum(map(bool, work.tags)),
        )
        for position, (item, one) in placed
        for work in one.sheets
    )
    bar = Annotator.barred.through
    bar.objects.bulk_create(
        bar(annotator=annotators[number - 1], studyitem=item)
        for _, (item, one) in placed
        for number in set(one.barred)
    )
    return study, True


def _record(study: Study, number: int, one: BundledDialogue) -> Record:
    lines = [Line(*line) for line in one.lines]
    pane = PaneRecord("", as_kind(one.partner), lines=lines, rule=one.rule or Rule())
    pane.hand_edited = one.hand_edited
    details = ("edition", "round", "judge", "program", "score", "simulated")
    other = [Line(*line) for line in one.other_lines or ()]
    return Record(
        [pane, PaneRecord("", as_kind(one.other_partner), lines=other)] if other else [pane],
        title=f"{study}, dialogue {number}",
        fingerprint=sha256(f"{study.seed} {study.pk} {number}".encode()).hexdigest(),
        **{name: getattr(one, name) for name in details},
    )
