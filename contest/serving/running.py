"""How a command finds the server that is running on its data folder."""

import json
import socket
from dataclasses import asdict, dataclass
from pathlib import Path
from urllib.parse import urlsplit

from django.conf import settings

DEFAULT_PORT = 8000
DEFAULT_URL = f"http://127.0.0.1:{DEFAULT_PORT}"


@dataclass(frozen=True)
class RunningServer:
    local_url: str
    public_url: str
    """Empty if no other device can reach it."""


def record_server(server: RunningServer) -> None:
    _record().write_text(json.dumps(asdict(server)), "utf-8")


def running_server() -> RunningServer | None:
    """The one that started last, unless it no longer listens."""
    try:
        server = RunningServer(**json.loads(_record().read_text("utf-8")))
        address = urlsplit(server.local_url)
        socket.create_connection((address.hostname, address.port or 0), timeout=1).close()
    except (OSError, ValueError):
        return None
    return server


def _record() -> Path:
    return settings.DATA_HOME / "server.json"
