"""From bytes to text: UTF-8, UTF-16 or Windows-1252, with any line endings."""

from codecs import BOM_UTF16_BE, BOM_UTF16_LE, getincrementaldecoder
from collections.abc import Iterator
from contextlib import suppress
from math import inf
from pathlib import Path
from typing import IO

from charset_normalizer import from_bytes

from bots.errors import UserError

# The first that fits is taken. Free guessing garbles short Western files, and rare characters.
ENCODINGS = ["utf_8", "utf_16", "cp1252"]
# These decode as text, but what comes out is markup.
DOCUMENT_SIGNATURES = ("{\\rtf", "%PDF-")
BLOCK_BYTES = 2**20
UTF_16_MARKS = (BOM_UTF16_LE, BOM_UTF16_BE)


def decode_text(content: bytes, name: str) -> str:
    """The text of a file as people save it, with "\\n" for every line ending."""
    matches = from_bytes(content, cp_isolation=ENCODINGS, threshold=inf, preemptive_behaviour=False)
    match = min(matches, key=lambda match: ENCODINGS.index(match.encoding), default=None)
    if match is None or "\0" in (text := str(match)) or text.startswith(DOCUMENT_SIGNATURES):
        raise UserError(f"{name}: this is not a text file. Save it as plain text, in UTF-8.")
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def without_broken_end(content: bytes) -> bytes:
    """A file that was cut off may end in half a character, and would then not decode."""
    is_utf16 = content.startswith(UTF_16_MARKS)
    decoder = getincrementaldecoder("utf_16" if is_utf16 else "utf_8")()
    with suppress(UnicodeDecodeError):
        # After nothing but ASCII, a last odd byte is more likely a letter in Windows-1252.
        if not decoder.decode(content).isascii() or is_utf16:
            return content.removesuffix(decoder.getstate()[0])
    return content


def read_text(path: Path) -> str:
    return decode_text(path.read_bytes(), str(path))


def decode_stream(stream: IO[bytes], name: str) -> Iterator[str]:
    """As `decode_text`, a block at a time, for a file that may not fit in memory."""
    block = stream.read(BLOCK_BYTES)
    mark = block[:2] if block.startswith(UTF_16_MARKS) else b""
    block = block[len(mark) :]
    while more := stream.read(BLOCK_BYTES):
        end = _safe_end(block, mark)
        yield decode_text(mark + block[:end], name)
        block = block[end:] + more
    if block:
        yield decode_text(mark + block, name)


def _safe_end(block: bytes, utf_16_mark: bytes) -> int:
    """A place near the end that is inside neither a character nor a line ending."""
    width = len(utf_16_mark) or 1
    continuations = range(0xDC00, 0xE000) if utf_16_mark else range(0x80, 0xC0)

    def unit(at: int) -> int:
        return int.from_bytes(
            block[at : at + width], "big" if utf_16_mark == BOM_UTF16_BE else "little"
        )

    for end in range(len(block) - width, len(block) - 8, -width):
        if unit(end) not in continuations and (unit(end - width), unit(end)) != tuple(b"\r\n"):
            break
    return end
