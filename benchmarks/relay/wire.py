"""The barest WebSocket client. A library's would use more CPU than the servers being measured."""

import socket
import struct
from collections.abc import Iterator

TEXT, PING, PONG = 0x81, 0x89, 0x8A
# A mask of zeros leaves the payload as it is, and costs the server the same as any other.
MASK = bytes(4)


class Wire:
    def __init__(self, port: int, path: str) -> None:
        self.socket = socket.create_connection(("127.0.0.1", port), timeout=30)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.socket.sendall(
            f"GET {path} HTTP/1.1\r\nHost: 127.0.0.1:{port}\r\nConnection: Upgrade\r\n"
            "Upgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
            "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n".encode()
        )
        self._unread = b""
        while b"\r\n\r\n" not in self._unread:
            self.fill()
        head, _, self._unread = self._unread.partition(b"\r\n\r\n")
        if b" 101 " not in head:
            raise ConnectionError(head.decode())
        self.socket.settimeout(None)

    def send(self, payload: bytes, kind: int = TEXT) -> None:
        size = len(payload)
        head = (
            struct.pack("!BB", kind, 0x80 | size)
            if size < 126
            else struct.pack("!BBH", kind, 0xFE, size)
        )
        self.socket.sendall(head + MASK + payload)

    def fill(self) -> None:
        if not (received := self.socket.recv(65_536)):
            raise ConnectionError("the server closed a socket")
        self._unread += received

    def messages(self) -> Iterator[bytes]:
        while len(unread := self._unread) >= 2:
            start, size = (4, int.from_bytes(unread[2:4])) if unread[1] == 126 else (2, unread[1])
            if len(unread) < start + size:
                return
            payload, self._unread = unread[start : start + size], unread[start + size :]
            if unread[0] == PING:
                self.send(payload, PONG)
            elif unread[0] == TEXT:
                yield payload
