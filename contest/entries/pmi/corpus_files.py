"""Users' corpus files as sources for an index. None is ever held in memory whole."""

import gzip
import hashlib
import json
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from io import BufferedReader
from pathlib import Path
from typing import IO

from bots.errors import UserError
from bots.pmi.sources import (
    CorpusSource,
    Documents,
    dictd_entries,
    parquet_documents,
    passages,
    require_parquet_reader,
)
from contest.files.input_file import decode_and_tell
from contest.files.text import BLOCK_BYTES, decode_stream

MAX_RECORD_CHARACTERS = 100_000_000
JSON_LINES_SUFFIXES = (".jsonl", ".ndjson", ".json")
DICTD_SUFFIXES = (".dict.dz", ".dict", ".index")

_Share = Callable[[], float]


def file_sources(paths: Iterable[Path], encoding: str = "") -> list[CorpusSource]:
    """A source for each file, and for each file under a folder. It checks that all can be read."""
    files = dict.fromkeys(_dictionary_of(file) or file for path in paths for file in _files(path))
    return [_source(file, encoding) for file in files]


def _files(path: Path) -> list[Path]:
    if path.is_file():
        return [path]
    if not path.exists():
        raise UserError(f"{path}: there is no such file.")
    if not path.is_dir():
        raise UserError(f"{path}: this is not an ordinary file. Save the text in one first.")
    return sorted(
        file
        for file in path.rglob("*")
        if file.is_file() and not any(part[0] == "." for part in file.relative_to(path).parts)
    )


def _dictionary_of(path: Path) -> Path | None:
    """A dictd dictionary is two files. Either one stands for both, under the name of its index."""
    for suffix in DICTD_SUFFIXES:
        if path.name.endswith(suffix):
            index = path.with_name(path.name.removesuffix(suffix) + ".index")
            if index.is_file() and _entries_file(index):
                return index
            if suffix == ".index":
                raise UserError(f"{path}: put the dictionary's .dict.dz or .dict file beside it.")
    return None


def _entries_file(index: Path) -> Path | None:
    return next(filter(Path.is_file, map(index.with_suffix, DICTD_SUFFIXES[:2])), None)


def _source(path: Path, encoding: str) -> CorpusSource:
    content = (path.suffix == ".index" and _entries_file(path)) or path
    with content.open("rb") as file:
        is_parquet = file.read(4) == b"PAR1" or path.suffix.lower() == ".parquet"
        file.seek(0)
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    if content != path:
        read = partial(_dictionary, path, content)
    elif is_parquet:
        require_parquet_reader(str(path))
        read = partial(_parquet, path)
    elif path.name.lower().removesuffix(".gz").endswith(JSON_LINES_SUFFIXES):
        read = partial(_json_lines, path, encoding)
    else:
        read = partial(_plain_text, path, encoding)
    is_dictionary = content.name.endswith(DICTD_SUFFIXES)
    size = content.stat().st_size
    return CorpusSource(content.name, f"{content.name}:{digest}", size, read, is_dictionary)


@contextmanager
def _unpacked(path: Path) -> Iterator[tuple[IO[bytes], _Share]]:
    size = path.stat().st_size or 1
    with path.open("rb") as file:
        is_gzip = file.peek(2).startswith(b"\x1f\x8b")
        try:
            stream = BufferedReader(gzip.GzipFile(fileobj=file), BLOCK_BYTES) if is_gzip else file
            yield stream, lambda: file.tell() / size
        except (EOFError, gzip.BadGzipFile, zlib.error) as error:
            raise UserError(f"{path}: this gzip file is cut short or damaged ({error}).") from error


def _plain_text(path: Path, encoding: str) -> Documents:
    with _unpacked(path) as (stream, share):
        pieces = decode_stream(stream, str(path), encoding, decode_and_tell)
        yield from ((text, share()) for text in passages(pieces))


def _json_lines(path: Path, encoding: str) -> Documents:
    with _unpacked(path) as (stream, share):
        pieces = decode_stream(stream, str(path), encoding, decode_and_tell)
        for number, line in enumerate(_lines(pieces, path), 1):
            if line.strip():
                yield _text_value(line, f"{path}, line {number}"), share()


def _lines(pieces: Iterable[str], path: Path) -> Iterator[str]:
    unfinished: list[str] = []
    for piece in pieces:
        *ended, rest = piece.split("\n")
        for line in ended:
            yield "".join([*unfinished, line])
            unfinished = []
        unfinished.append(rest)
        if sum(map(len, unfinished)) > MAX_RECORD_CHARACTERS:
            raise UserError(f"{path}: a line is over 100 MB long. Put each record on its own line.")
    yield "".join(unfinished)


def _text_value(line: str, place: str) -> str:
    expected = 'Each line should be like {"text": "..."}.'
    try:
        record = json.loads(line, strict=False)
    except (ValueError, RecursionError) as error:
        raise UserError(f"{place}: this is not JSON, or not all on one line. {expected}") from error
    if not isinstance(record, dict):
        raise UserError(f"{place}: this is not one record. {expected}")
    keys = [key for key in record if key.lower() == "text"]
    if not keys:
        raise UserError(f"{place}: it has no `text`. {expected}")
    text = record["text" if "text" in keys else keys[0]]
    if not isinstance(text, str | None):
        raise UserError(f"{place}: `text` is not a string. {expected}")
    return text or ""


def _parquet(path: Path) -> Documents:
    with path.open("rb") as file:
        yield from parquet_documents(file, str(path))


def _dictionary(index: Path, entries: Path) -> Documents:
    with index.open("rb") as headwords, _unpacked(entries) as (data, _):
        yield from dictd_entries(headwords, data, str(index))
