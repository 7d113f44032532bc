from collections.abc import Awaitable, Callable
from functools import cache
from typing import Any, cast

from django.urls import path, re_path

from judging.audience.socket import watch_socket
from judging.live.hub import Hub
from judging.live.outlet import Send
from judging.live.socket import Receive, Scope, no_such_socket, seat_socket

Application = Callable[[Scope, Receive, Send], Awaitable[None]]

routes = [
    path("seat/<slug:token>/", cast(Any, seat_socket)),
    path("watch/<str:token>/", cast(Any, watch_socket)),
    re_path("", cast(Any, no_such_socket)),
]


def with_hub(application: Application) -> Application:
    """Starts the hub, and with it the clock, on the first request: Daphne has no start-up event."""
    the_hub = cache(Hub)

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        await application(scope | {"hub": the_hub()}, receive, send)

    return serve
