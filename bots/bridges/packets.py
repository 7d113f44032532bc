"""How Engine.IO frames packets in the body of a polling request or response."""

import re

_SEPARATOR = "\x1e"
_BINARY_HEADER = re.compile(rb"\x00([\x00-\x09]{1,9})\xff")
_TEXT_HEADER = re.compile(rb"((?:[0-9]\x00){1,9}):\x00")


def pack(packets: list[str], version: int, binary: bool) -> bytes:
    """Packets must be ASCII, which is the one thing that every client counts in the same way."""
    if version == 4:
        return _SEPARATOR.join(packets).encode("ascii")
    if binary:
        return b"".join(
            bytes([0, *map(int, str(len(packet))), 255]) + packet.encode("ascii")
            for packet in packets
        )
    return "".join(f"{len(packet)}:{packet}" for packet in packets).encode("ascii")


def unpack(body: bytes, version: int) -> list[str]:
    """Raises ValueError for a body that is not well framed."""
    if version == 4:
        return body.decode().split(_SEPARATOR)
    if body.startswith(b"\x00"):
        return _split(body, is_text=False)
    # JavaScript counts UTF-16 units.
    return _split(body.decode().encode("utf-16-le"), is_text=True)


def _split(body: bytes, is_text: bool) -> list[str]:
    packets, place = [], 0
    while place < len(body):
        header = (_TEXT_HEADER if is_text else _BINARY_HEADER).match(body, place)
        if not header:
            raise ValueError("a packet has no length")
        digits = header[1].decode("utf-16-le") if is_text else "".join(map(str, header[1]))
        place = header.end() + int(digits) * (2 if is_text else 1)
        if place > len(body):
            raise ValueError("a packet is shorter than its length")
        packets.append(body[header.end() : place].decode("utf-16-le" if is_text else "utf-8"))
    return packets


def undo_double_encoding(packet: str) -> str | None:
    """socket.io-client 1.x encodes as UTF-8 twice. None if this packet cannot be one of those."""
    try:
        return packet.encode("latin-1").decode()
    except UnicodeError:
        return None
