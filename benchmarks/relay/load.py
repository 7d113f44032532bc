"""One trial: both ends of every conversation type, and each key is checked and timed on arrival."""

import gc
import random
import selectors
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from string import ascii_letters
from time import perf_counter, process_time

from benchmarks.relay.wire import Wire
from bots.protocol import RETURN

KEYS_A_SECOND = 8
LINE_KEYS = 40
ALPHABET = ascii_letters + " ,.?é語"
LATE_MS = 50
LATE_SHARE = 0.01
WARM_UP_SECONDS = 1
DRAIN_SECONDS = 1.5
CONNECT_SECONDS = 60

NumberedKey = tuple[int, str]


class WrongKey(Exception):
    """A server changed, repeated, reordered or misdelivered a key. No load excuses that."""


class End:
    """One end of a conversation. Subclasses speak each server's own protocol."""

    peer: "End"

    def __init__(self, wire: Wire) -> None:
        self.wire = wire
        self.is_ready = False
        self.sent = 0
        self.awaited: deque[tuple[NumberedKey, float]] = deque()
        # Each end has a text of its own, so that a key in the wrong conversation is noticed.
        self._line = [RETURN, *random.choices(ALPHABET, k=LINE_KEYS - 1)]

    def frame_of(self, number: int, key: str) -> bytes:
        raise NotImplementedError

    def key_in(self, message: bytes) -> NumberedKey | None:
        """Also answers whatever else the protocol sends."""
        raise NotImplementedError

    def type_next(self, due: float) -> None:
        self.sent += 1
        numbered = self.sent, self._line[self.sent % LINE_KEYS]
        self.peer.awaited.append((numbered, due))
        self.wire.send(self.frame_of(*numbered))

    def take(self, key: NumberedKey) -> float:
        """When it was due to be typed."""
        expected, due = self.awaited.popleft() if self.awaited else (None, 0)
        if key != expected:
            raise WrongKey(f"{key} came in place of {expected}")
        return due


@dataclass
class Timing:
    sent: int
    lost: int
    median_ms: float
    p99_ms: float
    load_cpu: float
    """The share of a core that the typists took. Near 1, they were the limit and not the server."""


def type_for(seconds: float, pairs: list[tuple[End, End]], may_give_up: bool = False) -> Timing:
    """It can give up once too many keys have been late for the 99th percentile to be in time."""
    ends = [end for pair in pairs for end in pair]
    for one, other in pairs:
        one.peer, other.peer = other, one
    delays: list[float] = []
    counted_from = float("inf")
    late = 0

    def read(end: End) -> None:
        nonlocal late
        for message in end.wire.messages():
            if (key := end.key_in(message)) and (due := end.take(key)) >= counted_from:
                # From when the key was due, not when it left, so that a stall cannot hide.
                delays.append(delay_ms := (perf_counter() - due) * 1000)
                late += delay_ms >= LATE_MS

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
        start, cpu_before = perf_counter(), process_time()
        counted_from = start + WARM_UP_SECONDS
        for beat in range(int((WARM_UP_SECONDS + seconds) * KEYS_A_SECOND)):
            for phase, end in zip(phases, ends, strict=True):
                due = start + beat / KEYS_A_SECOND + phase
                while (early := due - perf_counter()) > 0:
                    listen(early)
                end.type_next(due)
            if may_give_up and late > LATE_SHARE * seconds * KEYS_A_SECOND * len(ends):
                break
        load_cpu = (process_time() - cpu_before) / (perf_counter() - start)
        listen_while(lambda end: end.awaited, DRAIN_SECONDS)

    delays = sorted(delays) or [DRAIN_SECONDS * 1000]
    return Timing(
        sent=sum(end.sent for end in ends),
        lost=sum(len(end.awaited) for end in ends),
        median_ms=round(delays[len(delays) // 2], 1),
        p99_ms=round(delays[int(len(delays) * (1 - LATE_SHARE))], 1),
        load_cpu=round(load_cpu, 2),
    )
