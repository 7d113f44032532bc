"""Hiding names in the text that annotators read."""

import re
from collections.abc import Iterable

from analysis.models import StudyItem

MASK = "[name]"
# Parts of names that are everyday words, and tell an annotator nothing.
PLAIN_WORDS = """
    the and for with not you judge partner program programme human confederate speaker user system
    bot chatbot robot machine computer chat test demo simulated stand left right round
    unnamed person
"""
LETTERS = r"[^\W\d_]"


def name_pattern(names: Iterable[str], typed: Iterable[str] = ()) -> re.Pattern[str] | None:
    """Matches each longer word of the names, and each typed name whole, in any case."""
    plain = set(PLAIN_WORDS.split())
    forms = {name.strip() for name in typed}
    for name in names:
        words = re.findall(f"{LETTERS}+", name)
        if plain.isdisjoint(word.casefold() for word in words) and len("".join(words)) > 1:
            forms.add(name.strip())
        forms.update(word for word in words if len(word) > 2 and word.casefold() not in plain)
    choices = "|".join(map(re.escape, sorted(forms - {""}, key=len, reverse=True)))
    # Only some scripts put spaces round a word: in Chinese, a name touches its neighbours.
    spaced = "[A-Za-zÀ-ÖØ-öø-ɏͰ-ԯ]"
    return re.compile(f"(?<!{spaced})(?:{choices})(?!{spaced})", re.IGNORECASE) if choices else None


def masked_lines(item: StudyItem) -> list[dict[str, object]]:
    """All that an annotator may know of a dialogue."""
    study, dialogue = item.study, item.dialogue
    lines = list(dialogue.utterances.values_list("speaker", "text", "pause", "name"))
    pattern = None
    if study.mask_names:
        transcript = dialogue.transcript
        programs = study.items.order_by().values_list("dialogue__transcript__program", flat=True)
        partners = transcript.dialogues.values_list("partner_name", flat=True)
        names = {transcript.judge, *programs.distinct(), *partners, *(line[3] for line in lines)}
        pattern = name_pattern(names, re.split(r"[,\n]", study.other_names))
    return [
        {
            "speaker": speaker,
            "text": pattern.sub(MASK, text) if pattern and not pause else text,
            "pause": pause,
        }
        for speaker, text, pause, _ in lines
    ]
