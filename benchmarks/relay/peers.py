"""Clients of the peers."""

from msgspec import Struct
from msgspec.json import Decoder, encode

from benchmarks.relay.load import End, NumberedKey
from benchmarks.relay.wire import Wire


class PeersKey(Struct):
    seq: int
    key: str


_decode_key = Decoder(PeersKey).decode
_decode_event = Decoder(tuple[str, PeersKey]).decode


class ChannelsEnd(End):
    def __init__(self, port: int, room: int) -> None:
        super().__init__(Wire(port, f"/room{room}/"))
        self.is_ready = True

    def frame_of(self, number: int, key: str) -> bytes:
        return encode(PeersKey(number, key))

    def key_in(self, message: bytes) -> NumberedKey:
        frame = _decode_key(message)
        return frame.seq, frame.key


class SocketIoEnd(End):
    """Engine.IO 4: 0 opens, 2 pings, 3 pongs; and within it Socket.IO: 40 joins, 42 is an event."""

    def __init__(self, port: int, room: int) -> None:
        super().__init__(Wire(port, "/socket.io/?EIO=4&transport=websocket"))
        self._room = room

    def frame_of(self, number: int, key: str) -> bytes:
        return b"42" + encode(("key", PeersKey(number, key)))

    def key_in(self, message: bytes) -> NumberedKey | None:
        if message.startswith(b"42"):
            _, frame = _decode_event(message[2:])
            return frame.seq, frame.key
        if message.startswith(b"0"):
            self.wire.send(b'40{"room":"room%d"}' % self._room)
        elif message == b"2":
            self.wire.send(b"3")
        self.is_ready |= message.startswith(b"40")
        return None


def connect(kind: type[ChannelsEnd | SocketIoEnd], port: int, count: int) -> list[tuple[End, End]]:
    return [(kind(port, room), kind(port, room)) for room in range(count)]
