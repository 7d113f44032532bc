"""Rulings on lines: a layer of their own, which leaves every annotator's tags as they are."""

from analysis.annotation.answers import allowed_codes, as_answer, is_answer
from analysis.annotation.studies import locking
from analysis.models import Study, Utterance
from analysis.models.codebook import NO_TAG
from analysis.models.questions import AND, Question
from bots.errors import UserError


def rule_on_line(study: Study, item_id: int, number: int, tag: str) -> list[str]:
    """An empty tag withdraws the ruling. Returns the tags that the line can have."""
    with locking(study):
        item = study.items.filter(pk=item_id, units__gte=number).first()
        line = item and Utterance.objects.filter(dialogue=item.dialogue_id, number=number).first()
        if not item or not line or not study.has_codebook:
            raise UserError("That line is not in this study.")
        allowed = allowed_codes(study, line.speaker, line.pause)
        if not tag:
            item.rulings.pop(str(number), None)
        elif is_answer(study, tag, allowed):
            item.rulings[str(number)] = tag
        else:
            raise UserError(f"The codebook allows only {', '.join(allowed)} on that line.")
        item.save(update_fields=["rulings"])
    return allowed


def ruling_buttons(study: Study, allowed: list[str], ruling: str) -> list[tuple[str, str, bool]]:
    """For each tag: its label, the ruling that a press would leave, and whether it is in force."""
    is_several = study.question == Question.TAGS
    held = set(ruling.split(AND) if is_several else [ruling])

    def pressed(tag: str) -> str:
        if held == {tag}:
            return ""
        return as_answer(study, held ^ {tag}) if is_several and tag != NO_TAG else tag

    return [("No tag" if tag == NO_TAG else tag, pressed(tag), tag in held) for tag in allowed]
