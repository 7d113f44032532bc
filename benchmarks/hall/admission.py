"""People admitted a second: from a study's link, through consent, to its waiting page."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import Any

from yarl import URL

from benchmarks.hall import otree_peer, ours
from judging.models import Ending

PEOPLE = 200
AT_ONCE = 20
WARM_UP_PEOPLE = 20
TRIALS = 3
# Whether people also load the assets and open the sockets, as browsers do.
WAYS = {"otree_joining": True, "otree_joining_pages_alone": False}


def compare(server: URL, otree: Path, scratch: Path) -> dict[str, Any]:
    """The two take turns, each time with a new study, and the middle trial counts."""
    rates, ratios = {}, {}
    for way, as_browser in WAYS.items():
        trials = []
        for _ in range(TRIALS):
            study = ours.new_study(PEOPLE + WARM_UP_PEOPLE, engine="")
            link = server.with_path(study.get_absolute_url())
            our_rate = asyncio.run(_rate(partial(ours.admit, link, as_browser)))
            # So that its lobby costs the next trial nothing.
            study.members.update(ending=Ending.LEFT)
            with otree_peer.serving(otree, scratch / "otree", PEOPLE + WARM_UP_PEOPLE) as link:
                admit = partial(otree_peer.admit, link, as_browser)
                trials.append((our_rate, asyncio.run(_rate(admit))))
        parlour, peer = map(median, zip(*trials, strict=True))
        rates[way], ratios[way] = {"parlour": parlour, "otree": peer}, round(parlour / peer, 2)
    return {"admitted_a_second": rates, "ratios": ratios}


async def _rate(admit: Callable[[], Awaitable[object]]) -> float:
    async def admit_all(count: int) -> None:
        queue = iter(range(count))

        async def one_after_another() -> None:
            for _ in queue:
                await admit()

        await asyncio.gather(*(one_after_another() for _ in range(AT_ONCE)))

    await admit_all(WARM_UP_PEOPLE)
    began = perf_counter()
    await admit_all(PEOPLE)
    return round(PEOPLE / (perf_counter() - began), 1)
