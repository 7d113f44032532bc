"""Files to download: CSV that is safe in a spreadsheet, JSON Lines, and streaming."""

import csv
from collections.abc import AsyncIterator, Iterable, Iterator, Sequence
from io import StringIO
from itertools import chain
from typing import Any

from asgiref.sync import sync_to_async
from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from msgspec import json

CONTENT_TYPES = {"csv": "text/csv", "jsonl": "application/jsonl"}
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
CHUNK_CHARS = 128 * 1024


def csv_lines(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> Iterator[str]:
    """Text that a spreadsheet would run gets a leading apostrophe. Numbers are left alone."""
    # Without the byte-order mark, Excel reads UTF-8 as Windows-1252.
    yield "\ufeff"
    for row in chain([header], rows):
        line = StringIO()
        csv.writer(line).writerow(
            f"'{cell}" if isinstance(cell, str) and _needs_guard(cell) else cell for cell in row
        )
        yield line.getvalue()


def unguarded(cell: str) -> str:
    """A cell's text as it was before `csv_lines` wrote it."""
    return cell.removeprefix("'") if _needs_guard(cell) else cell


def _needs_guard(cell: str) -> bool:
    # Text that only looks guarded is guarded too, so that the guard can always be taken off.
    return cell.lstrip("'").startswith(FORMULA_STARTS)


def json_lines(records: Iterable[Any]) -> Iterator[str]:
    return (json.encode(record).decode() + "\n" for record in records)


def download(pieces: Iterable[str], title: str, extension: str) -> StreamingHttpResponse:
    name = f"{slugify(title, allow_unicode=True) or 'parlour'}.{extension}"
    headers = {
        "Content-Type": f"{CONTENT_TYPES.get(extension, 'text/plain')}; charset=utf-8",
        "Content-Disposition": content_disposition_header(True, name),
        "Cache-Control": "no-store",
    }
    return StreamingHttpResponse(_chunks(iter(pieces)), headers=headers)


async def _chunks(pieces: Iterator[str]) -> AsyncIterator[str]:
    """Under ASGI, Django would gather a plain iterator into one list before sending any of it."""

    def next_chunk() -> str:
        chunk = StringIO()
        for piece in pieces:
            chunk.write(piece)
            if chunk.tell() >= CHUNK_CHARS:
                break
        return chunk.getvalue()

    while chunk := await sync_to_async(next_chunk)():
        yield chunk
