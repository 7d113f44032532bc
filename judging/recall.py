"""What a participant may look back on: transcripts while judging, and who was who afterwards."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import QuerySet

from bots.protocol import Line
from contest.models import Contest, Participant, Role, Stage
from judging import log
from judging.models import Author, Conversation
from judging.release import Release, lines_seen
from judging.verdicts import conversations_of, standing_ballots, standing_verdicts


@dataclass
class Transcript:
    """Holds no more than the judge has already seen, so no template can let anything slip."""

    side: str
    lines: list[Line]
    taken_for_human: bool


@dataclass
class Outcome:
    conversation: Conversation
    taken_for_human: bool | None

    @property
    def is_correct(self) -> bool:
        return self.taken_for_human == (self.conversation.partner.role != Role.PROGRAM)


def transcripts_for(judge: Participant, conversations: Sequence[Conversation]) -> list[Transcript]:
    contest = judge.contest
    streams = log.read([conversation.pk for conversation in conversations])
    verdicts = standing_verdicts(contest, pairing__judge=judge)
    transcripts = []
    for conversation in conversations:
        release = Release(contest.release_delay_ms, contest.whole_messages)
        theirs = release.keys_of_all(streams[conversation.pk, Author.PARTNER])
        lines = lines_seen(streams[conversation.pk, Author.JUDGE], theirs, contest.whole_messages)
        if contest.whole_messages:
            # A message that the judge never sent was no part of the conversation.
            lines = [line for line in lines if line.ended]
        verdict = verdicts.get(conversation.pairing_id)
        chosen = verdict is not None and conversation.side in verdict.human_sides
        transcripts.append(Transcript(conversation.side, lines, chosen))
    return transcripts


def outcomes_for(participant: Participant) -> list[Outcome]:
    assert participant.contest.stage == Stage.REVEALED
    conversations = (
        conversations_of(participant).select_related("partner")
        if participant.role == Role.JUDGE
        else participant.conversations.filter(pairing__void_reason="")
        .select_related("pairing__round")
        .order_by("pairing__round__number")
    )
    return _outcomes(participant.contest, conversations)


def outcomes_in(contest: Contest) -> list[Outcome]:
    assert contest.stage == Stage.REVEALED
    counting = Conversation.objects.filter(pairing__round__contest=contest, pairing__void_reason="")
    in_order = counting.order_by("pairing__round__number", "side")
    return _outcomes(contest, in_order.select_related("pairing__round", "partner"))


def _outcomes(contest: Contest, conversations: QuerySet[Conversation]) -> list[Outcome]:
    ballots = standing_ballots(contest)
    verdicts = standing_verdicts(contest, pairing__in=conversations.values("pairing"))
    outcomes = []
    for conversation in conversations:
        verdict = verdicts.get(conversation.pairing_id)
        ballot = ballots.get(conversation.pairing.judge_id)
        chosen = conversation.side in verdict.human_sides if verdict else None
        if ballot and ballot.humans is not None and conversation.key in ballot.order:
            chosen = conversation.key in ballot.order[: ballot.humans]
        outcomes.append(Outcome(conversation, chosen))
    return outcomes
