"""The relay's benchmark notices a server that is wrong, and finds what a right one holds."""

import socket
from types import SimpleNamespace

import pytest

from benchmarks.relay import load
from benchmarks.relay.peers import ChannelsEnd
from benchmarks.relay.search import PRECISION, Search, capacities


class RelayedEnd(ChannelsEnd):
    """Its frames reach the other end at once, after `spoil` has had each second one."""

    def __init__(self, spoil, sockets):
        self._spoil, self._held, self.inbox = spoil, [], []
        reading, self.bell = socket.socketpair()
        sockets += [reading, self.bell]
        wire = SimpleNamespace(socket=reading, send=self._relay, messages=self._messages)
        wire.fill = lambda: reading.recv(99)
        load.End.__init__(self, wire)
        self.is_ready = True

    def _relay(self, frame):
        self._held.append(frame)
        if len(self._held) == 2:
            self.peer.inbox += self._spoil(*self._held)
            self.peer.bell.send(b"!")
            self._held = []

    def _messages(self):
        messages, self.inbox = self.inbox, []
        return messages


@pytest.fixture
def type_through(monkeypatch):
    monkeypatch.setattr(load, "KEYS_A_SECOND", 1024)
    monkeypatch.setattr(load, "WARM_UP_SECONDS", 0)
    monkeypatch.setattr(load, "DRAIN_SECONDS", 0.2)
    monkeypatch.setattr(load, "LATE_MS", 60_000)
    sockets = []
    yield lambda spoil: load.type_for(
        1 / 16, [(RelayedEnd(spoil, sockets), RelayedEnd(spoil, sockets))]
    )
    for one in sockets:
        one.close()


def test_keys_that_come_as_they_were_typed_pass(type_through):
    timing = type_through(lambda first, second: [first, second])
    assert (timing.sent, timing.lost) == (128, 0)


def test_keys_that_never_come_are_lost(type_through):
    assert type_through(lambda first, second: []).lost == 128


@pytest.mark.parametrize(
    "spoil",
    [
        pytest.param(lambda first, second: [second, first], id="swapped"),
        pytest.param(lambda first, second: [first, first], id="repeated"),
        pytest.param(lambda first, second: [second], id="skipped"),
        pytest.param(lambda first, second: [first, second, second], id="added"),
        pytest.param(lambda first, second: [first, second.replace(b':"', b':"x')], id="changed"),
    ],
)
def test_a_wrong_key_stops_the_benchmark(type_through, spoil):
    with pytest.raises(load.WrongKey):
        type_through(spoil)


@pytest.mark.parametrize("limit", [0, 7, 399, 400, 1_500])
def test_the_search_never_claims_more_than_was_held(limit):
    search = Search("server", lambda load: {"conversations": load, "held": load <= limit}, 400)
    assert limit / PRECISION <= capacities([search])["server"]["conversations"] <= limit
