"""Reports of abuse."""

from collections import defaultdict
from typing import NamedTuple

from django.db.models import F, QuerySet

from bots.errors import UserError
from contest.audit.actions import Action
from contest.changes import Actor, changing
from contest.models import Participant, Status
from contest.prepared import PreparedQuery
from judging.lobby.games import REPORTING, walk_out
from judging.lobby.progress import bring_to_an_end, changing_member, move_on
from judging.models import AbuseReport, Conversation, Ending, Member
from judging.rounds.voiding import pairings_of

MAX_REPORT_CHARS = 10_000
MOST_GAMES_GIVEN_UP = 2


class ShownReport(NamedTuple):
    report: AbuseReport
    pairing_id: int
    others: list[Participant]
    """Whom the reporter was talking to."""


def report_abuse(member: Member, number: int, text: str) -> None:
    """`number` counts the person's own games. A second report on one adds to the first.

    They are out of a running game at once, and get another in its place: so reporting costs nobody
    their pay, and earns none.
    """
    with changing_member(member, member.participant, Action.REPORTED_ABUSE) as event:
        games = list(pairings_of(member.participant).order_by("round__number"))
        if not 0 < number <= len(games):
            raise UserError("Choose one of your games to report.")
        if not text:
            raise UserError("Say what happened, in a few words.")
        game = games[number - 1].round.game
        event.details["round"] = game.round.number
        report, _ = member.reports.get_or_create(game=game)
        if f"\n{text}\n" not in f"\n{report.text}\n":
            report.text = f"{report.text}\n{text}".strip()[:MAX_REPORT_CHARS]
        report.is_handled = False
        report.save()
        if member.step == "chat" and game == member.game and walk_out(member, REPORTING):
            member.games_given_up += 1
            if member.games_given_up > MOST_GAMES_GIVEN_UP:
                bring_to_an_end(member, Ending.LEFT)
            else:
                move_on(member)


def handle_report(report: AbuseReport, actor: Actor) -> None:
    game = report.game
    with changing(game.study.contest, actor, Action.DEALT_WITH_REPORT, round=game.round.number):
        row = AbuseReport.objects.filter(pk=report.pk)
        row.update(is_handled=True)
        row.filter(reporter__participant__status=Status.ERASED).delete()


def shown(reports: QuerySet[AbuseReport], most: int | None = None) -> list[ShownReport]:
    with_games = reports.select_related("reporter__participant", "game__round")
    found = list(with_games.annotate(pairing_id=F("game__round__pairings"))[:most])
    panes = defaultdict(list)
    conversations = Conversation.objects.filter(pairing__in=[one.pairing_id for one in found])
    for pane in conversations.select_related("partner", "pairing__judge"):
        panes[pane.pairing_id].append(pane)
    return [ShownReport(one, one.pairing_id, _others(one, panes[one.pairing_id])) for one in found]


def _others(report: AbuseReport, panes: list[Conversation]) -> list[Participant]:
    judge = panes[0].pairing.judge
    return [one.partner for one in panes] if judge == report.reporter.participant else [judge]


def has_reported(member: Member) -> bool:
    """Their latest game."""
    return bool(member.game_id and _reports.count(member.pk, member.game_id))


@PreparedQuery
def _reports(reporter: int, game: int) -> QuerySet[AbuseReport]:
    return AbuseReport.objects.filter(reporter=reporter, game=game)
