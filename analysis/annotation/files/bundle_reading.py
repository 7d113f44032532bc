"""Reading a bundle, and checking that it describes a possible study."""

from collections.abc import Callable
from functools import cache

import msgspec

from analysis.annotation.answers import is_answer
from analysis.annotation.files.bundle import (
    FORMAT,
    MAX_BUNDLE_BYTES,
    VERSION,
    Bundle,
    BundledDialogue,
    Header,
)
from analysis.annotation.practice import parse_practice
from analysis.annotation.studies import check_design, check_size
from analysis.models.codebook import NO_TAG, check_codebook
from analysis.models.questions import (
    Unit,
)
from bots.errors import UserError
from contest.files.text import decode_text


def read_bundle(content: bytes, name: str) -> Bundle:
    if len(content) > MAX_BUNDLE_BYTES:
        raise UserError(f"{name}: a bundle may have {MAX_BUNDLE_BYTES >> 20} MB at most.")
    try:
        text = decode_text(content, name)
        header = msgspec.json.decode(text, type=Header)
    except (UserError, msgspec.MsgspecError, RecursionError):
        header = None
    if header is None or header.format != FORMAT:
        raise UserError(
            f"{name}: this is not a study’s bundle, or it is cut off. Download it from "
            "the study’s report. Logs and labelled data sets are imported under Transcripts."
        )
    if header.version > VERSION:
        raise UserError(f"{name}: a newer Parlour wrote this bundle. Upgrade, then try again.")
    try:
        bundle = msgspec.json.decode(text, type=Bundle)
        # A JSON escape for NUL, which PostgreSQL cannot store.
        if "\\u0000" in text.replace("\\\\", ""):
            raise UserError("It holds a NUL character.")
        _check(bundle)
    except (msgspec.MsgspecError, UserError) as error:
        raise UserError(f"{name}: this bundle is damaged. {error}") from None
    return bundle


def _check(bundle: Bundle) -> None:
    study = bundle.as_study()
    check_size(len(bundle.dialogues), sum(map(bundle.units_in, bundle.dialogues)))
    check_design(study)
    if len({NO_TAG, *(feature.code for feature in bundle.codebook)}) != len(bundle.codebook) + 1:
        raise UserError("Its codebook has a code twice.")
    if study.is_imported and not study.is_dnc:
        raise UserError("Labels that came with a data set are one tag a line.")
    if not study.is_imported and study.has_codebook:
        check_codebook(bundle.codebook)
    if not study.is_imported and study.has_practice:
        parse_practice(bundle.practice, bundle.codebook)
    codes = [NO_TAG] * study.has_codebook + [choice.code for choice in study.choices]
    is_known = cache(lambda answer: is_answer(study, answer, codes))
    for number, dialogue in enumerate(bundle.dialogues, 1):
        if fault := _fault_in(bundle, dialogue, is_known):
            raise UserError(f"Dialogue {number} has {fault}.")


def _fault_in(
    bundle: Bundle, dialogue: BundledDialogue, is_known: Callable[[str], bool]
) -> str | None:
    size, sheets = bundle.units_in(dialogue), dialogue.sheets
    tags = {tag for sheet in sheets for tag in sheet.tags if tag}
    numbers = set(dialogue.rulings).union(*(sheet.notes for sheet in sheets))
    owners, known = {sheet.annotator for sheet in sheets}, range(1, len(bundle.annotators) + 1)
    if not all(map(is_known, tags.union(dialogue.rulings.values()))):
        return "a tag that is not in the codebook"
    if any(len(sheet.tags) != size for sheet in sheets) or not all(1 <= n <= size for n in numbers):
        return "tags, notes or rulings that do not fit its lines"
    if len(owners) < len(sheets) or not all(one in known for one in owners.union(dialogue.barred)):
        return "an unknown or repeated annotator"
    if (bool(dialogue.other_lines), bool(dialogue.reason)) != (
        bundle.unit == Unit.GAME,
        bundle.unit == Unit.REASON,
    ):
        return f"parts that do not make a {bundle.unit}"
    if 0 < bundle.raters_a_unit < sum(bundle.counts(sheet) for sheet in sheets):
        return "more ratings than the study asks for"
    return None
