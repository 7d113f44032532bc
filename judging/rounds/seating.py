import secrets
from collections.abc import Sequence
from typing import NamedTuple

from contest.bulk_rows import insert_rows
from contest.models import Participant
from judging.models import Conversation, Pairing, Round, Side
from judging.models.play import new_conversation_key


class SeatedTable(NamedTuple):
    judge_id: int
    panes: list[tuple[int, str, str]]
    """Each one's partner, side and key."""


def toss_for_sides(judge: Participant, partners: Sequence[Participant]) -> SeatedTable:
    """A fresh toss each time: balanced or seeded sides could be worked out by a judge."""
    tossed = secrets.SystemRandom().sample(partners, len(partners))
    sides = zip(tossed, (Side.LEFT.value, Side.RIGHT.value), strict=False)
    return SeatedTable(judge.pk, [(one.pk, side, new_conversation_key()) for one, side in sides])


def save_tables(tables: Sequence[tuple[int, SeatedTable]]) -> None:
    """Each comes with the id of its round, in which its judge has no other pairing."""
    insert_rows(Pairing, ["round", "judge"], [(pk, table.judge_id) for pk, table in tables])
    saved = Pairing.objects.filter(round__in={pk for pk, _ in tables}).order_by()
    ids = {(round_, judge): pk for round_, judge, pk in saved.values_list("round", "judge", "pk")}
    panes = [(ids[pk, table.judge_id], *pane) for pk, table in tables for pane in table.panes]
    insert_rows(Conversation, ["pairing", "partner", "side", "key"], panes)


def seat_at_tables(tables: Sequence[tuple[Round, Participant, Sequence[Participant]]]) -> None:
    save_tables([(round_.pk, toss_for_sides(judge, others)) for round_, judge, others in tables])
