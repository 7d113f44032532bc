from pathlib import Path

from charset_normalizer import from_bytes

from bots.errors import UserError

# Unrestricted guessing garbles short Western files.
ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def decode_text(content: bytes, name: str) -> str:
    """The text of a file as people save it, with "\\n" for every line ending."""
    match = from_bytes(content, cp_isolation=ENCODINGS, threshold=1.0).best()
    if match is None or "\0" in (text := str(match)):
        raise UserError(f"{name}: this is not a text file. Save it as UTF-8 text.")
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: Path) -> str:
    return decode_text(path.read_bytes(), str(path))
