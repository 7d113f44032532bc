"""What happened in a contest, read in a fixed number of queries and held as plain values."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from contest.models import Contest, Participant, Role
from judging.models import Ballot, Conversation, Pairing, Verdict
from judging.verdicts import standing_ballots

SIMULATED = " (simulated)"


class Seat(NamedTuple):
    side: str
    player: int
    is_human: bool
    taken_for_human: bool | None
    """By the standing verdict or, where the ballot has a cut, by that. None if neither says."""


class Game(NamedTuple):
    """A pairing that counts."""

    judge: int
    seats: list[Seat]
    confidence: int | None


class Void(NamedTuple):
    round: int
    judge: int
    players: list[int]
    reason: str


@dataclass(frozen=True)
class Play:
    """People are given by their ids. In an open study, one person both judges and plays."""

    names: dict[int, str]
    programs: list[Participant]
    simulated: list[int]
    substitutes: list[int]
    dropped_out: list[int]
    """Those who left with no substitute."""
    erased: int
    voids: list[Void]
    ballots: dict[int, list[int]]
    """Each judge's players, the most human first, without the conversations that were voided."""
    shortened_ballots: list[int]
    amended: int
    """How many of the verdicts and ballots that count are not a judge's own first version."""


def play_of(contest: Contest) -> tuple[Play, list[Game]]:
    """The games come apart, so that a result can be remembered without them."""
    people = contest.participants.values_list(
        "pk", "name", "simulated", "erased", "has_left", "replaced_by", named=True
    )
    programs = list(contest.participants.filter(role=Role.PROGRAM))
    ballots = dict(sorted(standing_ballots(contest).items()))
    games, voids, player_in, amended = _games(contest, {one.pk for one in programs}, ballots)
    orders = {
        judge: order
        for judge, ballot in ballots.items()
        if (order := [player_in[key] for key in ballot.order if key in player_in])
    }
    amended += sum(
        ballots[judge].version > 1 or bool(ballots[judge].entered_by) for judge in orders
    )
    play = Play(
        names={one.pk: one.name + SIMULATED * one.simulated for one in people},
        programs=programs,
        simulated=[one.pk for one in people if one.simulated],
        substitutes=sorted({one.replaced_by for one in people if one.replaced_by}),
        dropped_out=[one.pk for one in people if one.has_left and not one.replaced_by],
        erased=sum(one.erased for one in people),
        voids=voids,
        ballots=orders,
        shortened_ballots=[pk for pk in orders if len(orders[pk]) < len(ballots[pk].order)],
        amended=amended,
    )
    return play, games


def preference(seats: list[Seat]) -> tuple[Seat, Seat] | None:
    """Where a judge took just one of two panes for a human: that one, then the other."""
    if len(seats) != 2 or seats[0].taken_for_human == seats[1].taken_for_human:
        return None
    return (seats[0], seats[1]) if seats[0].taken_for_human else (seats[1], seats[0])


def above_the_cut(ballots: Iterable[Ballot]) -> dict[str, bool]:
    """By conversation key: whether the judge's 1991 cut put it among the humans."""
    return {
        key: position < ballot.humans
        for ballot in ballots
        if ballot.humans is not None
        for position, key in enumerate(ballot.order)
    }


def _games(
    contest: Contest, programs: set[int], ballots: dict[int, Ballot]
) -> tuple[list[Game], list[Void], dict[str, int], int]:
    """Also the player in each conversation that counts, and the number of amended verdicts."""
    # Plain rows, as 10,000 models are slow to make. They come by version, so the last one stands.
    versions = Verdict.objects.filter(pairing__round__contest=contest).values_list(
        "pairing", "human_sides", "confidence", "version", "entered_by"
    )
    verdicts = {row[0]: row[1:] for row in versions}
    passed_the_cut = above_the_cut(ballots.values())

    games, voids, amended = {}, {}, 0
    pairings = Pairing.objects.filter(round__contest=contest)
    for pk, number, judge, reason in pairings.values_list(
        "pk", "round__number", "judge", "void_reason"
    ):
        if reason:
            voids[pk] = Void(number, judge, [], reason)
        else:
            _, confidence, version, entered_by = verdicts.get(pk, (None, None, 0, ""))
            games[pk] = Game(judge, [], confidence)
            amended += version > 1 or bool(entered_by)

    player_in = {}
    conversations = Conversation.objects.filter(pairing__round__contest=contest)
    for pk, key, side, player in conversations.values_list("pairing", "key", "side", "partner"):
        if pk in games:
            passed = side in verdicts[pk][0] if pk in verdicts else passed_the_cut.get(key)
            games[pk].seats.append(Seat(side, player, player not in programs, passed))
            player_in[key] = player
        elif pk in voids:
            voids[pk].players.append(player)
    return list(games.values()), list(voids.values()), player_in, amended
