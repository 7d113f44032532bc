from codecs import BOM_UTF16_BE, BOM_UTF16_LE, getincrementaldecoder
from contextlib import suppress
from math import inf
from pathlib import Path

from charset_normalizer import from_bytes

from bots.errors import UserError

# The first that fits is taken. Free guessing garbles short Western files, and rare characters.
ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def decode_text(content: bytes, name: str) -> str:
    """The text of a file as people save it, with "\\n" for every line ending."""
    matches = from_bytes(content, cp_isolation=ENCODINGS, threshold=inf, preemptive_behaviour=False)
    match = min(matches, key=lambda match: ENCODINGS.index(match.encoding), default=None)
    if match is None or "\0" in (text := str(match)):
        raise UserError(f"{name}: this is not a text file. Save it as UTF-8 text.")
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def without_broken_end(content: bytes) -> bytes:
    """A file that was cut off may end in half a character, and would then not decode."""
    is_utf16 = content.startswith((BOM_UTF16_LE, BOM_UTF16_BE))
    decoder = getincrementaldecoder("utf_16" if is_utf16 else "utf_8")()
    with suppress(UnicodeDecodeError):
        # After nothing but ASCII, a last odd byte is more likely a letter in Windows-1252.
        if not decoder.decode(content).isascii() or is_utf16:
            return content.removesuffix(decoder.getstate()[0])
    return content


def read_text(path: Path) -> str:
    return decode_text(path.read_bytes(), str(path))
