"""What a server does as time passes. Each job has a thread, so that none can hold up another."""

import asyncio
from collections.abc import Callable
from functools import partial

from django.db.models import Max
from django.utils import timezone

from contest import clock
from judging.erasure.finishing import ErasureSweep
from judging.live.database import DatabaseThread
from judging.live.hub import Hub
from judging.live.relay import Relay
from judging.live.supervision import keep_doing
from judging.lobby.tick import busy_studies, tick_lobbies
from judging.models import OpenStudy, Round
from judging.rounds.clock import keep_time
from judging.trials.queue import move_trials_on
from judging.typists.pooling import pool_finished_rounds


def start_background_work(hub: Hub) -> list[asyncio.Task[None]]:
    return [
        _every(0.5, "Keeping time", partial(_keep_time, hub.relay), hub.send_everyone_away),
        _every(0.25, "Running lobbies", tick_lobbies),
        _every(0.25, "Running trials", move_trials_on),
        _every(1, "Pooling typing", pool_finished_rounds),
        _every(1, "Finishing erasures", ErasureSweep(is_in_play)),
    ]


def _every(
    seconds: float, name: str, job: Callable[[], None], on_fault: Callable[[], None] = lambda: None
) -> asyncio.Task[None]:
    return keep_doing(name, partial(DatabaseThread(name).run, job), seconds, on_fault)


def is_in_play() -> bool:
    ticking = Round.objects.filter(watched_at__isnull=False, time_left=None)
    return ticking.exists() or busy_studies().exists()


def _keep_time(relay: Relay) -> None:
    adjust_clock()
    since, until = relay.flowing
    keep_time(clock.moment_of(since), clock.moment_of(until))


def adjust_clock() -> None:
    """The clock follows the system's only between games, so that a step of that breaks none.

    Nor is it ever behind what another server has recorded, or this one before a restart.
    """
    running = Round.objects.filter(watched_at__isnull=False)
    recorded = [rows.aggregate(at=Max("watched_at"))["at"] for rows in (running, busy_studies())]
    latest = max(filter(None, recorded), default=None)
    if (latest is None or latest < timezone.now()) and not is_in_play():
        clock.set_time(timezone.now())
        # Or the next person to join one would bring the old time back, and be dropped as idle.
        if ahead := OpenStudy.objects.filter(watched_at__gt=clock.now()).only("pk"):
            ahead.update(watched_at=clock.now(), watched_since=clock.now())
    elif latest and latest > clock.now():
        clock.set_time(latest)
