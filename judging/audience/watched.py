"""What a watching link shows just now. Nothing here reads who a partner is."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import timedelta
from typing import Literal

from django.contrib.auth.models import User
from django.core.signing import BadSignature, TimestampSigner
from django.db.models import QuerySet

from contest.audit.actions import Action
from contest.changes import Actor, changing
from contest.clock import unix_ms
from contest.kinds import SCHEDULE
from contest.models import Contest, Role, Stage, new_token
from judging.models import Conversation, Pairing, Round, counts

ORGANISERS_LINK_LIFE = timedelta(hours=24)
_SIGNER = TimestampSigner(salt="watch", sep=".")

Status = Literal["waiting", "running", "paused", "over", "revealed"]


@dataclass(frozen=True)
class Watched:
    contest_id: int
    delay_ms: int
    whole_messages: bool
    status: Status
    round: int | None
    ends_ms: int | None
    tables: dict[int, list[int]]
    """By the table's number, its conversations' row ids from left to right."""


def make_projector_link(contest: Contest, actor: Actor) -> None:
    """Any earlier link stops working, also on a screen that is showing it."""
    with changing(contest, actor, Action.MADE_PROJECTOR_LINK):
        Contest.objects.filter(pk=contest.pk).update(watch_token=new_token())


def revoke_projector_link(contest: Contest, actor: Actor) -> None:
    with changing(contest, actor, Action.REVOKED_PROJECTOR_LINK):
        Contest.objects.filter(pk=contest.pk).update(watch_token="")


def token_for(pairing: Pairing, organiser: User) -> str:
    """Lets the organiser's own page watch one pairing, over a socket that carries no log-in."""
    return _SIGNER.sign(f"{pairing.pk}-{organiser.pk}")


def table_numbers(contest: Contest) -> dict[int, int]:
    """By judge id. A judge keeps one number all day."""
    judges = contest.participants.filter(role=Role.JUDGE).values_list("pk", flat=True)
    return {pk: number for number, pk in enumerate(judges, start=1)}


def watched_by(token: str) -> Watched | None:
    """None if the link does not work."""
    if not token or not token.isprintable():
        return None
    # A class's link shows no conversation, since its audience are the players.
    if contest := Contest.objects.filter(watch_token=token, kind_key=SCHEDULE.key).first():
        counting = Pairing.objects.filter(counts(), round__contest=contest)
        begun = contest.rounds.filter(pairings__in=counting).exclude(started_at=None)
        round_ = begun.order_by("started_at").last()
        status = "revealed" if contest.stage == Stage.REVEALED else _status_of(round_)
        return _watched(contest, round_, counting.filter(round=round_ or 0), status)
    try:
        pairing_id, _, user_id = _SIGNER.unsign(token, ORGANISERS_LINK_LIFE).partition("-")
    except BadSignature:
        return None
    own = Pairing.objects.filter(pk=int(pairing_id), round__contest__organisers=int(user_id))
    if not (pairing := own.select_related("round__contest").first()):
        return None
    status = "over" if pairing.void_code else _status_of(pairing.round)
    return _watched(pairing.contest, pairing.round, own, status)


def _watched(
    contest: Contest, round_: Round | None, pairings: QuerySet[Pairing], status: Status
) -> Watched:
    numbers = table_numbers(contest)
    rules = round_.rules if round_ else contest.rules
    tables = defaultdict(list)
    panes = Conversation.objects.filter(pairing__in=pairings).order_by("pairing__judge", "side")
    for judge, pk in panes.values_list("pairing__judge", "pk"):
        tables[numbers[judge]].append(pk)
    return Watched(
        contest.pk,
        rules.release_delay_ms,
        rules.whole_messages,
        status,
        round_.number if round_ else None,
        unix_ms(round_.ends_at) if round_ and round_.ends_at else None,
        dict(tables),
    )


def _status_of(round_: Round | None) -> Status:
    if round_ is None or not round_.started_at:
        return "waiting"
    if round_.closed_at:
        return "over"
    return "paused" if round_.is_paused else "running"
