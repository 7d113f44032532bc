"""A contest's result, gathered from its ballots and verdicts."""

from collections import Counter
from dataclasses import dataclass

from analysis.rankings.mean_rank import mean_rank
from contest.models import Contest, Participant, Role
from judging.models import Conversation
from judging.verdicts import standing_ballots, standing_verdicts


@dataclass
class Row:
    place: int | None
    program: Participant
    mean_rank: float | None
    ballots: int
    taken_for_human: int
    verdicts: int


@dataclass
class Result:
    rows: list[Row]
    judges: list[Participant]
    without_ballot: list[Participant]
    simulated_people: list[Participant]


def result_of(contest: Contest) -> Result:
    people = contest.participants.in_bulk()
    ballots, verdicts = standing_ballots(contest), standing_verdicts(contest)
    conversations = Conversation.objects.filter(pairing__round__contest=contest)
    partner_in = {}
    judged: Counter[int] = Counter()
    passed: Counter[int] = Counter()
    for key, partner, pairing, side in conversations.values_list(
        "key", "partner", "pairing", "side"
    ):
        partner_in[key] = partner
        if verdict := verdicts.get(pairing):
            judged[partner] += 1
            passed[partner] += side in verdict.human_sides

    standings = mean_rank(
        [pk for pk, member in people.items() if member.role == Role.PROGRAM],
        ([partner_in[key] for key in ballot.order] for ballot in ballots.values()),
    )
    rows = [
        Row(
            standing.place,
            people[standing.player],
            None if standing.score is None else float(standing.score),
            standing.ballots,
            passed[standing.player],
            judged[standing.player],
        )
        for standing in standings
    ]
    judges = [member for member in people.values() if member.role == Role.JUDGE]
    without_ballot = [judge for judge in judges if judge.pk not in ballots]
    return Result(rows, judges, without_ballot, [one for one in people.values() if one.simulated])
