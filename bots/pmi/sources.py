"""What an index is built from, and the readers that need no guess at an encoding."""

import re
import sys
from binascii import a2b_base64
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from importlib.util import find_spec
from typing import IO

from bots.errors import UserError

Documents = Iterator[tuple[str, float]]
"""Each document's text, with the share of its source that has been read."""

MIN_PASSAGE = 1200
MAX_PASSAGE = 3000
"""In characters: about 200 and 500 words."""
_BREAKS = [re.compile(p) for p in (r"\n[ \t]*\n", r"[.!?][\"'”’)]*\s", r"\n", r"\s", r"[\W_]")]
_PARQUET_ROWS = 256
# GCIDE follows each headword with its syllables between backslashes, and each sense with a credit.
_SYLLABLES = re.compile(r"\\[^\\\n]*\\")
_CREDIT = re.compile(r"\[(?:1913 Webster|Webster 1913|WordNet \d|PJC)[^\]\n]*\]")


@dataclass(frozen=True)
class CorpusSource:
    name: str
    fingerprint: str
    """Equal for two sources only if they hold the same documents."""
    size: int
    """Its weight in the progress bar, beside the others of one build."""
    read: Callable[[], Documents]
    dictionary: bool = False


def passages(pieces: Iterable[str]) -> Iterator[str]:
    """Cuts running text into documents of a few hundred words, at the best break within reach."""
    text = ""
    for piece in pieces:
        text += piece
        start = 0
        while len(text) - start > MAX_PASSAGE:
            reach = (text, start + MIN_PASSAGE, start + MAX_PASSAGE)
            found = next(filter(None, (pattern.search(*reach) for pattern in _BREAKS)), None)
            end = found.end() if found else start + MAX_PASSAGE
            yield text[start:end]
            start = end
        text = text[start:]
    yield text


def require_parquet_reader(name: str) -> None:
    if not find_spec("pyarrow"):
        raise UserError(
            f"{name}: reading Parquet needs pyarrow, from Parlour's `corpora` extra."
            f" Install it with: {sys.executable} -m pip install pyarrow"
        )


def parquet_documents(file: IO[bytes], name: str) -> Documents:
    """Each value of the `text` column. No other column is read."""
    import pyarrow
    import pyarrow.parquet

    try:
        table = pyarrow.parquet.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
        columns = table.schema_arrow.names
        column = next((title for title in columns if title.lower() == "text"), None)
        if column is None:
            raise UserError(f"{name}: it needs a `text` column, but has {', '.join(columns)}.")
        row = 0
        for batch in table.iter_batches(_PARQUET_ROWS, columns=[column], use_threads=False):
            for text in batch.column(0).to_pylist():
                row += 1
                if not isinstance(text, str | None):
                    raise UserError(f"{name}, row {row}: `text` is not a string. Make it one.")
                yield text or "", row / table.metadata.num_rows
    except (pyarrow.ArrowException, UnicodeDecodeError) as error:
        raise UserError(f"{name}: this is not a whole Parquet file ({error}).") from error


def dictd_entries(headwords: Iterable[bytes], data: IO[bytes], name: str) -> Documents:
    """Each entry once, however many headwords lead to it. `name` is that of the headwords' file."""
    entries: set[tuple[int, int]] = set()
    about_itself: set[tuple[int, int]] = set()
    for number, line in enumerate(headwords, 1):
        if not line.strip():
            continue
        try:
            headword, start, length = line.rstrip().split(b"\t")[:3]
            entry = _dictd_number(start), _dictd_number(length)
        except ValueError:
            raise UserError(
                f"{name}, line {number}: a dictd index has a word, an offset and a length here."
            ) from None
        (about_itself if headword.startswith((b"00-", b"00database")) else entries).add(entry)
    in_order = sorted(entries - about_itself)
    position = 0
    for done, (offset, size) in enumerate(in_order, 1):
        # Seeking back in compressed data starts again from the top, so overlaps are read once.
        if offset + size <= position:
            continue
        if offset > position:
            position = data.seek(offset)
        content = data.read(offset + size - position)
        position += len(content)
        if position < offset + size:
            raise UserError(f"{name}: it points past the end of its dictionary. Get both again.")
        text = _CREDIT.sub(" ", _SYLLABLES.sub(" ", content.decode(errors="replace")))
        yield text, done / len(in_order)


def _dictd_number(digits: bytes) -> int:
    return int.from_bytes(a2b_base64(digits.rjust(12, b"A"), strict_mode=True))
