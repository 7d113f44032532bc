"""Whatever bytes come, in whatever pieces, the application hears what uvicorn's own would say."""

import asyncio
from itertools import pairwise

import uvicorn
from hypothesis import example, given
from hypothesis import strategies as st
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from uvicorn.server import ServerState
from websockets.frames import Frame, Opcode

from contest.serving import limits
from contest.serving.direct_socket import DirectSocket

HANDSHAKE = (
    b"GET / HTTP/1.1\r\nHost: a\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
    b"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
)


class Transport(asyncio.Transport):
    def __init__(self):
        super().__init__()
        self.written = []
        self.closed = asyncio.Event()
        self.is_closing = self.closed.is_set
        self.close = self.abort = self.closed.set
        self.write = self.written.append
        self.pause_reading = self.resume_reading = lambda: None


async def settle():
    for _ in range(3):
        await asyncio.sleep(0)


async def connect(kind):
    """The protocol, and a list that fills with each message and the way that it came."""
    heard = []

    async def application(scope, receive, send):
        await receive()
        await send({"type": "websocket.accept"})
        if direct := scope["state"].get("direct_socket"):
            direct.on_text = lambda text: heard.append((text, "direct"))
        while (message := await receive())["type"] == "websocket.receive":
            heard.append((message.get("text", message.get("bytes")), "ASGI"))

    config = uvicorn.Config(application, ws_ping_interval=None, log_config=None)
    protocol = kind(config=config, server_state=ServerState(), app_state={})
    protocol.connection_made(Transport())
    protocol.data_received(HANDSHAKE)
    await settle()
    protocol.transport.written.clear()
    return protocol, heard


async def feed(kind, pieces, rests_every=1):
    protocol, heard = await connect(kind)
    for number, piece in enumerate(pieces):
        if not protocol.transport.is_closing():
            protocol.data_received(piece)
        if number % rests_every == 0:
            await settle()
    await settle()
    return heard, protocol.transport.written


def frame(data, opcode=Opcode.TEXT, fin=True):
    return Frame(opcode, data, fin).serialize(mask=True)


def cut(message, places):
    return [message[a:b] for a, b in pairwise([0, *sorted(places), len(message)]) if message[a:b]]


KEY = frame(b"a key")
texts = st.builds(lambda text, n: (text * n).encode(), st.text(), st.sampled_from([1, 126, 1000]))
messages = st.one_of(
    st.just(KEY),
    texts.map(frame),
    st.just(frame(b"?", Opcode.PING)),
    st.just(frame(b"in ", fin=False) + frame(b"", Opcode.PONG) + frame(b"two", Opcode.CONT)),
    st.binary(max_size=9).map(lambda data: frame(data, Opcode.BINARY)),
    st.binary(min_size=1, max_size=9).map(frame),
    st.just(b"\x81\x08unmasked"),
)
streams = st.lists(
    st.builds(
        cut, messages | st.builds(bytes.__add__, messages, messages), st.sets(st.integers(0, 12))
    ),
    max_size=6,
).map(lambda parts: [piece for pieces in parts for piece in pieces])


@given(streams, st.integers(1, 3))
@example([b"\x82%c\0\0\0\0" % (0x80 | len(KEY)), KEY, KEY], 1)
@example([b"\x82\xff" + (70_000).to_bytes(8) + bytes(70_004 - len(KEY)), KEY, KEY], 1)
@example([b"\x89", KEY], 1)
@example([frame(b"begun", fin=False), KEY], 1)
@example([KEY, frame(b"x" * 2_000), KEY], 3)
def test_it_reads_and_answers_as_uvicorn_does(pieces, rests_every):
    ours, theirs = (
        asyncio.run(feed(kind, pieces, rests_every))
        for kind in (DirectSocket, WebSocketsSansIOProtocol)
    )
    assert [message for message, _ in ours[0]] == [message for message, _ in theirs[0]]
    assert ours[1] == theirs[1]


def test_keys_take_the_direct_way_also_after_a_frame_that_did_not():
    pieces = [KEY, KEY[:1], KEY[1:], frame(b"", Opcode.PONG), frame("é".encode() * 99)]
    heard, _ = asyncio.run(feed(DirectSocket, pieces))
    assert heard == [("a key", "direct"), ("a key", "ASGI"), ("é" * 99, "direct")]


def test_text_is_framed_as_the_library_frames_it_and_not_sent_once_closed():
    payloads = [b"x" * size for size in (1, 125, 126, 70_000)]

    async def write():
        protocol, _ = await connect(DirectSocket)
        for payload in payloads:
            protocol.write_text(payload)
        protocol.transport.close()
        protocol.write_text(b"too late")
        return protocol.transport.written

    assert asyncio.run(write()) == [Frame(Opcode.TEXT, p).serialize(mask=False) for p in payloads]


def test_a_reader_that_takes_nothing_is_cut_off_and_one_that_recovers_is_not(monkeypatch):
    monkeypatch.setattr(limits, "PONG_SECONDS", 0)

    async def stall():
        (recovers, _), (stalls, _) = await connect(DirectSocket), await connect(DirectSocket)
        recovers.pause_writing()
        recovers.resume_writing()
        stalls.pause_writing()
        await asyncio.wait_for(stalls.transport.closed.wait(), 20)
        return recovers.transport.is_closing()

    assert not asyncio.run(stall())
