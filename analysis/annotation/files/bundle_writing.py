"""A study as its bundle."""

from collections import defaultdict
from typing import Any

import msgspec

from analysis.annotation.files.bundle import (
    DESIGN,
    DETAILS,
    FORMAT,
    SETTINGS,
    VERSION,
    BundledAnnotator,
    BundledSheet,
)
from analysis.annotation.masking import Hider, people_hider
from analysis.annotation.sample import entries_of
from analysis.annotation.studies import dialogues_of
from analysis.annotation.units import Said, lines_by_dialogue
from analysis.models import Annotator, Sheet, Study
from analysis.models.questions import (
    Scale,
    Unit,
)


def write_bundle(study: Study, with_names: bool = False) -> bytes:
    annotators = list(study.annotators.values("pk", *BundledAnnotator.__struct_fields__))
    number_of = {one.pop("pk"): number for number, one in enumerate(annotators, 1)}
    sheets, hidden = defaultdict(list), people_hider(study, with_names)
    stored = Sheet.objects.filter(item__study=study).order_by("annotator")
    stored = stored if study.is_shared else stored.exclude(saved_at=None)
    for sheet in stored.values("item", *BundledSheet.__struct_fields__):
        sheet["notes"] = {at: hidden(sheet["item"], note) for at, note in sheet["notes"].items()}
        sheets[sheet.pop("item")].append(sheet | {"annotator": number_of[sheet["annotator"]]})
    barred = defaultdict(list)
    bars = Annotator.barred.through.objects.filter(annotator__study=study).order_by("annotator")
    for item, annotator in bars.values_list("studyitem", "annotator"):
        barred[item].append(number_of[annotator])
    whole = _whole_units(study, hidden)
    dialogues = [
        {name: getattr(entry, name) for name in DETAILS}
        | (whole.get(entry.item_id) or {"lines": _written(entry.item_id, entry.lines, hidden)})
        | {"sheets": sheets[entry.item_id], "barred": barred[entry.item_id]}
        for entry in entries_of(study)
    ]
    is_classic = study.is_dnc and not (study.is_shared or any(barred.values()))
    is_classic &= all(one["kind"] == Annotator.Kind.NAMED for one in annotators)
    described = {name: getattr(study, name) for name in ("name", *SETTINGS, *DESIGN)}
    document = {"format": FORMAT, "version": 1 if is_classic else VERSION, **described}
    return msgspec.json.encode(
        document
        | {
            "scale": msgspec.convert(study.scale, Scale),
            "codebook": study.features,
            "annotators": annotators,
            "dialogues": dialogues,
        }
    )


def _written(item: int, lines: list[Said], hidden: Hider) -> list[Said]:
    return [Said(who, hidden(item, text), pause) for who, text, pause in lines]


def _whole_units(study: Study, hidden: Hider) -> dict[int, dict[str, Any]]:
    """By item: the lines of its dialogues, and any reason."""
    if study.unit == Unit.LINE:
        return {}
    lines = lines_by_dialogue(dialogues_of(study.items.all()))
    fields = ("pk", "dialogue", "other_dialogue", "other_dialogue__partner", "reason")
    return {
        item: {
            "lines": _written(item, lines[one], hidden),
            "other_lines": other and _written(item, lines[other], hidden),
            "other_partner": other_partner or "",
            "reason": hidden(item, reason),
        }
        for item, one, other, other_partner, reason in study.items.values_list(*fields)
    }
