"""What the control room shows."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, TypeVar

from django.db.models import Count

from contest import clock
from contest.audit.actions import Action
from contest.clock import now_ms, unix_ms
from contest.models import Contest, Participant, Role, Stage
from judging.keys.silence import silences
from judging.models import Ballot, Pairing, Round, counts
from judging.rounds.listing import fingerprint_from, tables_of
from judging.rounds.pacing import current_round
from judging.rounds.steps import owed_ballots, owed_verdicts
from judging.rounds.voiding import rounds_begun
from judging.schedule.readiness import hold_ups

LONG_SILENCE = timedelta(seconds=45)
# A longer list is no use at a glance, and the page may be drawn every second.
MOST_ROWS = 30

Row = TypeVar("Row")


@dataclass
class JudgeProgress:
    judge: Participant
    verdicts_given: int
    verdicts_owed: int
    has_ranked: bool


def overview_of(contest: Contest) -> dict[str, Any]:
    """All of it, the fingerprint too, comes from one reading of who is there.

    A judge's page reloads with each verdict. Were that absence in the page and not in its
    fingerprint, the page would go on showing it.
    """
    everyone, silent = _everyone_in(contest), _silent_in(contest)
    round_ = current_round(contest) if contest.stage == Stage.PLAYING else None
    judges = [player for player in everyone if player.role == Role.JUDGE]
    partners = [player for player in everyone if player.role != Role.JUDGE]
    owed = dict(owed_verdicts(judges).values_list("judge").annotate(Count("pk")))
    cast = set(Ballot.objects.filter(judge__contest=contest).values_list("judge", flat=True))
    # While rounds are left, a ballot that has not been cast holds nothing up.
    unranked = owed_ballots([judge for judge in judges if not round_ or judge.pk in cast])
    unfinished = [judge for judge in judges if judge.pk in unranked or judge.pk in owed]
    shown = _shortened(judges, lambda judge: _is_away(judge) or judge in unfinished)
    judged = Pairing.objects.filter(counts(), judge__in=shown).exclude(verdicts=None)
    given = dict(judged.values_list("judge").annotate(Count("pk")))
    ranked = cast - unranked
    return {
        "fingerprint": fingerprint_from(contest, everyone, silent),
        "round_count": contest.rounds.count(),
        "judges": [
            JudgeProgress(j, given.get(j.pk, 0), owed.get(j.pk, 0), j.pk in ranked) for j in shown
        ],
        "more_judges": max(0, len(judges) - MOST_ROWS),
        "partners": _shortened(partners, _is_away),
        "more_partners": max(0, len(partners) - MOST_ROWS),
        "unfinished_judges": unfinished,
        "callers": [player for player in everyone if player.wants_help],
        **(_overview_of_round(contest, round_, everyone, silent) if round_ else {}),
    }


def _overview_of_round(
    contest: Contest, round_: Round, everyone: list[Participant], silent: set[int]
) -> dict[str, Any]:
    [(_, tables)] = tables_of(contest, [round_], everyone)
    overview: dict[str, Any] = {
        "round": round_,
        "tables": tables[:MOST_ROWS],
        "more_tables": max(0, len(tables) - MOST_ROWS),
    }
    if not round_.ends_at:
        return overview | {
            "hold_ups": hold_ups(contest, round_, everyone),
            "is_first_round": not rounds_begun(contest).exists(),
        }
    seated = {
        player.pk: table
        for table in tables
        for player in (table.judge, *table.partners)
        if not table.void_reason
    }
    troubled = [
        (player, seated[player.pk])
        for player in everyone
        if player.pk in seated and (not player.is_connected or player.pk in silent)
    ]
    return overview | {
        "remaining_ms": max(0, unix_ms(round_.ends_at) - now_ms()),
        "troubled": _shortened(troubled, lambda row: not row[0].is_connected),
        "more_troubled": max(0, len(troubled) - MOST_ROWS),
    }


def _shortened(rows: list[Row], is_urgent: Callable[[Row], bool]) -> list[Row]:
    """A list that fits keeps its order."""
    if len(rows) <= MOST_ROWS:
        return rows
    return sorted(rows, key=is_urgent, reverse=True)[:MOST_ROWS]


def _is_away(player: Participant) -> bool:
    return bool(player.fault or not player.is_connected) and not player.has_left


def _everyone_in(contest: Contest) -> list[Participant]:
    return list(contest.participants.defer("settings", "former_names"))


def _silent_in(contest: Contest) -> set[int]:
    now = clock.now()
    silent = {one.participant_id for one in silences(contest, now - LONG_SILENCE, now)}
    just_resumed = contest.audit_events.filter(
        action=Action.RESUMED_ROUND.code, at__gt=now - LONG_SILENCE
    )
    return set() if silent and just_resumed.exists() else silent


def fingerprint_of(contest: Contest) -> str:
    """Changes whenever the overview would, and costs far less."""
    return fingerprint_from(contest, _everyone_in(contest), _silent_in(contest))
