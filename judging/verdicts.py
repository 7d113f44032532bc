"""What judges decide: a verdict after each round, and a ballot at the end."""

from collections.abc import Sequence

from django.db.models import QuerySet

from bots.errors import UserError
from contest.changes import changing
from contest.models import Contest, Participant, Stage
from judging.models import Ballot, Conversation, Side, Verdict
from judging.steps import owed_verdicts


def give_verdict(
    judge: Participant, number: int, human_sides: Sequence[Side], confidence: int, reason: str
) -> None:
    with changing(judge.contest, judge, "gave a verdict", during=Stage.PLAYING, round=number):
        pairing = judge.pairings.filter(
            round__number=number, round__closed_at__isnull=False
        ).first()
        if pairing is None:
            raise UserError(f"You have no finished round {number} to judge.")
        pairing.verdicts.create(
            version=pairing.verdicts.count() + 1,
            human_sides=list(human_sides),
            confidence=confidence,
            reason=reason,
        )


def cast_ballot(judge: Participant, order: Sequence[str], humans: int | None = None) -> None:
    """`order` holds the keys of all the judge's conversations, the most human first."""
    with changing(judge.contest, judge, "cast a ballot", during=Stage.PLAYING):
        if judge.pairings.filter(round__closed_at=None).exists() or owed_verdicts([judge]).exists():
            raise UserError("The ballot opens once you have judged all your rounds.")
        if sorted(order) != sorted(conversations_of(judge).values_list("key", flat=True)):
            raise UserError("Rank every conversation, each once.")
        judge.ballots.create(version=judge.ballots.count() + 1, order=list(order), humans=humans)


def conversations_of(judge: Participant) -> QuerySet[Conversation]:
    """By round and side, an order that says nothing about who was where."""
    return (
        Conversation.objects.filter(pairing__judge=judge, pairing__void_reason="")
        .select_related("pairing__round")
        .order_by("pairing__round__number", "side")
    )


def standing_verdicts(contest: Contest, **conditions: object) -> dict[int, Verdict]:
    """The latest version, by pairing id."""
    verdicts = Verdict.objects.filter(pairing__round__contest=contest, **conditions)
    return {verdict.pairing_id: verdict for verdict in verdicts}


def standing_ballots(contest: Contest) -> dict[int, Ballot]:
    """The latest version, by judge id."""
    return {ballot.judge_id: ballot for ballot in Ballot.objects.filter(judge__contest=contest)}
