"""What the control room shows."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet

from contest.models import Contest, Participant, Role, Stage
from judging.clock import now_ms, unix_ms
from judging.models import Conversation, Pairing, Round
from judging.readiness import hold_ups
from judging.rounds import current_round
from judging.steps import owed_verdicts
from judging.verdicts import standing_ballots


@dataclass
class Table:
    """A pairing with its partners in order of role, so that a glance at it gives no side away."""

    judge: Participant
    partners: list[Participant]


@dataclass
class JudgeProgress:
    judge: Participant
    verdicts_given: int
    verdicts_owed: int
    has_ranked: bool


def tables_of(contest: Contest, rounds: QuerySet[Round]) -> list[tuple[Round, list[Table]]]:
    people = contest.participants.in_bulk()
    rows = Conversation.objects.filter(pairing__round__in=rounds).order_by(
        "pairing", "partner__role", "partner"
    )
    tables: defaultdict[int, dict[int, Table]] = defaultdict(dict)
    for round_id, judge, partner in rows.values_list("pairing__round", "pairing__judge", "partner"):
        tables[round_id].setdefault(judge, Table(people[judge], [])).partners.append(
            people[partner]
        )
    return [(round_, list(tables[round_.pk].values())) for round_ in rounds]


def overview_of(contest: Contest) -> dict[str, Any]:
    everyone = list(contest.participants.all())
    judges = [member for member in everyone if member.role == Role.JUDGE]
    judged = Pairing.objects.filter(round__contest=contest).exclude(verdicts=None)
    given = Counter(judged.values_list("judge", flat=True))
    owed = Counter(owed_verdicts(judges).values_list("judge", flat=True))
    ballots = standing_ballots(contest)
    overview: dict[str, Any] = {
        "round_count": contest.rounds.count(),
        "judges": [JudgeProgress(j, given[j.pk], owed[j.pk], j.pk in ballots) for j in judges],
        "partners": [member for member in everyone if member.role != Role.JUDGE],
        "unfinished_judges": [
            judge
            for judge in judges
            if (judge.pk not in ballots and contest.format.ballot) or owed[judge.pk]
        ],
    }
    if contest.stage == Stage.PLAYING and (round_ := current_round(contest)):
        [(_, tables)] = tables_of(contest, contest.rounds.filter(pk=round_.pk))
        overview |= {"round": round_, "tables": tables}
        if round_.ends_at:
            overview["remaining_ms"] = max(0, unix_ms(round_.ends_at) - now_ms())
        else:
            overview["hold_ups"] = hold_ups(round_)
    return overview


def fingerprint_of(contest: Contest) -> str:
    """Changes whenever the overview would, and costs one query."""
    people = [(m.is_connected, len(m.fault)) for m in contest.participants.all()]
    return f"{contest.revision}.{hash(tuple(people))}"
