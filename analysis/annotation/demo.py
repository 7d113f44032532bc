"""The demo's studies. The dialogues are invented, and the annotators are dice."""

import tomllib
from pathlib import Path
from random import Random

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet

from analysis.annotation.panel import add_annotators
from analysis.annotation.presets import DEFAULT_PRESET, preset
from analysis.annotation.studies import create_study, set_closed, start_tagging
from analysis.models import Annotator, Dialogue, Sheet, Study, Transcript
from analysis.models.codebook import NO_TAG, allowed_tags
from analysis.transcripts.records import (
    PAUSE_TEXT,
    SPEAKERS,
    Line,
    PaneRecord,
    Record,
    as_kind,
    fingerprint,
)
from analysis.transcripts.store import save_records

# How often a simulated annotator gives the intended tag: to a line with a feature, and without.
SEES_A_FEATURE, SEES_NONE = 0.74, 0.95

Intended = dict[tuple[int, int], str]


@transaction.atomic
def demo_study(owner: User) -> Study:
    """A finished main study, with a pilot to compare it with."""
    if study := Study.objects.filter(owner=owner, fingerprint="demo main").first():
        return study
    dialogues, intended = _dialogues(owner)
    if not Study.objects.filter(owner=owner, fingerprint="demo pilot").exists():
        latest = dialogues.filter(transcript__edition="Series 2")
        _simulate(_draft(owner, "Simulated pilot", latest, "demo pilot"), intended, seed=1)
    return _simulate(_draft(owner, "Simulated study", dialogues, "demo main"), intended, seed=2)


@transaction.atomic
def demo_annotator(owner: User, played: Transcript | None = None) -> Annotator:
    """A place for the visitor, in a study of their own game or else of simulated dialogues."""
    mark = f"demo game {played.pk}" if played else "demo try"
    study = Study.objects.filter(owner=owner, fingerprint=mark, stage="tagging").first()
    if study and (annotator := study.annotators.filter(dropped=False).first()):
        return annotator
    if played:
        study = _draft(owner, "Your tags on your demo game", played.dialogues.all(), mark)
        study.practice = ""
        study.save(update_fields=["practice"])
    else:
        dialogues = _dialogues(owner)[0].filter(transcript__edition="Series 1")
        study = _draft(owner, "Your tags on simulated dialogues", dialogues, mark)
    [annotator] = add_annotators(study, ["Demo annotator"])
    start_tagging(study)
    return annotator


def _draft(owner: User, name: str, dialogues: QuerySet[Dialogue], mark: str) -> Study:
    return create_study(owner, name, dialogues, fingerprint=mark, **preset(DEFAULT_PRESET))


def _dialogues(owner: User) -> tuple[QuerySet[Dialogue], Intended]:
    """Also the tag that was meant for each line, by dialogue and number."""
    script = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    transcripts = []
    intended: Intended = {}
    for details in script["rounds"]:
        written = {kind: details.pop(kind + "_lines", "") for kind in ("program", "human")}
        parsed = {kind: _parse(text) for kind, text in written.items() if text}
        panes = [
            PaneRecord(partner=as_kind(kind), lines=[line for line, _ in own])
            for kind, own in parsed.items()
        ]
        title = f"{details['program']}, {details['edition']}, round {details['round']}"
        record = Record(panes, title, simulated=True, **details)
        record.fingerprint = fingerprint(record)
        known = Transcript.objects.filter(owner=owner, fingerprint=record.fingerprint).first()
        transcripts.append(transcript := known or save_records([record], owner=owner)[0])
        for pk, own in zip(
            transcript.dialogues.values_list("pk", flat=True), parsed.values(), strict=True
        ):
            intended |= {(pk, number): tag for number, (_, tag) in enumerate(own, 1)}
    return Dialogue.objects.filter(transcript__in=transcripts), intended


def _parse(script: str) -> list[tuple[Line, str]]:
    lines = []
    for written in script.strip().splitlines():
        said, _, tag = written[2:].partition(" | ")
        lines.append((Line(SPEAKERS[written[0]], said, said == PAUSE_TEXT), tag or NO_TAG))
    return lines


def _simulate(study: Study, intended: Intended, seed: int) -> Study:
    dice, features = Random(seed), study.features
    annotators = add_annotators(study, [""] * 5, simulated=True)
    start_tagging(study)
    for item in study.items.all():
        lines = list(item.dialogue.utterances.all())
        for annotator in annotators:
            tags = []
            for line in lines:
                meant = intended.get((item.dialogue_id, line.number), NO_TAG)
                allowed = allowed_tags(features, line.speaker, line.pause)
                sees = dice.random() < (SEES_NONE if meant == NO_TAG else SEES_A_FEATURE)
                slips = [tag for tag in allowed if tag not in (meant, "PO", "IN")]
                tags.append(meant if sees and meant in allowed else dice.choice(slips))
            work = {"tags": tags, "answered": len(tags), "finished": True}
            Sheet.objects.create(annotator=annotator, item=item, **work)
    set_closed(study, True)
    return study
