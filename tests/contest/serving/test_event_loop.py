"""The loop that Windows gets, on a select() that refuses what Windows's does."""

import asyncio
from select import select
from selectors import SelectSelector
from types import SimpleNamespace

from contest.serving import event_loop

LIMIT = 8


def select_as_on_windows(_, readers, writers, errors, timeout):
    if not 0 < max(len(readers), len(writers)) <= LIMIT:
        raise ValueError("too many file descriptors in select(), or none")
    return select(readers, writers, errors, timeout)


async def echo(reader, writer):
    writer.write(await reader.readline())
    writer.close()


async def echoes_of(lines):
    async with await asyncio.start_server(echo, "127.0.0.1") as server:
        address = server.sockets[0].getsockname()
        streams = [await asyncio.open_connection(*address) for _ in lines]
        heard = []
        # The last first, so that the groups which are not waited on have to be noticed.
        for line, (reader, writer) in zip(lines, reversed(streams), strict=True):
            writer.write(line)
            heard.append(await reader.read())
            writer.close()
    return heard


def test_more_sockets_are_served_than_select_can_take(monkeypatch):
    monkeypatch.setattr(SelectSelector, "_select", select_as_on_windows)
    monkeypatch.setattr(event_loop, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(event_loop, "GROUP_SOCKETS", LIMIT)
    lines = [b"%d\n" % number for number in range(3 * LIMIT)]
    with asyncio.Runner(loop_factory=event_loop.new_event_loop) as runner:
        for _ in range(2):
            assert runner.run(asyncio.wait_for(echoes_of(lines), 20)) == lines
