"""The limit on a request's size. Django's own leaves out files, and looks only once all is in."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import cache

from django.conf import settings
from django.template.loader import render_to_string

from contest.site.messages import Application, Message, Receive, Scope, Send

# A browser reads no answer until it has sent everything, so the rest is taken and thrown away.
LINGER_SECONDS = 60


def limit_for(content_type: bytes) -> int:
    is_upload = content_type.lower().startswith(b"multipart/form-data")
    return settings.MAX_UPLOAD_BYTES if is_upload else settings.DATA_UPLOAD_MAX_MEMORY_SIZE


@cache
def refusal() -> tuple[list[tuple[bytes, bytes]], bytes]:
    """The headers and the page that go with status 413."""
    limits = {"upload": settings.MAX_UPLOAD_BYTES, "other": settings.DATA_UPLOAD_MAX_MEMORY_SIZE}
    page = render_to_string("413.html", limits).encode()
    headers = [
        (b"content-type", b"text/html; charset=utf-8"),
        (b"content-length", b"%d" % len(page)),
        (b"connection", b"close"),
    ]
    return headers, page


def within_limits(pages: Callable[..., Awaitable[None]]) -> Application:
    """For uvicorn, which hands a body over as it comes. For Daphne, see daphne_bodies.py."""

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        headers = dict(scope["headers"])
        limit = limit_for(headers.get(b"content-type", b""))
        received = 0

        async def refuse(has_more: bool) -> None:
            headers, page = refusal()
            await send({"type": "http.response.start", "status": 413, "headers": headers})
            await send({"type": "http.response.body", "body": page, "more_body": True})
            with suppress(TimeoutError):
                async with asyncio.timeout(LINGER_SECONDS):
                    while has_more:
                        has_more = (await receive()).get("more_body", False)
            await send({"type": "http.response.body"})

        async def receive_and_count() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received <= limit:
                return message
            await refuse(message.get("more_body", False))
            return {"type": "http.disconnect"}

        if int(headers.get(b"content-length", 0)) > limit:
            await refuse(has_more=True)
        else:
            await pages(scope, receive_and_count, send)

    return serve
