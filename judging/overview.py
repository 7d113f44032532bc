"""What the control room shows."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.utils import timezone

from contest.models import Contest, Participant, Role, Stage
from judging.clock import now_ms, unix_ms
from judging.day.pacing import RESUMED
from judging.models import Conversation, Pairing, Round
from judging.readiness import hold_ups
from judging.rounds import current_round
from judging.silence import silences
from judging.steps import owed_ballots, owed_verdicts
from judging.verdicts import standing_ballots

LONG_SILENCE = timedelta(seconds=45)


@dataclass
class Table:
    """A pairing with its partners in order of role, so that a glance at it gives no side away."""

    judge: Participant
    partners: list[Participant]
    pairing_id: int
    void_reason: str
    is_replay: bool


@dataclass
class JudgeProgress:
    judge: Participant
    verdicts_given: int
    verdicts_owed: int
    has_ranked: bool


def tables_of(contest: Contest, rounds: Iterable[Round]) -> list[tuple[Round, list[Table]]]:
    shown = list(rounds)
    people = contest.participants.in_bulk()
    rows = Conversation.objects.filter(pairing__round__in=shown).order_by(
        "pairing__judge", "partner__role", "partner"
    )
    tables: defaultdict[int, dict[int, Table]] = defaultdict(dict)
    for round_id, judge, partner, pk, void_reason, replay_of in rows.values_list(
        "pairing__round",
        "pairing__judge",
        "partner",
        "pairing",
        "pairing__void_reason",
        "pairing__replay_of",
    ):
        table = Table(people[judge], [], pk, void_reason, replay_of is not None)
        tables[round_id].setdefault(pk, table).partners.append(people[partner])
    return [(round_, list(tables[round_.pk].values())) for round_ in shown]


def overview_of(contest: Contest) -> dict[str, Any]:
    everyone = list(contest.participants.all())
    judges = [member for member in everyone if member.role == Role.JUDGE]
    judged = Pairing.objects.filter(round__contest=contest, void_reason="").exclude(verdicts=None)
    given = Counter(judged.values_list("judge", flat=True))
    owed = Counter(owed_verdicts(judges).values_list("judge", flat=True))
    unranked = owed_ballots(judges)
    ranked = standing_ballots(contest).keys() - unranked
    overview: dict[str, Any] = {
        "round_count": contest.rounds.count(),
        "judges": [JudgeProgress(j, given[j.pk], owed[j.pk], j.pk in ranked) for j in judges],
        "partners": [member for member in everyone if member.role != Role.JUDGE],
        "unfinished_judges": [j for j in judges if j.pk in unranked or owed[j.pk]],
        "callers": [member for member in everyone if member.wants_help],
    }
    if contest.stage == Stage.PLAYING and (round_ := current_round(contest)):
        [(_, tables)] = tables_of(contest, [round_])
        overview |= {"round": round_, "tables": tables}
        seated = {
            player: table
            for table in tables
            for player in (table.judge, *table.partners)
            if not table.void_reason
        }
        overview["missing"] = [pair for pair in seated.items() if not pair[0].is_connected]
        if round_.ends_at:
            overview["remaining_ms"] = max(0, unix_ms(round_.ends_at) - now_ms())
            quiet = _silent_in(contest)
            overview["silent"] = [
                (player, table)
                for player, table in seated.items()
                if player.pk in quiet and player.is_connected
            ]
        else:
            overview["hold_ups"] = hold_ups(round_)
    return overview


def _silent_in(contest: Contest) -> set[int]:
    now = timezone.now()
    silent = {one.participant_id for one in silences(contest, now - LONG_SILENCE, now)}
    just_resumed = contest.audit_events.filter(action=RESUMED, at__gt=now - LONG_SILENCE)
    return set() if silent and just_resumed.exists() else silent


def fingerprint_of(contest: Contest) -> str:
    """Changes whenever the overview would, and costs far less."""
    rows = contest.participants.values_list("connected_until", "fault")
    now = timezone.now()
    people = [(bool(until and until > now), len(fault)) for until, fault in rows]
    silent = [] if contest.is_open_study else sorted(_silent_in(contest))
    return f"{contest.revision}.{hash((*people, *silent))}"
