"""The hall's simulated people must notice what goes wrong, and load a server as browsers do."""

import asyncio
from collections import Counter

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer as LocalServer
from yarl import URL

from benchmarks.hall import ours
from benchmarks.hall.browser import Browser
from benchmarks.hall.seat import KeyLedger

pytestmark = pytest.mark.once


def test_the_ledger_notices_keys_that_are_changed_missing_or_made_up():
    ledger = KeyLedger(with_people={"a"})
    for key in "hello":
        ledger.note_typed("a", True, key)
    ledger.note_replayed("a", False, 2)
    ledger.note_read("a", False, "l")
    assert (ledger.wrong, ledger.undelivered) == (0, 2)
    ledger.note_read("a", False, "o")
    ledger.note_read("a", True, "x")
    assert (ledger.wrong, ledger.undelivered) == (2, 1)


def test_a_browser_follows_imports_and_asks_again_only_when_it_must():
    files = {
        "/": ('<script src="/kept.js"></script>', {}),
        "/kept.js": ('import { a } from "./stale.js";', {"Cache-Control": "max-age=60"}),
        "/stale.js": ("", {"Cache-Control": "no-cache", "ETag": '"1"'}),
    }
    asked = Counter()

    async def answer(request):
        is_unchanged = "If-None-Match" in request.headers
        asked[request.path, is_unchanged] += 1
        text, headers = files[request.path]
        return web.Response(status=304 if is_unchanged else 200, text=text, headers=headers)

    async def visit_twice():
        site = web.Application()
        site.router.add_get("/{name:.*}", answer)
        async with LocalServer(site) as server, Browser([]) as browser:
            for _ in range(2):
                await browser.go(server.make_url("/"))

    asyncio.run(visit_twice())
    assert asked == {
        ("/", False): 2,
        ("/kept.js", False): 1,
        ("/stale.js", False): 1,
        ("/stale.js", True): 1,
    }


@pytest.mark.parametrize("as_browser", [True, False])
def test_a_simulated_person_reaches_the_waiting_page(server, as_browser):
    study = ours.new_study(2, engine="")
    asyncio.run(ours.admit(URL(server.url + study.get_absolute_url()), as_browser))
    assert study.members.get().step == "wait"
