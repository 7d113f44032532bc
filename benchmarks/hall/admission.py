"""People admitted a second: from a study's link, through consent, to its waiting page."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path
from statistics import median
from time import perf_counter

from yarl import URL

from benchmarks.hall import otree_peer, ours

AT_ONCE = 20
WARM_UP_PEOPLE = 20
TRIALS = 3
WAYS = {"as_browsers": True, "pages_alone": False}


def compare(server: URL, otree: Path, scratch: Path, people: int) -> dict[str, dict[str, float]]:
    """The two take turns, each time with a new study, and the middle trial counts."""
    figures = {}
    for way, as_browser in WAYS.items():
        trials = []
        for _ in range(TRIALS):
            study = ours.new_study(people + WARM_UP_PEOPLE, engine="")
            link = server.with_path(study.get_absolute_url())
            our_rate = asyncio.run(_rate(partial(ours.admit, link, as_browser), people))
            study.members.update(ending="left")
            with otree_peer.serving(otree, scratch / "otree", people + WARM_UP_PEOPLE) as link:
                admit = partial(otree_peer.admit, link, as_browser)
                trials.append((our_rate, asyncio.run(_rate(admit, people))))
        parlour, peer = (median(rates) for rates in zip(*trials, strict=True))
        figures[way] = {"parlour": parlour, "otree": peer, "ratio": round(parlour / peer, 2)}
    return figures


async def _rate(admit: Callable[[], Awaitable[object]], people: int) -> float:
    async def admit_all(count: int) -> None:
        queue = iter(range(count))

        async def one_after_another() -> None:
            for _ in queue:
                await admit()

        await asyncio.gather(*(one_after_another() for _ in range(AT_ONCE)))

    await admit_all(WARM_UP_PEOPLE)
    began = perf_counter()
    await admit_all(people)
    return round(people / (perf_counter() - began), 1)
