"""What an entrant may read once the result is revealed: their own program's conversations."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import QuerySet
from msgspec.structs import replace

from bots.protocol import Row
from contest.models import Participant, Stage, Status
from judging.known_names import names_in_contest
from judging.models import Conversation, Pairing, counts
from judging.verdicts.judged import judged_panes, standing_reasons
from judging.verdicts.review import rows_seen_by_judges


@dataclass
class JudgedConversation:
    """Holds nothing of the other pane, so no template can let anything slip."""

    round: int
    lines: list[Row]
    """As the judge saw them, so `mine` marks the judge's."""
    taken_for_human: bool | None
    confidence: int | None
    reason: str
    is_reason_withheld: bool


def revealed_conversations(entry: Participant) -> QuerySet[Conversation]:
    """Only those that count, which leaves out trials and whatever an erased person was in."""
    if entry.contest.stage != Stage.REVEALED:
        return Conversation.objects.none()
    return (
        entry.conversations.filter(counts("pairing"), pairing__round__contest=entry.contest_id)
        .exclude(pairing__round__started_at=None)
        .exclude(pairing__judge__status=Status.ERASED)
        .exclude(pairing__conversations__partner__status=Status.ERASED)
        .select_related("pairing__round__rules")
        .order_by("pairing__round__number", "pk")
    )


def passes_of(entry: Participant, conversations: QuerySet[Conversation]) -> list[bool]:
    """For each that was judged, whether the program was taken for a human."""
    panes = judged_panes(Pairing.objects.filter(conversations__in=conversations))
    own = (pane.taken_for_human for pane in panes if pane.player == entry.pk)
    return [taken for taken in own if taken is not None]


def with_verdicts(
    entry: Participant, conversations: Sequence[Conversation]
) -> list[JudgedConversation]:
    pairings = Pairing.objects.filter(pk__in=[one.pairing_id for one in conversations])
    panes = {pane.key: pane for pane in judged_panes(pairings)}
    reasons = standing_reasons(pairings)
    # One reason covers both panes, and may quote the other's.
    beside_a_rival = {p.pairing for p in panes.values() if not p.is_human and p.player != entry.pk}
    hide = names_in_contest(entry.contest).hide
    judged = []
    for one, rows in zip(conversations, rows_seen_by_judges(conversations), strict=True):
        pane, reason = panes[one.key], reasons.get(one.pairing_id, "")
        is_withheld = bool(reason) and one.pairing_id in beside_a_rival
        judged.append(
            JudgedConversation(
                round=pane.round,
                lines=[replace(row, text=hide(row.text)) if row.mine else row for row in rows],
                taken_for_human=pane.taken_for_human,
                confidence=pane.confidence,
                reason="" if is_withheld else hide(reason),
                is_reason_withheld=is_withheld,
            )
        )
    return judged
