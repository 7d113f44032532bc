"""What the organiser does to a contest in play, from drawing its schedule to the reveal."""

import secrets
from collections.abc import Sequence
from datetime import timedelta

from django.db.models import Q, QuerySet, Value
from django.db.models.functions import Least
from django.utils import timezone

from bots.errors import UserError
from contest.changes import changing
from contest.contests import move_to_stage
from contest.models import Contest, Participant, Role, Stage
from contest.schedule.seating import Cast
from judging.models import Conversation, Game, Member, Pairing, Round, Side


def draw_schedule(contest: Contest, actor: object) -> None:
    with changing(contest, actor, "drew the schedule", during=Stage.SETUP, seed=contest.seed):
        if contest.is_open_study:
            raise UserError("An open study has no schedule: its lobby pairs people.")
        everyone = list(contest.participants.all())
        cast = {role: [member for member in everyone if member.role == role] for role in Role}
        if missing := [f"a {role}" for role in Role if not cast[role]]:
            raise UserError(f"Add {' and '.join(missing)} first.")
        judges, programs, humans = cast[Role.JUDGE], cast[Role.PROGRAM], cast[Role.CONFEDERATE]
        multi_seat = all(program.engine for program in programs)
        numbers = Cast(len(judges), len(programs), len(humans), contest.seed, multi_seat)
        tables = contest.format.seat(numbers)

        rounds = Round.objects.bulk_create(
            Round(contest=contest, number=index + 1) for index in range(tables[-1].round + 1)
        )
        players = programs + humans
        seat_at_tables(
            [(rounds[t.round], judges[t.judge], [players[n] for n in t.players]) for t in tables]
        )
        move_to_stage(contest, Stage.PLAYING)


def seat_at_tables(
    tables: Sequence[tuple[Round, Participant, Sequence[Participant]]],
) -> list[Pairing]:
    """Sides are a fresh toss each time: balanced or seeded ones could be worked out by a judge."""
    pairings = Pairing.objects.bulk_create(
        Pairing(round=round_, judge=judge) for round_, judge, _ in tables
    )
    toss = secrets.SystemRandom()
    Conversation.objects.bulk_create(
        Conversation(pairing=pairing, partner=partner, side=side)
        for pairing, (_, _, partners) in zip(pairings, tables, strict=True)
        for side, partner in zip(Side, toss.sample(partners, len(partners)), strict=False)
    )
    return pairings


def discard_schedule(contest: Contest, actor: object) -> None:
    with changing(contest, actor, "discarded the schedule", during=Stage.PLAYING):
        if contest.rounds.filter(started_at__isnull=False).exists():
            raise UserError("A round has started, so the schedule stays.")
        if Member.objects.filter(study__contest=contest).exists():
            raise UserError("Someone has joined, so the study stays as it is.")
        contest.rounds.all().delete()
        contest.participants.filter(has_left=True).delete()
        move_to_stage(contest, Stage.SETUP)


def current_round(contest: Contest) -> Round | None:
    """The round that is running or comes next."""
    return contest.rounds.filter(closed_at=None).first()


def start_round(contest: Contest, number: int, actor: object) -> None:
    with changing(contest, actor, "started a round", during=Stage.PLAYING, round=number):
        round_ = current_round(contest)
        if round_ is None or round_.number != number or round_.started_at:
            raise UserError(f"Round {number} is not the next to start.")
        start_clock(round_)


def start_clock(round_: Round) -> None:
    round_.started_at = round_.watched_at = timezone.now()
    round_.ends_at = round_.started_at + timedelta(seconds=round_.contest.round_seconds)
    round_.save()


def stop_clock(rounds: QuerySet[Round]) -> bool:
    """Typing stops now, and they close as if their time had run out. False if none was running."""
    now = timezone.now()
    with_time_left = rounds.filter(Q(ends_at__gt=now) | Q(time_left__isnull=False))
    return bool(
        with_time_left.update(ends_at=Least("ends_at", Value(now)), time_left=None, watched_at=now)
    )


def end_round(contest: Contest, number: int, actor: object) -> None:
    with changing(contest, actor, "ended a round early", during=Stage.PLAYING, round=number):
        if not stop_clock(contest.rounds.filter(number=number)):
            raise UserError(f"Round {number} is not running.")


def may_end_early(participant: Participant) -> bool:
    """A judge may, when no organiser is pacing the contest and no other judge would be cut off."""
    contest = participant.contest
    return (
        participant.role == Role.JUDGE
        and contest.self_paced
        and contest.participants.filter(role=Role.JUDGE, has_left=False).count() == 1
    )


def lock_contest(contest: Contest, actor: object) -> None:
    with changing(contest, actor, "locked the contest", during=Stage.PLAYING):
        if Member.objects.filter(study__contest=contest, ending="").exists():
            raise UserError("People are still taking part. Wait for them, or end it for everyone.")
        if Game.objects.filter(study__contest=contest, is_settled=False).exists():
            raise UserError("The last game is closing. Try again in a moment.")
        if round_ := current_round(contest):
            raise UserError(f"{round_} has not been played to its end.")
        move_to_stage(contest, Stage.LOCKED)


def unlock_contest(contest: Contest, actor: object) -> None:
    with changing(contest, actor, "unlocked the contest", during=Stage.LOCKED):
        move_to_stage(contest, Stage.PLAYING)


def reveal_contest(contest: Contest, actor: object) -> None:
    with changing(contest, actor, "revealed the result", during=Stage.LOCKED):
        move_to_stage(contest, Stage.REVEALED)
