"""What each judge took each pane for. Results, reveals, debriefs and exports all ask here."""

from typing import NamedTuple

from django.db.models import QuerySet

from contest.models import Participant, Role
from judging.models import Ballot, Conversation, Pairing, Verdict, counts


class JudgedPane(NamedTuple):
    pairing: int
    round: int
    judge: int
    key: str
    side: str
    player: int
    is_human: bool
    taken_for_human: bool | None
    """By the latest verdict or, where the ballot has a cut, by that. None if neither says."""
    confidence: int | None

    @property
    def is_right(self) -> bool:
        return self.taken_for_human == self.is_human


def judged_panes(pairings: QuerySet[Pairing], *, also_void: bool = False) -> list[JudgedPane]:
    """Of those of the pairings that count, by round, judge and side."""
    counting = (pairings if also_void else pairings.filter(counts())).order_by()
    # Both come by version, so the last one stands. They are tuples, as models are slow to make.
    given = Verdict.objects.filter(pairing__in=counting)
    verdicts = {
        row[0]: row[1:] for row in given.values_list("pairing", "human_sides", "confidence")
    }
    cuts = Ballot.objects.filter(judge__in=counting.values("judge")).exclude(humans=None)
    above_the_cut = {
        key: position < (humans or 0)
        for order, humans in cuts.values_list("order", "humans")
        for position, key in enumerate(order)
    }
    place = ("pairing__round__number", "pairing__judge")
    rows = Conversation.objects.filter(pairing__in=counting).order_by(*place, "side")
    panes = []
    for pk, number, judge, key, side, player, role in rows.values_list(
        "pairing", *place, "key", "side", "partner", "partner__role"
    ):
        sides, confidence = verdicts.get(pk, (None, None))
        taken = above_the_cut.get(key) if sides is None else side in sides
        is_human = role != Role.PROGRAM
        panes.append(JudgedPane(pk, number, judge, key, side, player, is_human, taken, confidence))
    return panes


class RevealedPane(NamedTuple):
    pane: JudgedPane
    partner: Participant


def revealed_panes(pairings: QuerySet[Pairing]) -> list[RevealedPane]:
    panes = judged_panes(pairings)
    partners = Participant.objects.in_bulk({pane.player for pane in panes})
    return [RevealedPane(pane, partners[pane.player]) for pane in panes]


def standing_reasons(pairings: QuerySet[Pairing]) -> dict[int, str]:
    """By pairing. Verdicts come by version, so the last one stands."""
    return dict(Verdict.objects.filter(pairing__in=pairings).values_list("pairing", "reason"))
