"""Clients of the two peers."""

from benchmarks.relay.load import End
from benchmarks.relay.wire import Wire


class ChannelsEnd(End):
    def __init__(self, port: int, room: int) -> None:
        super().__init__(Wire(port, f"/room{room}/"))
        self.is_ready = True

    def next_key(self) -> bytes:
        return b'{"seq":%d,"key":"k"}' % self.sent

    def is_key(self, message: bytes) -> bool:
        return True


class SocketIoEnd(End):
    """Engine.IO 4: 0 opens, 2 pings, 3 pongs; and within it Socket.IO: 40 joins, 42 is an event."""

    def __init__(self, port: int, room: int) -> None:
        super().__init__(Wire(port, "/socket.io/?EIO=4&transport=websocket"))
        self._room = room

    def next_key(self) -> bytes:
        return b'42["key",{"seq":%d,"key":"k"}]' % self.sent

    def is_key(self, message: bytes) -> bool:
        if message.startswith(b"42"):
            return True
        if message.startswith(b"0"):
            self.wire.send(b'40{"room":"room%d"}' % self._room)
        elif message == b"2":
            self.wire.send(b"3")
        self.is_ready |= message.startswith(b"40")
        return False


def connect(kind: type[ChannelsEnd | SocketIoEnd], port: int, count: int) -> list[tuple[End, End]]:
    return [(kind(port, room), kind(port, room)) for room in range(count)]
