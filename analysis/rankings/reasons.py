"""Why the judges decided as they did, in their own words."""

from collections.abc import Iterable
from typing import NamedTuple

from django.db.models import Exists, OuterRef, QuerySet

from contest.models import Contest, Participant, Role
from judging.models import Verdict


class Guess(NamedTuple):
    partner: Participant
    taken_for_human: bool


class Reason(NamedTuple):
    verdict: Verdict
    guesses: list[Guess]

    @property
    def is_right(self) -> bool:
        return all(said == (partner.role != Role.PROGRAM) for partner, said in self.guesses)


def verdicts_with_reasons(
    contest: Contest, program: Participant | None = None, words: str = ""
) -> QuerySet[Verdict]:
    """The standing versions, of the pairings that count."""
    later = Verdict.objects.filter(pairing=OuterRef("pairing"), version__gt=OuterRef("version"))
    verdicts = Verdict.objects.filter(
        ~Exists(later), pairing__round__contest=contest, pairing__void_reason=""
    ).exclude(reason="")
    if program:
        verdicts = verdicts.filter(pairing__conversations__partner=program)
    if words:
        verdicts = verdicts.filter(reason__icontains=words)
    return (
        verdicts.select_related("pairing__round", "pairing__judge")
        .prefetch_related("pairing__conversations__partner")
        .order_by("pairing__round__number", "pairing")
    )


def reasons_of(verdicts: Iterable[Verdict]) -> list[Reason]:
    reasons = []
    for verdict in verdicts:
        panes = sorted(verdict.pairing.conversations.all(), key=lambda pane: pane.side)
        guesses = [Guess(pane.partner, pane.side in verdict.human_sides) for pane in panes]
        reasons.append(Reason(verdict, guesses))
    return reasons
