"""The games that a study's own rules leave out of its analysis, though they count."""

from collections.abc import Callable, Sequence

from django.db.models import Q, TextChoices

from analysis.rankings.experiment.messages import MessageCounts, message_counts
from contest.models import Role
from judging.models import Author, Conversation, OpenStudy, Pairing, Response, counts
from judging.models.design import Design
from judging.verdicts.judged import JudgedPane

Marked = set[tuple[int, int | None]]
"""People, each with the number of one game, or with None for all of theirs."""


class Exclusion(TextChoices):
    """A game with several has the first."""

    JUDGE_FAILED_CHECK = "judge-failed-check", "The judge failed an attention check."
    HUMAN_FAILED_CHECK = "human-failed-check", "A hidden human failed an attention check."
    JUDGE_ANSWER = "judge-answer", "The judge gave a disqualifying answer."
    HUMAN_ANSWER = "human-answer", "A hidden human gave a disqualifying answer."
    FEW_MESSAGES = "few-messages", "The judge or a hidden human sent too few messages."


def excluded_games(
    studies: Sequence[OpenStudy], panes: Sequence[JudgedPane], sent: MessageCounts | None = None
) -> dict[int, Exclusion]:
    """By pairing. `panes` are those of the games that count. `sent` saves counting twice."""
    if not studies:
        return {}
    failed, answered = excluding_responses(studies)
    too_short = _short_conversations(studies, sent)

    def is_among(marked: Marked, person: int, pane: JudgedPane) -> bool:
        return (person, None) in marked or (person, pane.round) in marked

    tests: dict[Exclusion, Callable[[JudgedPane], bool]] = {
        Exclusion.JUDGE_FAILED_CHECK: lambda pane: is_among(failed, pane.judge, pane),
        Exclusion.HUMAN_FAILED_CHECK: lambda pane: is_among(failed, pane.player, pane),
        Exclusion.JUDGE_ANSWER: lambda pane: is_among(answered, pane.judge, pane),
        Exclusion.HUMAN_ANSWER: lambda pane: is_among(answered, pane.player, pane),
        Exclusion.FEW_MESSAGES: lambda pane: pane.key in too_short,
    }
    excluded: dict[int, Exclusion] = {}
    for exclusion, applies in tests.items():
        for pane in filter(applies, panes):
            excluded.setdefault(pane.pairing, exclusion)
    return excluded


def excluding_responses(studies: Sequence[OpenStudy]) -> tuple[Marked, Marked]:
    """Failed checks, and answers that exclude."""
    strict = {study.pk for study in studies if study.design.exclude_failed_checks}
    marked = Response.objects.filter(
        Q(fails_check=True) | Q(excludes=True), member__study__in=studies
    )
    failed: Marked = set()
    answered: Marked = set()
    for study, person, game, fails_check, excludes in marked.values_list(
        "member__study", "member__participant", "game__round__number", "fails_check", "excludes"
    ):
        if fails_check and study in strict:
            failed.add((person, game))
        if excludes:
            answered.add((person, game))
    return failed, answered


def _short_conversations(studies: Sequence[OpenStudy], sent: MessageCounts | None) -> set[str]:
    """Their keys. A program's silence is judged as it is, and excludes nothing."""
    # A game in which one of its people sent nothing is void already.
    least = {one.contest_id: n for one in studies if (n := one.design.least_messages) > 1}
    if not least:
        return set()
    pairings = Pairing.objects.filter(counts(), round__contest__in=least)
    panes = Conversation.objects.filter(pairing__in=pairings)
    sent = sent or message_counts(pairings)
    return {
        key
        for key, role, contest in panes.values_list("key", "partner__role", "partner__contest")
        if sent[key, Author.JUDGE] < least[contest]
        or (role != Role.PROGRAM and sent[key, Author.PARTNER] < least[contest])
    }


def declared_exclusions(design: Design) -> list[object]:
    """Empty if it has none. Equal for designs that exclude alike."""
    rules: list[object] = [
        (one.name, one.when == "after-game", one.role, right, sorted(one.excluding_answers))
        for one in sorted(design.questions, key=lambda question: question.name)
        if (right := sorted(one.right_answers) * design.exclude_failed_checks)
        or one.excluding_answers
    ]
    return rules + [design.least_messages] * (design.least_messages > 1)
