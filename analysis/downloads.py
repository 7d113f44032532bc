"""Files to download: tables, CSV that is safe in a spreadsheet, and JSON Lines."""

import csv
from collections.abc import AsyncIterator, Iterable, Iterator, Sequence
from io import BytesIO
from itertools import chain
from types import SimpleNamespace
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from asgiref.sync import sync_to_async
from django.http import Http404, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from msgspec import json

from analysis.latex import latex_table
from analysis.tables import Table
from analysis.workbook import workbook

CONTENT_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "json": "application/json",
    "jsonl": "application/jsonl; charset=utf-8",
    "pdf": "application/pdf",
    "svg": "image/svg+xml",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "zip": "application/zip",
}
BYTE_ORDER_MARK = "\ufeff"
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
GUARDED_STARTS = {*FORMULA_STARTS, "'"}
CHUNK_BYTES = 1024 * 1024

Content = bytes | Iterable[str] | Iterable[bytes]
"""A whole file, or its pieces as they are made."""


def csv_lines(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> Iterator[str]:
    """Text that a spreadsheet would run gets a leading apostrophe. Numbers are left alone."""
    # Without the byte-order mark, Excel reads UTF-8 as Windows-1252.
    yield BYTE_ORDER_MARK
    # `writerow` returns whatever the file's `write` does.
    line_of = csv.writer(SimpleNamespace(write=str)).writerow
    for row in chain([header], rows):
        yield line_of(
            [
                f"'{cell}"
                if isinstance(cell, str) and cell[:1] in GUARDED_STARTS and _needs_guard(cell)
                else cell
                for cell in row
            ]
        )


def unguarded(cell: str) -> str:
    """A cell's text as it was before `csv_lines` wrote it."""
    return cell.removeprefix("'") if _needs_guard(cell) else cell


def _needs_guard(cell: str) -> bool:
    # Text that only looks guarded is guarded too, so that the guard can always be taken off.
    return cell.lstrip("'").startswith(FORMULA_STARTS)


def json_lines(records: Iterable[Any]) -> Iterator[str]:
    return (json.encode(record).decode() + "\n" for record in records)


def download(content: Content, title: str, extension: str) -> HttpResponseBase:
    headers = attachment_headers(title, extension)
    if isinstance(content, bytes):
        return HttpResponse(content, headers=headers)
    return StreamingHttpResponse(_chunks(iter(content)), headers=headers)


def download_tables(tables: Sequence[Table], title: str, extension: str) -> HttpResponseBase:
    """As "xlsx" or "tex", one file; as "csv", a ZIP file if there are several."""
    match extension, tables:
        case "csv", [table]:
            return download(csv_lines(table.header, table.rows), title, extension)
        case "csv", _:
            return download(_zipped(tables), title, "zip")
        case "tex", _:
            return download((latex_table(table) + "\n" for table in tables), title, extension)
        case "xlsx", _:
            return download(workbook(tables), title, extension)
    raise Http404


def _zipped(tables: Sequence[Table]) -> bytes:
    file = BytesIO()
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        for table in tables:
            text = "".join(csv_lines(table.header, table.rows))
            archive.writestr(f"{slugify(table.title)}.csv", text)
    return file.getvalue()


def attachment_headers(title: str, extension: str) -> dict[str, str]:
    name = f"{slugify(title, allow_unicode=True) or 'parlour'}.{extension}"
    return {
        "Content-Type": CONTENT_TYPES.get(extension, "text/plain; charset=utf-8"),
        "Content-Disposition": str(content_disposition_header(True, name)),
        "Cache-Control": "no-store",
    }


async def _chunks(pieces: Iterator[str | bytes]) -> AsyncIterator[bytes]:
    """Under ASGI, Django would gather a plain iterator into one list before sending any of it."""

    def next_chunk() -> bytes:
        chunk, size = [], 0
        for piece in pieces:
            chunk.append(piece.encode() if isinstance(piece, str) else piece)
            if (size := size + len(piece)) >= CHUNK_BYTES:
                break
        return b"".join(chunk)

    while chunk := await sync_to_async(next_chunk)():
        yield chunk
