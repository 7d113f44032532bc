"""Sending a large file. Under ASGI, Django's `FileResponse` would read all of it into memory."""

import sys
from collections.abc import AsyncIterator
from pathlib import Path
from typing import BinaryIO

from asgiref.sync import sync_to_async
from django.http import StreamingHttpResponse

CHUNK_BYTES = 512 * 1024


def file_response(
    path: Path, headers: dict[str, str], delete: bool = False
) -> StreamingHttpResponse:
    # Now, since a kept backup may be thinned out before its turn comes.
    file, length = _open(path), {"Content-Length": str(path.stat().st_size)}
    if delete:
        path.unlink()

    async def chunks() -> AsyncIterator[bytes]:
        with file:
            while chunk := await sync_to_async(file.read)(CHUNK_BYTES):
                yield chunk

    return StreamingHttpResponse(chunks(), headers=headers | length)


def _open(path: Path) -> BinaryIO:
    if sys.platform == "win32":
        from contest.windows import open_deletable

        return open_deletable(path)
    return path.open("rb")
