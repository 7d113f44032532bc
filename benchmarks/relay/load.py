"""One trial: both ends of every conversation type, and each key is timed to the other end."""

import gc
import random
import selectors
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from time import perf_counter

from benchmarks.relay.wire import Wire

KEYS_A_SECOND = 8
WARM_UP_SECONDS = 1
DRAIN_SECONDS = 1.5
CONNECT_SECONDS = 60


class End:
    """One end of a conversation. Subclasses speak each server's own protocol."""

    peer: "End"

    def __init__(self, wire: Wire) -> None:
        self.wire = wire
        self.is_ready = False
        self.sent = 0
        self.awaited: deque[float] = deque()

    def next_key(self) -> bytes:
        raise NotImplementedError

    def is_key(self, message: bytes) -> bool:
        """Also answers whatever else the protocol sends."""
        raise NotImplementedError


@dataclass
class Timing:
    sent: int
    lost: int
    median_ms: float
    p99_ms: float


def type_for(seconds: float, pairs: list[tuple[End, End]]) -> Timing:
    ends = [end for pair in pairs for end in pair]
    for one, other in pairs:
        one.peer, other.peer = other, one
    delays: list[float] = []
    counted_from = float("inf")

    def read(end: End) -> None:
        for message in end.wire.messages():
            if end.is_key(message) and (due := end.awaited.popleft()) >= counted_from:
                # From when the key was due, not when it left, so that a stall cannot hide.
                delays.append(perf_counter() - due)

    def listen(timeout: float) -> None:
        for ready, _ in selector.select(timeout):
            ready.data.wire.fill()
            read(ready.data)

    def listen_while(is_waiting: Callable[[End], object], limit: float) -> None:
        deadline = perf_counter() + limit
        while any(map(is_waiting, ends)) and perf_counter() < deadline:
            listen(0.02)

    with selectors.DefaultSelector() as selector:
        for end in ends:
            selector.register(end.wire.socket, selectors.EVENT_READ, end)
            read(end)
        listen_while(lambda end: not end.is_ready, CONNECT_SECONDS)

        phases = sorted(random.random() / KEYS_A_SECOND for _ in ends)
        random.shuffle(ends)
        gc.collect()
        start = perf_counter()
        counted_from = start + WARM_UP_SECONDS
        for beat in range(int((WARM_UP_SECONDS + seconds) * KEYS_A_SECOND)):
            for phase, end in zip(phases, ends, strict=True):
                due = start + beat / KEYS_A_SECOND + phase
                while (early := due - perf_counter()) > 0:
                    listen(early)
                end.sent += 1
                end.peer.awaited.append(due)
                end.wire.send(end.next_key())
        listen_while(lambda end: end.awaited, DRAIN_SECONDS)

    delays = sorted(delays) or [DRAIN_SECONDS]
    return Timing(
        sent=sum(end.sent for end in ends),
        lost=sum(len(end.awaited) for end in ends),
        median_ms=round(delays[len(delays) // 2] * 1000, 1),
        p99_ms=round(delays[int(len(delays) * 0.99)] * 1000, 1),
    )
