"""Rounds with their pairings, as organisers see them."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from contest.models import Contest, Participant
from judging.models import Conversation, Round, void_reason


@dataclass
class ListedPairing:
    """A pairing with its partners in order of role, so that a glance at it gives no side away."""

    judge: Participant
    partners: list[Participant]
    pairing_id: int
    void_reason: str
    is_replay: bool


def tables_of(
    contest: Contest, rounds: Iterable[Round], everyone: Iterable[Participant] = ()
) -> list[tuple[Round, list[ListedPairing]]]:
    """`everyone` is the contest's participants, if they have been read already."""
    shown = list(rounds)
    of_pairing = (f"pairing__{name}" for name in ("round", "void_code", "void_note", "replay_of"))
    rows = (
        Conversation.objects.filter(pairing__round__in=shown)
        .order_by("pairing__judge", "partner__role", "partner")
        .values_list("pairing__judge", "partner", "pairing", *of_pairing)
    )
    people = {one.pk: one for one in everyone}
    people |= contest.participants.in_bulk({pk for row in rows for pk in row[:2]} - people.keys())
    tables: defaultdict[int, dict[int, ListedPairing]] = defaultdict(dict)
    for judge, partner, pk, round_id, code, note, replay_of in rows:
        table = ListedPairing(people[judge], [], pk, void_reason(code, note), replay_of is not None)
        tables[round_id].setdefault(pk, table).partners.append(people[partner])
    return [(round_, list(tables[round_.pk].values())) for round_ in shown]


def fingerprint_from(
    contest: Contest, players: Iterable[Participant], silent: Collection[int] = ()
) -> str:
    """`players` are those whose presence the page shows."""
    people = [
        (player.is_connected, len(player.fault_text), player.is_resting) for player in players
    ]
    return f"{contest.revision}.{hash((*people, *sorted(silent)))}"
