import asyncio
from functools import partial

import pytest
import uvicorn
from uvicorn.server import ServerState

from contest.serving import limits
from contest.serving.uvicorn_server import HttpWithIdleLimit


async def slow_page(scope, receive, send):
    while (await receive()).get("more_body"):
        pass
    await asyncio.sleep(limits.IDLE_SECONDS * 2)
    await send({"type": "http.response.start", "status": 204})
    await send({"type": "http.response.body"})


async def answer_to(request):
    config = uvicorn.Config(slow_page, log_config=None)
    protocol = partial(HttpWithIdleLimit, config, ServerState(), {})
    async with await asyncio.get_running_loop().create_server(protocol, "127.0.0.1") as server:
        reader, writer = await asyncio.open_connection(*server.sockets[0].getsockname())
        writer.write(request)
        answer = await asyncio.wait_for(reader.read(12), 10)
        writer.close()
    return answer


@pytest.mark.parametrize(
    ("sent", "answer"),
    [
        (b"", b""),
        (b"GET / HTTP/1.1\r\nHo", b""),
        (b"POST / HTTP/1.1\r\nHost: a\r\nContent-Length: 9\r\n\r\nhalf", b""),
        (b"GET / HTTP/1.1\r\nHost: a\r\n\r\n", b"HTTP/1.1 204"),
    ],
)
def test_a_stalled_request_is_dropped_but_a_slow_page_is_not(monkeypatch, sent, answer):
    monkeypatch.setattr(limits, "IDLE_SECONDS", 0.05)
    assert asyncio.run(answer_to(sent)) == answer
