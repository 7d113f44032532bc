"""The peer `python_socketio`: rooms and nothing else. It saves no keys."""

import gc
from typing import Any

import socketio

server = socketio.AsyncServer(async_mode="asgi")
rooms: dict[str, str] = {}


@server.event
async def connect(sid: str, environ: dict[str, Any], auth: dict[str, str]) -> None:
    rooms[sid] = auth["room"]
    await server.enter_room(sid, auth["room"])


@server.event
async def key(sid: str, data: dict[str, Any]) -> None:
    await server.emit("key", data, room=rooms[sid], skip_sid=sid)


application = socketio.ASGIApp(server)


def tuned_application() -> socketio.ASGIApp:
    """With the garbage collector set as Parlour sets it."""
    gc.freeze()
    gc.set_threshold(20_000)
    return application
