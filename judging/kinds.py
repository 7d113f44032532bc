"""All that differs between a scheduled contest and an open study. Shared code asks only here."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from typing import Any

from django.forms import Form
from django.http import HttpRequest, HttpResponse

from bots.protocol import State
from contest.changes import Actor
from contest.kinds import IMPORTED, LOBBY, SCHEDULE
from contest.models import Contest, Participant
from judging.design.opening import open_study
from judging.lobby import steps as lobby_steps
from judging.lobby import studies
from judging.lobby.debrief import fingerprint_of_debrief
from judging.lobby.overview import fingerprint_of_study, overview_of_study
from judging.lobby.views import member, organiser
from judging.models import Pairing, Round
from judging.rounds import pacing, stages, steps
from judging.schedule import seat_page
from judging.schedule.drawing import draw_schedule
from judging.schedule.overview import fingerprint_of, overview_of
from judging.schedule.replays import replay_pairing
from judging.schedule.views import player_page, schedule_page


@dataclass(frozen=True)
class Behaviour:
    states_of: Callable[[Collection[Participant]], dict[int, State]]
    act_at_seat: Callable[[HttpRequest, Participant], Form | None]
    seat_scene: Callable[[Participant, Form | None], dict[str, Any]]
    seat_template: str
    fingerprint_of_seat: Callable[[Participant], str]
    """Of what a page may be waiting for that its socket does not tell."""
    overview_of: Callable[[Contest], dict[str, Any]]
    fingerprint_of: Callable[[Contest], str]
    rounds_page: Callable[[HttpRequest, Contest], HttpResponse]
    person_page: Callable[[HttpRequest, Participant], HttpResponse]
    actions: Mapping[str, Callable[[Contest, Actor], str | None]]
    """By the value of the control room's button. One may return something to tell the organiser."""
    round_actions: Mapping[str, Callable[[Contest, int, Actor], None]]
    replay: Callable[[Pairing, Actor], Round] | None


_STAGE_ACTIONS: dict[str, Callable[[Contest, Actor], str | None]] = {
    "discard": stages.discard_schedule,
    "lock": stages.lock_contest,
    "unlock": stages.unlock_contest,
    "reveal": stages.reveal_contest,
}
_BEHAVIOURS = {
    SCHEDULE.key: Behaviour(
        states_of=steps.states_of,
        act_at_seat=seat_page.act,
        seat_scene=seat_page.scene,
        seat_template="judging/seat/page.html",
        fingerprint_of_seat=lambda _: "",
        overview_of=overview_of,
        fingerprint_of=fingerprint_of,
        rounds_page=schedule_page,
        person_page=player_page,
        actions=_STAGE_ACTIONS | {"draw": draw_schedule},
        round_actions={
            "start": pacing.start_round,
            "pause": pacing.pause_round,
            "resume": pacing.resume_round,
            "extend": pacing.extend_round,
            "end": pacing.end_round,
        },
        replay=replay_pairing,
    ),
    LOBBY.key: Behaviour(
        states_of=lobby_steps.states_of,
        act_at_seat=member.act,
        seat_scene=member.scene,
        seat_template="judging/lobby/seat.html",
        fingerprint_of_seat=fingerprint_of_debrief,
        overview_of=overview_of_study,
        fingerprint_of=fingerprint_of_study,
        rounds_page=organiser.games,
        person_page=organiser.member_page,
        actions=_STAGE_ACTIONS | studies.ACTIONS | {"open": open_study},
        round_actions={},
        replay=None,
    ),
}
_BEHAVIOURS[IMPORTED.key] = replace(
    _BEHAVIOURS[SCHEDULE.key], actions={}, round_actions={}, replay=None
)


def behaviour_of(contest: Contest) -> Behaviour:
    return _BEHAVIOURS[contest.kind_key]


def states_of(participants: Collection[Participant]) -> dict[int, State]:
    """What each should be doing now, by id. Their contests should be loaded."""
    states: dict[int, State] = {}
    for key, behaviour in _BEHAVIOURS.items():
        if of_this_kind := [one for one in participants if one.contest.kind_key == key]:
            states |= behaviour.states_of(of_this_kind)
    return states
