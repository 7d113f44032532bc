"""From bytes to text: UTF-8, UTF-16 or Windows-1252, with any line endings."""

from collections.abc import Iterator
from io import TextIOWrapper
from math import inf
from pathlib import Path
from typing import IO

from charset_normalizer import from_bytes

from bots.errors import UserError

# The first that fits is taken. Free guessing garbles short Western files, and rare characters.
ENCODINGS = ["utf_8", "utf_16", "cp1252"]
BLOCK_BYTES = 2**20
MAX_WHOLE_BYTES = 32 * 2**20


def decode_text(content: bytes, name: str) -> str:
    """The text of a file as people save it, with "\\n" for every line ending."""
    matches = from_bytes(content, cp_isolation=ENCODINGS, threshold=inf, preemptive_behaviour=False)
    match = min(matches, key=lambda match: ENCODINGS.index(match.encoding), default=None)
    # TextEdit saves RTF unless it is told otherwise.
    if match is None or "\0" in (text := str(match)) or text.startswith("{\\rtf"):
        raise UserError(f"{name}: this is not a text file. Save it as plain text, in UTF-8.")
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: Path) -> str:
    return decode_text(path.read_bytes(), str(path))


def decode_stream(stream: IO[bytes], name: str) -> Iterator[str]:
    """The text in pieces. A file that is too large to hold in memory must be UTF-8."""
    if len(content := stream.read(MAX_WHOLE_BYTES + 1)) <= MAX_WHOLE_BYTES:
        yield decode_text(content, name)
        return
    stream.seek(0)
    text = TextIOWrapper(stream, "utf-8-sig")
    try:
        while piece := text.read(BLOCK_BYTES):
            yield piece
    except UnicodeDecodeError:
        raise UserError(
            f"{name}: save a file of over {MAX_WHOLE_BYTES >> 20} MB as UTF-8."
        ) from None
    text.detach()  # Or it would close the caller's stream.
