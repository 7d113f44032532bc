"""Parlour as it ships: `parlour serve`, with its worker and bot host, and an open study."""

import asyncio
import json
import subprocess
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import numpy as np
from django.contrib.auth.models import User
from yarl import URL

from benchmarks.hall.browser import Browser
from benchmarks.hall.person import Person, Record
from benchmarks.hall.seat import KeyLedger
from contest.audit.actions import Action
from contest.models import Job, Role
from contest.serving.children import spawn, stop
from judging.design.file import (
    BY_LINK,
    FORMAT,
    VERSION,
    ProgramChoices,
    StudyFile,
    create_from_file,
)
from judging.design.opening import open_study
from judging.models import Author, Edit, OpenStudy
from judging.models.design import RuleChoices

LATE_SECONDS = 0.05
# An odd one out at the very end is sent home after this long.
WAIT_SECONDS = 20
SETTLING_SECONDS = 3


def new_study(people: int, engine: str, seconds: int = 30) -> OpenStudy:
    """With no engine, its program never connects, so that everyone stays on the waiting page."""
    organiser, _ = User.objects.get_or_create(username="benchmark", password="not a hash")
    file = StudyFile(
        format=FORMAT,
        version=VERSION,
        name="Simulated hall",
        games=2,
        places=people,
        wait_seconds=WAIT_SECONDS,
        rules=RuleChoices(format="three-party", seconds=seconds, whole_messages=False),
        programs=[ProgramChoices(name="Program", engine=engine or BY_LINK)],
    )
    study = create_from_file(organiser, file)
    open_study(study.contest, organiser)
    return study


@contextmanager
def serving(servers: int, options: list[str]) -> Iterator[list[URL]]:
    """The first has the worker and the bot host."""
    with ExitStack() as running:
        urls = []
        for number in range(servers):
            alone = ["--no-worker", "--no-bots"] * bool(number)
            server = spawn("serve", "--port=0", "--json", *alone, *options, stdout=subprocess.PIPE)
            running.callback(stop, server)
            assert server.stdout
            urls.append(URL(json.loads(server.stdout.readline())["url"]))
        wait_until_prepared()
        yield urls


def wait_until_prepared() -> None:
    """A first start trains its bots, which is no part of a hall."""
    time.sleep(SETTLING_SECONDS)
    while any(not job.is_finished for job in Job.objects.all()):
        time.sleep(1)


async def admit(link: URL, as_browser: bool) -> None:
    async with Browser([], as_browser) as browser:
        person = Person(browser, Record(KeyLedger()), 0, is_hurried=True)
        await person.reach_waiting_page(link, with_script=as_browser)
        await person.leave()


def play_hall(study: OpenStudy, servers: list[URL], over_seconds: float) -> dict[str, Any]:
    while not study.contest.participants.get(role=Role.PROGRAM).is_connected:
        time.sleep(0.2)
    record = Record(KeyLedger())
    links = [server.with_path(study.get_absolute_url()) for server in servers]
    people = study.design.places

    async def take_part(number: int) -> None:
        await asyncio.sleep(over_seconds * number / people)
        async with Browser(record.page_seconds) as browser:
            person = Person(browser, record, number, is_hurried=False)
            try:
                await person.reach_waiting_page(links[number % len(links)])
                await person.play()
            except Exception as error:
                record.errors[f"{type(error).__name__}: {error}"[:80]] += 1
            await person.leave()

    async def everyone() -> None:
        await asyncio.gather(*map(take_part, range(people)))

    asyncio.run(everyone())
    return _figures(study, record)


def _figures(study: OpenStudy, record: Record) -> dict[str, Any]:
    keys, contest = record.keys, study.contest
    edits = Edit.objects.filter(conversation__pairing__round__contest=contest)
    by_programs = edits.filter(author=Author.PARTNER, conversation__partner__role=Role.PROGRAM)
    unsaved = keys.typed - (edits.count() - by_programs.count())
    unshown = by_programs.filter(late=False).count() - keys.from_programs
    outages = contest.audit_events.filter(action=Action.GAVE_BACK_TIME.code)
    latest = contest.rules.release_delay_ms / 1000 + LATE_SECONDS
    return {
        "pages": len(record.page_seconds),
        "page_p95_ms": _p95_ms(record.page_seconds),
        "paired_p95_ms": _p95_ms(record.pairing_seconds),
        "keys": edits.count(),
        "late_keys_percent": round(
            100 * float(np.mean(np.array(keys.seconds_to_judges) > latest)), 2
        ),
        # These are not held back at all.
        "judges_keys_p95_ms": _p95_ms(keys.seconds_from_judges),
        "lost_keys": abs(unsaved) + abs(unshown) + keys.undelivered + keys.wrong,
        "seconds_given_back": sum(event.details["seconds"] for event in outages),
        "errors": dict(record.errors),
        "games": study.games.count(),
        "verdicts": study.games.filter(round__pairings__verdicts__isnull=False).count(),
        "endings": dict(Counter(study.members.values_list("ending", flat=True))),
    }


def _p95_ms(seconds: list[float]) -> int:
    return round(1000 * float(np.percentile(seconds, 95)))
