"""What the rater's page is made from."""

from collections.abc import Sequence
from time import time
from typing import Any

import msgspec
from django.urls import reverse

from analysis.annotation.answers import allowed_codes
from analysis.annotation.assignment import WHOLE_UNITS_HELD, deal, expected_of
from analysis.annotation.masking import RaterMask
from analysis.annotation.practice import PracticeLine
from analysis.annotation.sheets import MAX_NOTE_CHARS, PRACTICE, state_of
from analysis.annotation.units import Said, panes_shown
from analysis.models import Annotator, Sheet, Study
from analysis.models.codebook import NO_TAG
from analysis.models.questions import MAX_CONFIDENCE, MIN_CONFIDENCE, Unit

# Each with its key.
CONFIDENCES = [(n, n // 10 % 10) for n in range(MIN_CONFIDENCE, MAX_CONFIDENCE + 1, 10)]

Context = dict[str, Any]


def outbox_of(annotator: Annotator) -> Context:
    return {
        # Not the token, so that a new link still finds what the old one could not send.
        "owner": f"{annotator.study.created_at.timestamp():.0f}-{annotator.pk}",
        "url": reverse("annotate-save", args=[annotator.token]),
        "now": int(time() * 1000),
    }


def context_at(annotator: Annotator, sheet: Sheet) -> Context:
    study = annotator.study
    if study.unit == Unit.LINE:
        [lines], [title] = panes_shown(sheet, RaterMask(study)), _titles(annotator, [sheet])
        return _context(annotator, [sheet]) | {"title": title, "lines": _with_allowed(study, lines)}
    sheets = [sheet, *coming_after(annotator, [sheet.key])]
    shown = whole_units(annotator, sheets)
    return _context(annotator, sheets) | shown | {"title": shown["units"][0]["title"]}


def practice_context(annotator: Annotator, lines: Sequence[PracticeLine]) -> Context:
    shown = _with_allowed(annotator.study, lines)
    return _context(annotator, []) | {"title": "Practice", "lines": shown}


def coming_after(annotator: Annotator, keys_on_page: Sequence[int]) -> list[Sheet]:
    return [one for one in deal(annotator) if one.key not in keys_on_page][:WHOLE_UNITS_HELD]


def whole_units(annotator: Annotator, sheets: Sequence[Sheet]) -> Context:
    study, mask = annotator.study, RaterMask(annotator.study)
    units = [
        {"key": sheet.key, "title": title, "panes": panes_shown(sheet, mask)}
        for sheet, title in zip(sheets, _titles(annotator, sheets), strict=True)
    ]
    return {"study": study, "units": units, "allowed": " ".join(allowed_codes(study))}


def saved_on(study: Study, sheets: Sequence[Sheet]) -> list[Any]:
    return [msgspec.to_builtins(change) for one in sheets for change in state_of(study, one)]


def _titles(annotator: Annotator, sheets: Sequence[Sheet]) -> list[str]:
    noun, total = annotator.study.item_noun.capitalize(), expected_of(annotator.study)[annotator.pk]
    own = annotator.sheets.filter(handed_on=False)
    numbers = (own.filter(position__lt=sheet.position).count() + 1 for sheet in sheets)
    return [f"{noun} {number:,} of {max(number, total):,}" for number in numbers]


def _with_allowed(study: Study, lines: Sequence[Said | PracticeLine]) -> list[Context]:
    kinds = {(line.speaker, line.pause) for line in lines}
    allowed = {kind: " ".join(allowed_codes(study, *kind)) for kind in kinds}
    return [line._asdict() | {"allowed": allowed[line.speaker, line.pause]} for line in lines]


def _context(annotator: Annotator, sheets: Sequence[Sheet]) -> Context:
    study = annotator.study
    setup = {
        "unit": study.unit,
        "question": study.question,
        "hasCodebook": study.has_codebook,
        "dialogue": sheets[0].key if sheets else PRACTICE,
        "finished": bool(sheets) and sheets[0].finished,
        "saved": saved_on(study, sheets),
        "outbox": outbox_of(annotator),
        "more": reverse("annotate-more", args=[annotator.token]),
    }
    return {
        "annotator": annotator,
        "study": study,
        "choices": study.choices,
        "confidences": CONFIDENCES,
        "setup": setup,
        "no_tag": NO_TAG,
        "max_note_chars": MAX_NOTE_CHARS,
    }
