"""A person's own score, once their part is over."""

from dataclasses import dataclass

from contest.models import Role
from judging.day.voiding import pairings_of
from judging.models import Member, Pairing, Verdict
from judging.verdicts import standing_verdicts


@dataclass
class Partner:
    side: str
    is_human: bool
    taken_for_human: bool


@dataclass
class Outcome:
    as_judge: bool
    is_awaited: bool
    partners: list[Partner]
    """A judge's partners, or a witness's own pane. Empty unless the game counts."""


@dataclass
class Score:
    outcomes: list[Outcome]

    def _calls(self, as_judge: bool) -> list[bool]:
        return [
            all(partner.is_human == partner.taken_for_human for partner in outcome.partners)
            for outcome in self.outcomes
            if outcome.partners and outcome.as_judge == as_judge
        ]

    @property
    def as_judge(self) -> tuple[int, int]:
        """Games that they got right, and games that count."""
        return sum(calls := self._calls(as_judge=True)), len(calls)

    @property
    def as_witness(self) -> tuple[int, int]:
        """Games in which they were taken for a human, and games that count."""
        return sum(calls := self._calls(as_judge=False)), len(calls)


def score_of(member: Member) -> Score:
    assert member.ending
    pairings = pairings_of(member.participant)
    verdicts = standing_verdicts(member.study.contest, pairing__in=pairings)
    games = pairings.select_related("round__game").prefetch_related("conversations__partner")
    return Score([_outcome(member, p, verdicts.get(p.pk)) for p in games.order_by("round__number")])


def _outcome(member: Member, pairing: Pairing, verdict: Verdict | None) -> Outcome:
    as_judge = pairing.judge_id == member.participant_id
    game = pairing.round.game
    if not game.is_settled or pairing.void_reason or verdict is None:
        return Outcome(as_judge, not (game.is_settled or game.fault or as_judge), [])
    partners = [
        Partner(one.side, one.partner.role != Role.PROGRAM, one.side in verdict.human_sides)
        for one in sorted(pairing.conversations.all(), key=lambda one: one.side)
        if as_judge or one.partner_id == member.participant_id
    ]
    return Outcome(as_judge, False, partners)
