"""Annotation studies of each unit and kind of question, and a reading test, all simulated."""

from collections.abc import Iterable
from random import Random
from typing import Any

from django.contrib.auth.models import User
from django.db.models import QuerySet

from analysis.annotation import panel, presets, studies, units
from analysis.annotation.assignment import assign
from analysis.annotation.reading import links, readers
from analysis.models import ModelRater, ModelReply, ReadingTest, Sheet, Study, Transcript
from benchmarks.product.size import Size
from judging.lobby.recruitment import Identity

TAGS, SHARES = ["NONE", "IR", "RD", "TC"], [78, 9, 7, 6]
ACCURACY = 0.8


def annotation_studies(
    owner: User, imported: QuerySet[Transcript], games: QuerySet[Transcript], size: Size
) -> dict[str, Study]:
    """By what each shows and asks. The first follows Łupkowski and Rybacka."""
    scale = {"question": "scale", "wording": "How natural is this?"}
    designs: dict[str, tuple[QuerySet[Transcript], dict[str, Any]]] = {
        "line tag": (imported, presets.preset("loebner-6")),
        "line scale": (imported, scale),
        "dialogue scale": (games, scale | {"unit": "dialogue", "raters_a_unit": 2}),
        "game tags": (games, presets.preset("strategies") | {"unit": "game", "question": "tags"}),
        "reason tag": (games, presets.preset("reasons") | {"unit": "reason"}),
    }
    random, made = Random(size.scale), {}
    for name, (transcripts, design) in designs.items():
        dialogues = units.dialogues_in(transcripts, with_humans=True)
        made[name] = study = studies.create_study(owner, f"Simulated {name}", dialogues, **design)
        _answer(study, size, random)
    return made


def _answer(study: Study, size: Size, random: Random) -> None:
    """By annotators and a model, who mostly see each unit's true answer."""
    people = panel.add_annotators(study, [""] * size.annotators, simulated=True)
    studies.start_tagging(study)
    [model] = panel.add_annotators(study, ["Simulated"], kind="model")
    ModelRater.objects.create(annotator=model, token_cap=1)
    codes = TAGS if study.is_dnc else [choice.code for choice in study.choices][: len(SHARES)]
    each, sheets = study.raters_a_unit or len(people), []
    for position, item in enumerate(study.items.all(), 1):
        truth = random.choices(codes, SHARES, k=item.units)
        for one in (*random.sample(people, each), model):
            seen = [tag if random.random() < ACCURACY else random.choice(codes) for tag in truth]
            work = {"tags": seen, "answered": item.units, "finished": True, "position": position}
            sheets.append(Sheet(annotator=one, item=item, **work))
    Sheet.objects.bulk_create(sheets)
    study.items.update(taken=each)
    _record_replies([sheet for sheet in sheets if sheet.annotator == model])


def _record_replies(sheets: Iterable[Sheet]) -> None:
    ModelReply.objects.bulk_create(
        ModelReply(sheet=one, first_unit=1, units=one.item.units, answered=one.item.units)
        for one in sheets
    )


def reading_test(owner: User, games: QuerySet[Transcript], size: Size) -> ReadingTest:
    """By a reader for every two games, and by a model. All guess."""
    random, dialogues = Random(size.scale), units.dialogues_in(games, with_humans=True)
    study = studies.create_study(
        owner, "Simulated", dialogues, unit="game", question="verdict", items_each=10, cuts=[2, 0]
    )
    studies.start_tagging(study, needs_panel=False)
    test, items = links.open_link(study), list(study.items.all())
    links.configure_link(test, places=size.games)
    for number in range(size.games // 2):
        reader = readers.join(test, Identity(), test.wording.version, address=str(number))
        assign(reader.annotator, random.sample(items, min(len(items), study.items_each)))
    [model] = panel.add_annotators(study, ["Simulated"], kind="model")
    ModelRater.objects.create(annotator=model, token_cap=1)
    _record_replies(assign(model, items))
    sheets = Sheet.objects.filter(item__study=study)
    for side, swapped in (("A", False), ("B", True)):
        sheets.filter(swapped=swapped).update(tags=[side], confidence=50, finished=True)
    sheets.update(answered=1, saved_at=study.created_at)
    study.annotators.update(simulated=True)
    readers.end(reader)
    return test
