"""Giving an absentee's unplayed pairings to whoever plays for them now.

Only rounds that have not begun change hands: a silent pane that came to life would be a human's.
"""

from collections import defaultdict
from math import inf
from typing import NamedTuple

from django.db.models import Min, Q

from contest.bulk_rows import delete_rows
from contest.models import Contest, Participant
from judging.models import Conversation, Pairing, VoidCode, counts
from judging.rounds.voiding import end_empty_rounds, pairings_of, rounds_begun
from judging.schedule.replays import players_now, seat_in_another_round, seated_ids, why_unplayable


class Handover(NamedTuple):
    """Who has taken them on, and how many keep their round, have another, or are void."""

    player: Participant
    kept: int
    moved: int
    void: int


def hand_over(absentee: Participant, player: Participant) -> Handover:
    """The contest's row is held, and the absentee's row already says who plays for them."""
    contest = absentee.contest
    people, places = contest.participants.in_bulk(), _OpenPlaces(contest, player)
    kept, moved, void = {}, {}, []
    for pairing in _unplayed_pairings(absentee):
        players = players_now(pairing, people)
        if why_unplayable(players):
            void.append(pairing.pk)
        elif places.take(pairing, players):
            kept[pairing] = players
        else:
            moved[pairing] = players
    Pairing.objects.filter(counts(), pk__in=void).update(void_code=VoidCode.DROPPED_OUT)
    _seat_in_their_rounds(contest, kept)
    delete_rows(Pairing.objects.filter(pk__in=[pairing.pk for pairing in moved]))
    end_empty_rounds(contest)
    for pairing, players in moved.items():
        seat_in_another_round(contest, players, pairing.replay_of_id)
    return Handover(player, len(kept), len(moved), len(void))


def _unplayed_pairings(absentee: Participant) -> list[Pairing]:
    """Still to come, or void only because somebody was not there."""
    theirs = {pairing.pk for one in _with_predecessors(absentee) for pairing in pairings_of(one)}
    not_begun = ~Q(round__in=rounds_begun(absentee.contest))
    unplayed = not_begun & (counts() | Q(void_code__in=[VoidCode.ERASING, VoidCode.ERASED]))
    pairings = Pairing.objects.filter(
        unplayed | Q(void_code=VoidCode.DROPPED_OUT), pk__in=theirs, replay=None
    )
    return list(pairings.select_related("round").prefetch_related("conversations"))


def _with_predecessors(person: Participant) -> list[Participant]:
    return [person, *(one for was in person.replaces.all() for one in _with_predecessors(was))]


class _OpenPlaces:
    """Which pairings can stay in the rounds that they were drawn for."""

    def __init__(self, contest: Contest, player: Participant) -> None:
        self._player, self._is_kind_known = player, contest.format.question == "which"
        self._last_begun = max(rounds_begun(contest).values_list("number", flat=True), default=0)
        coming = Pairing.objects.filter(counts(), round__contest=contest, round__closed_at=None)
        self._next_rounds = dict(coming.values_list("judge").annotate(Min("round__number")))
        self._booked: dict[Participant, set[int]] = {}

    def take(self, pairing: Pairing, players: list[Participant]) -> bool:
        substitutes = [one for one in players if one.pk not in seated_ids(pairing)]
        for one in set(substitutes) - self._booked.keys():
            self._booked[one] = set(pairings_of(one).values_list("round", flat=True))
        if (
            pairing.round.number <= self._last_begun
            or any(pairing.round_id in self._booked[one] for one in substitutes)
            or self._would_tell_the_judge(pairing, players[0])
        ):
            return False
        for one in substitutes:
            self._booked[one].add(pairing.round_id)
        return True

    def _would_tell_the_judge(self, pairing: Pairing, judge: Participant) -> bool:
        """One who saw a round struck out, and then come back, could guess that a human is in it."""
        if self._is_kind_known or not pairing.void_code or judge == self._player:
            return False
        next_round = self._next_rounds.get(judge.pk, inf)
        return bool(pairing.round.closed_at) or pairing.round.number < next_round


def _seat_in_their_rounds(contest: Contest, tables: dict[Pairing, list[Participant]]) -> None:
    changes = defaultdict(list)
    for pairing, players in tables.items():
        for was, player in zip(seated_ids(pairing), players, strict=True):
            if was != player.pk:
                changes[was, player.pk].append(pairing.pk)
    for (was, now), ids in changes.items():
        Pairing.objects.filter(pk__in=ids, judge=was).update(judge=now)
        Conversation.objects.filter(pairing__in=ids, partner=was).update(partner=now)
    Pairing.objects.filter(pk__in=[pairing.pk for pairing in tables]).update(void_code="")
    perhaps_skipped = contest.rounds.filter(pk__in=[pairing.round_id for pairing in tables])
    perhaps_skipped.update(started_at=None, ends_at=None, closed_at=None)
